"""The classes that are running, and how phones join one.

A browser is known by a pseudonym, and nobody by name.
"""

import socket
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from ipaddress import ip_address
from secrets import choice
from threading import Lock
from time import time
from typing import Any
from urllib.parse import urlsplit

import psutil

from nbcore import InputError
from nbcore.messages import message
from nblab.state.storage.database import Database
from nblab.state.storage.records import Records, pseudonym

MAX_ROOMS = 50  # that are open at once
MAX_ROOM_STUDENTS = 500  # in a room
OPEN_HOURS = 4  # after the lecturer's last click; then the class waits to be resumed
CLICK_SECONDS = 60  # how exactly the time of that click is kept
CODES = range(10_000, 100_000)

NO_ROOM_LEFT = message("This server already runs {n} classes. Try again later, or run the lab yourself.", n=MAX_ROOMS)
ROOM_FULL = message("This class is full: it takes {n} students.", n=MAX_ROOM_STUDENTS)
CLOSED = message("That question is closed, so your answer was not counted.")

EVERY_INTERFACE = ("", "0.0.0.0", "::")


@dataclass(frozen=True)
class Slide:
    """The step that the phones show. Answers are filed under `question`, and taken while it `is_open`."""

    content: Any = None  # JSON, which a room does not look into
    question: str = ""
    is_open: bool = False


class Room:
    """One answer a browser, which it can change while the question is open.

    >>> room = Room("12345", Records())
    >>> room.show(Slide(question="first", is_open=True))
    >>> room.answer("a phone", "first", 0.5)
    >>> room.answer("a phone", "first", 0.8)
    >>> room.students, room.answers("first")
    (1, [0.8])
    """

    def __init__(self, code: str, records: Records) -> None:
        self.code = code
        self.records = records
        self._lock = Lock()

    @property
    def slide(self) -> Slide:
        """What the phones show now."""
        return Slide(**self.records.fetch("slide", "") or {})

    @property
    def students(self) -> int:
        """How many browsers have joined."""
        self.records.refresh()
        return len(self.records.listed("student"))

    def show(self, slide: Slide) -> None:
        """Turn the phones to a step. One that was shown before still has its answers."""
        with self._lock:
            self.records.keep("slide", "", asdict(slide))
            if slide.is_open and not self.records.find("question", slide.question):
                self.records.keep("question", slide.question, slide.content)

    def join(self, student: str) -> None:
        """Raises InputError if the room is full."""
        name = pseudonym(student)
        if self.records.find("student", name):
            return
        with self._lock:
            if self.students >= MAX_ROOM_STUDENTS and not self.records.find("student", name):
                raise InputError(ROOM_FULL)
            self.records.keep("student", name, True)

    def answer(self, student: str, question: str, answer: float) -> None:
        """Raises InputError unless this is the question on the projector, and is still open."""
        self.join(student)
        with self._lock:
            slide = self.slide
            if question != slide.question or not slide.is_open:
                raise InputError(CLOSED)
            self.records.keep(f"answer {question}", pseudonym(student), answer)

    def answer_of(self, student: str, question: str) -> float | None:
        """What one browser has answered, if anything."""
        return self.records.fetch(f"answer {question}", pseudonym(student))

    def answers(self, question: str) -> list[float]:
        """All the answers to a question, from the smallest."""
        self.records.refresh()
        return sorted(self.records.records(f"answer {question}").values())

    def asked(self) -> Iterator[tuple[Any, dict[int, float]]]:
        """Each question's slide as it was first shown, and its answers by student, numbered from 1 as they joined."""
        self.records.refresh()
        numbers = {record.key: number for number, record in enumerate(self.records.listed("student"), 1)}
        for question, content in reversed(self.records.records("question").items()):
            answers = self.records.records(f"answer {question}")
            yield content, {number: answers[name] for name, number in numbers.items() if name in answers}

    def clear(self) -> None:
        """Delete its step, its students and their answers."""
        self.records.delete(self.records.listed())


