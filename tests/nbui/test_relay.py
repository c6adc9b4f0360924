"""What reaches the browser, and in which order."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import AsyncMock

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from nbui import relay


def outcome(coroutine):
    """Run it on a thread of its own, since Playwright may have a loop running on this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def packed(**content):
    return {"type": "websocket.send", "bytes": ForwardMsg(**content).SerializeToString()}


def start(page="weights"):
    return packed(new_session={"page_script_hash": page})


def element(place, kind, digest):
    return packed(delta={"new_element": {kind: {}}}, hash=digest, metadata={"delta_path": [0, place]})


def run(text="text", chart="chart", widget="slider", page="weights", box="box", more=(), end="FINISHED_SUCCESSFULLY"):
    return [
        start(page),
        packed(delta={"add_block": {"allow_empty": True}}, hash=box, metadata={"delta_path": [0, 0]}),
        element(1, "html", text),
        element(2, "vega_lite_chart", chart),
        element(3, "slider", widget),
        *more,
        packed(script_finished=end),
    ]


def relayed(before, messages):
    """What is sent at once for these messages, and what is sent only later."""
    sent = []

    async def record(message):
        sent.append(message)

    async def play():
        ours = relay.Relay(None, record)
        for message in before:
            await ours.send(message)
        sent.clear()
        for message in messages:
            await ours.send(message)
        at_once = len(sent)
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)
        return sent[:at_once], sent[at_once:]

    return outcome(play())


def test_the_changed_chart_and_text_go_ahead_of_the_whole_run():
    second = run(text="new", chart="new", widget="new")
    assert relayed(run(), second) == ([second[3], second[2]], second)


def request(**fields):
    return {"type": "websocket.receive", "bytes": BackMsg(rerun_script=fields).SerializeToString()}


@pytest.mark.parametrize(
    ("sent", "received"),
    [
        (
            request(query_string="alpha=1", cached_message_hashes=["older", "newer"]),
            request(query_string="alpha=2", cached_message_hashes=["newer"]),
        ),
        (request(query_string="alpha=1", is_history_navigation=True),) * 2,
        ({"type": "websocket.receive", "bytes": b"\xff"},) * 2,
        ({"type": "websocket.disconnect"},) * 2,
    ],
    ids=["a control", "the Back button", "garbled", "gone"],
)
def test_a_request_that_crosses_a_held_run_is_brought_up_to_date(sent, received):
    async def play():
        ours = relay.Relay(AsyncMock(return_value=sent), AsyncMock())
        address = packed(page_info_changed={"query_string": "alpha=2"})
        for message in run(chart="older") + run(chart="newer", more=[address]):
            await ours.send(message)
        return await ours.receive()

    assert outcome(play()) == received


@pytest.mark.parametrize(
    ("before", "second"),
    [
        ([], run()),
        (run(), run()),
        (run(), run(text="new")),
        (run(), run(chart="new", page="graph")),
        (run(), run(chart="new", box="new")),
        (run(), run(chart="new", more=[element(4, "html", "note")])),
        (run(), run(chart="new", end="FINISHED_EARLY_FOR_RERUN")),
        (run()[:3], run(chart="new")),
        (run(end="FINISHED_FRAGMENT_RUN_SUCCESSFULLY"), run(chart="new")),
        (run(), [start(), {"type": "websocket.close"}]),
    ],
    ids=["first", "same", "no chart", "page", "container", "longer", "cut short", "after one", "dialog", "closed"],
)
def test_any_other_run_is_sent_as_it_is(before, second):
    assert relayed(before, second) == (second, [])


def test_a_slow_run_is_not_held_for_its_end():
    begun = run(chart="new")[:4]
    assert relayed(run(), begun) == ([], begun)


def test_the_next_run_does_not_wait_for_the_head_start():
    second, third = run(chart="2"), run(chart="3")
    assert relayed(run(), second + third) == ([second[3], *second, third[3]], third)
