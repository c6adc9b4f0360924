"""Rooms, the way to them, and the spread of their answers."""

import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbcore import InputError
from nblab.state.rooms import MAX_ROOM_STUDENTS, MAX_ROOMS, OPEN_HOURS, Lectern, Room, Rooms, Slide
from nblab.state.storage.records import Records
from nblab.teaching.lessons.classroom import histogram


def asking(question="first"):
    room = Room("12345", Records())
    room.show(Slide(question=question, is_open=True))
    return room


def test_no_answer_is_lost_when_all_come_at_once():
    room = asking()
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda n: room.answer(str(n), "first", n), range(MAX_ROOM_STUDENTS)))
    assert room.answers("first") == list(range(MAX_ROOM_STUDENTS))
    with pytest.raises(InputError, match="full"):
        room.join("one more")
    room.answer("0", "first", 7)
    assert room.answer_of("0", "first") == 7


@pytest.mark.parametrize("slide", [Slide(question="first"), Slide(question="second", is_open=True)])
def test_a_late_answer_counts_for_no_question_and_earlier_ones_stay(slide):
    room = asking()
    room.answer("early", "first", 1)
    room.show(slide)
    with pytest.raises(InputError, match="closed"):
        room.answer("late", "first", 2)
    assert (room.answers("first"), room.answers("second")) == ([1], [])


def test_a_class_outlives_its_process_and_two_processes_share_it(database):
    room = Rooms(database()).open("lecturer")
    room.show(Slide({"title": "One"}, "first", is_open=True))
    room.answer("early", "first", 1)
    other = Rooms(database())
    assert other.of("lecturer").code == room.code
    assert other.find(room.code).slide == Slide({"title": "One"}, "first", is_open=True)
    other.find(room.code).answer("late", "first", 2)
    assert (room.students, room.answers("first")) == (2, [1, 2])
    other.close("lecturer")
    assert (room.students, room.answers("first"), Rooms(database()).find(room.code)) == (0, [], None)


def test_a_class_that_was_left_keeps_its_code_and_answers_until_it_is_resumed(database):
    now = [0]
    rooms = Rooms(database(), lambda: now[0])
    room = rooms.open("lecturer")
    room.show(Slide(question="first", is_open=True))
    room.answer("phone", "first", 1)
    now[0] = 365 * 24 * 3600
    rooms.sweep()
    database().expire(before=now[0])
    assert rooms.find(room.code) is None
    assert rooms.open("lecturer").code == room.code
    assert rooms.find(room.code).answers("first") == [1]


def test_rooms_are_bounded_and_close_unless_their_lecturer_acts():
    now = [0]
    rooms = Rooms(clock=lambda: now[0])
    codes = [rooms.open(str(n)).code for n in range(MAX_ROOMS)]
    assert len(set(codes)) == MAX_ROOMS
    assert rooms.open("0").code == codes[0]
    with pytest.raises(InputError, match="already runs"):
        rooms.open("one more")
    now[0] = OPEN_HOURS * 3600 - 1
    assert rooms.of("0")
    assert rooms.find(codes[1])
    now[0] += 1
    assert [code for code in codes if rooms.find(code)] == codes[:1]
    assert rooms.open("one more")


@pytest.mark.parametrize(
    ("address", "host", "public"),
    [
        ("http://localhost:8501", "127.0.0.1", []),
        ("http://[::1]:8501", "::1", []),
        ("https://lab.example/nb", "127.0.0.1", ["https://lab.example/nb"]),
        ("http://127.0.0.1:8501/nb", "0.0.0.0", ["http://192.168.1.7:8501/nb", "http://172.17.0.1:8501/nb"]),
    ],
)
def test_phones_are_given_an_address_that_is_not_the_laptops_own_name_for_itself(monkeypatch, address, host, public):
    hosts = {"lo": "127.0.0.1", "docker": "172.17.0.1", "wifi": "192.168.1.7", "down": "10.0.0.2"}
    listed = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in hosts.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in hosts})
    assert Lectern(Rooms(), "me", address, host).public_addresses() == public


def test_bins_count_as_numpy_does():
    answers = np.random.default_rng(0).uniform(0, 1, 100).round(2)
    spread = histogram(answers)
    assert spread.counts == np.histogram(answers, spread.edges)[0].tolist()


NUMBERS = st.floats(-1e15, 1e15)


@given(st.lists(NUMBERS, min_size=1, max_size=30), NUMBERS)
def test_any_answers_are_all_counted_in_a_few_bins_that_take_in_the_truth(answers, truth):
    spread = histogram(answers, truth)
    assert sum(spread.counts) + spread.outside == len(answers)
    assert spread.outside <= len(answers) / 2
    assert len(spread.counts) <= 22
    slack = (spread.edges[1] - spread.edges[0]) * 1e-6
    assert spread.edges[0] - slack <= truth < spread.edges[-1] + slack