class Rooms:
    """A lecturer has at most one room. The clock is the wall's, since a laptop that serves may sleep.

    >>> rooms = Rooms()
    >>> room = rooms.open("a lecturer")
    >>> rooms.find(room.code) is rooms.of("a lecturer"), rooms.of("a student")
    (True, None)
    """

    def __init__(self, database: Database | None = None, clock: Callable[[], float] = time) -> None:
        self._database = database
        self._clock = clock
        self._lock = Lock()
        # Two kinds of record: each lecturer's "code", and the time of each code's last "click".
        self._index = Records("classes", database, clock)
        self._rooms: dict[str, Room] = {}

    def open(self, lecturer: str) -> Room:
        """The lecturer's room, which is new unless they have one. Raises InputError if the server has too many."""
        with self._lock:
            if room := self.of(lecturer):
                return room
            taken = self._index.records("click")
            free = [code for code in map(str, CODES) if code not in taken]
            if not free or sum(map(self._is_open, taken.values())) >= MAX_ROOMS:
                raise InputError(NO_ROOM_LEFT)
            room = self._room(choice(free))
            room.clear()  # a phone may have reached the last class of this code as it ended
            self._index.keep("click", room.code, self._clock())
            self._index.keep("code", pseudonym(lecturer), room.code)
            return room

    def code_of(self, lecturer: str) -> str | None:
        """The code of the class that this browser started, and has not ended."""
        self._index.refresh()
        return self._index.fetch("code", pseudonym(lecturer))

    def of(self, lecturer: str) -> Room | None:
        """The room that this browser steers. Asking for it opens it to phones, or keeps it open."""
        code = self.code_of(lecturer)
        if code is None:
            return None
        if self._clock() - (self._index.fetch("click", code) or 0) >= CLICK_SECONDS:
            self._index.keep("click", code, self._clock())
        return self._room(code)

    def find(self, code: str) -> Room | None:
        """The room that a student asks for."""
        self._index.refresh()
        return self._room(code) if self._is_open(self._index.fetch("click", code)) else None

    def close(self, lecturer: str) -> None:
        """End a class, and delete its answers."""
        with self._lock:
            if code := self.code_of(lecturer):
                self._room(code).clear()
                self._index.forget("code", pseudonym(lecturer))
                self._index.forget("click", code)

    def sweep(self) -> None:
        """Save what the disk refused before, and free the memory of the classes that are not open."""
        self._index.save()
        for code, room in list(self._rooms.items()):
            room.records.save()
            if not room.records.has_unsaved and not self._is_open(self._index.fetch("click", code)):
                del self._rooms[code]

    def _is_open(self, last_click: float | None) -> bool:
        return last_click is not None and self._clock() - last_click < OPEN_HOURS * 3600

    def _room(self, code: str) -> Room:
        room = self._rooms.setdefault(code, Room(code, Records(f"class {code}", self._database, self._clock)))
        room.records.refresh()
        return room


@dataclass(frozen=True)
class Lectern:
    """One browser's way to its class. `address` is the server's as it reaches it; `host` is where the server listens.

    >>> Lectern(Rooms(), "a browser", "https://lab.example", "127.0.0.1").public_addresses()
    ['https://lab.example']
    >>> Lectern(Rooms(), "a browser", "http://localhost:8501", "127.0.0.1").public_addresses()
    []
    """

    rooms: Rooms
    lecturer: str
    address: str
    host: str

    def room(self, code: str | None) -> Room | None:
        """The room with this code, if this browser started it."""
        return self.rooms.of(self.lecturer) if code and code == self.rooms.code_of(self.lecturer) else None

    def public_addresses(self) -> list[str]:
        """Where other devices can reach the server, the likeliest first. Empty if only this computer can."""
        parts = urlsplit(self.address)
        if not _is_this_computer(parts.hostname or "localhost"):
            return [self.address]
        if self.host not in EVERY_INTERFACE:
            return []
        port = f":{parts.port}" if parts.port else ""
        return [parts._replace(netloc=host + port).geturl() for host in network_addresses()]


def _is_this_computer(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def network_addresses() -> list[str]:
    """This computer's IPv4 addresses, as its own interfaces list them. Containers' usual range comes last."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    entries = [entry for name, listed in psutil.net_if_addrs().items() if name in running for entry in listed]
    hosts = [ip_address(entry.address) for entry in entries if entry.family == socket.AF_INET]
    usable = [str(host) for host in hosts if not (host.is_loopback or host.is_link_local)]
    return sorted(usable, key=lambda host: host.startswith("172."))
