"""Sends the browser what a run has changed ahead of the run itself.

The browser goes over every element of the page when a run begins, and again for each batch of messages, and only then
draws a chart. So a quick run is held back for as long as it keeps to the layout of the one before. If it has changed a
chart, copies of the changed charts and texts go ahead. Streamlit's own messages always follow, unaltered and in order.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from google.protobuf.message import DecodeError
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

LONGEST_HOLD = 0.2  # seconds; the rest of a slower run is sent as it comes, so that it can show its progress
HEAD_START = 0.1  # for the browser to draw the charts


@dataclass
class Run:
    page: str = ""
    elements: dict[tuple[int, ...], str] = field(default_factory=dict)  # the hash of each, by its place
    containers: dict[tuple[int, ...], str] = field(default_factory=dict)
    charts: list[Message] = field(default_factory=list)  # those that differ from the run before
    texts: list[Message] = field(default_factory=list)
    finished: bool = False

    def add(self, content: ForwardMsg, message: Message, before: "Run") -> bool:
        """Take note of a message, and say whether it keeps to the layout of the run before."""
        place, digest = tuple(content.metadata.delta_path), content.ref_hash or content.hash
        if content.delta.HasField("add_block"):
            self.containers[place] = digest
            return before.containers.get(place) == digest
        kind = content.delta.new_element.WhichOneof("type")
        if not kind and not content.ref_hash:  # a large element that the browser has kept comes as a reference
            return True
        self.elements[place] = digest
        if before.elements.get(place, digest) != digest:
            self.charts += [message] * (kind == "vega_lite_chart")
            self.texts += [message] * (kind in ("html", "markdown"))
        return place in before.elements


class Relay:
    """One visitor's side of the socket."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send, self._turn = receive, send, asyncio.Lock()
        self._before = self._run = Run()
        self._address = ""
        self._held: list[Message] = []
        self._timer: asyncio.Task[None] | None = None  # messages are held while there is one

    async def receive(self) -> Message:
        """The browser's next message. A request is brought up to date with what is still on its way there."""
        message = await self._receive()
        try:
            content = BackMsg.FromString(message.get("bytes") or b"")
        except DecodeError:  # Streamlit reports it
            return message
        if not content.HasField("rerun_script"):
            return message
        request, last = content.rerun_script, self._run if self._run.finished else self._before
        # The end of a run makes the browser forget the elements that it has kept from older ones.
        request.cached_message_hashes[:] = set(request.cached_message_hashes).intersection(last.elements.values())
        # The address last written may not have arrived, and the old one would undo a move. Only Back brings another.
        if request.is_history_navigation:
            self._address = ""
        request.query_string = self._address or request.query_string
        return {**message, "bytes": content.SerializeToString()}

    async def send(self, message: Message) -> None:
        content = ForwardMsg.FromString(message.get("bytes") or b"")
        self._address = content.page_info_changed.query_string or self._address
        async with self._turn:
            if content.HasField("new_session"):
                await self._release()
                self._before, self._run = self._run, Run(content.new_session.page_script_hash)
                if self._before.finished and self._before.page == self._run.page:
                    self._hold(LONGEST_HOLD)
            elif content.HasField("script_finished"):
                await self._finish(content.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY)
            elif not self._run.add(content, message, self._before) or message["type"] == "websocket.close":
                self.stop()
            self._held.append(message)
            if not self._timer:
                await self._release()

    async def _finish(self, whole: bool) -> None:
        run = self._run
        ahead, run.charts, run.texts, run.finished = run.charts and run.charts + run.texts, [], [], whole
        if self._timer and ahead and whole:
            self._hold(HEAD_START)
            for message in ahead:
                await self._send(message)
        else:
            self.stop()

    def _hold(self, seconds: float) -> None:
        async def expire() -> None:
            await asyncio.sleep(seconds)
            async with self._turn:
                self._timer = None  # so that it does not cancel itself
                with suppress(OSError, RuntimeError):  # the visitor has left
                    await self._release()

        self.stop()
        self._timer = asyncio.create_task(expire())

    async def _release(self) -> None:
        self.stop()
        held, self._held = self._held, []
        for message in held:
            await self._send(message)

    def stop(self) -> None:
        """Hold no more messages."""
        if self._timer:
            self._timer.cancel()
        self._timer = None


def relayed(app: ASGIApp) -> ASGIApp:
    """Middleware that puts a Relay on each socket."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await app(scope, receive, send)
        relay = Relay(receive, send)
        try:
            await app(scope, relay.receive, relay.send)
        finally:
            relay.stop()

    return serve
