"""A loopback server, and visitors who speak Streamlit's protocol to it without a browser."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from nblab.web.access import COOKIE, new_token

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from serving import NBLAB, free_port, healthy  # noqa: E402

MB = 2**20
PATIENCE = 300  # seconds
ALPHA = "Smoothing α"
ALPHAS = [0, 0.001, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 30, 100]


@dataclass
class Server:
    port: int
    process: psutil.Process

    def megabytes(self) -> int:
        return self.process.memory_info().rss // MB

    def processor_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])


@contextmanager
def serving(script: str = "app.py", **settings: str) -> Iterator[Server]:
    port = free_port()
    command = [str(NBLAB.with_name("streamlit")), "run", script, "--server.port", str(port)]
    quiet = subprocess.DEVNULL
    with (
        TemporaryDirectory() as home,
        subprocess.Popen(
            command, cwd=ROOT, env=os.environ | {"NBLAB_HOME": home} | settings, stdout=quiet, stderr=quiet
        ) as process,
    ):
        try:
            while not healthy(port) and process.poll() is None:
                time.sleep(0.2)
            yield Server(port, psutil.Process(process.pid))
        finally:
            process.kill()


@dataclass
class Visitor:
    """Like a browser, it sends back the values of the controls that it has moved."""

    socket: Any
    port: int
    page: str = ""
    query: str = ""
    session: str = ""
    widgets: dict[str, Any] = field(default_factory=dict)
    moved: dict[str, WidgetState] = field(default_factory=dict)
    figure: Any = None  # the live figure of the last run, if it had one
    gestures: int = 0
    words: list[str] = field(default_factory=list)  # of the last run
    owners: set[int] = field(default_factory=set)  # whose tables it has been shown
    errors: int = 0

    async def receive(self) -> ForwardMsg:
        async with asyncio.timeout(PATIENCE):
            raw = await self.socket.recv()
        self.owners |= {int(number) for number in re.findall(rb"owner(\d+)-", raw)}
        message = ForwardMsg.FromString(raw)
        element = message.delta.new_element
        self.session = self.session or message.new_session.initialize.session_id
        self.query = message.page_info_changed.query_string or self.query
        kind = element.WhichOneof("type")
        self.errors += kind == "exception"
        if kind in ("slider", "file_uploader", "button"):
            self.widgets[getattr(element, kind).label] = getattr(element, kind)
        elif kind == "bidi_component" and element.bidi_component.component_name == "live":
            self.figure = element.bidi_component
        elif kind == "html":
            self.words.append(element.html.body)
        return message

    async def run(self, *once: WidgetState) -> float:
        """Seconds from the request to the end of the run."""
        request = BackMsg()
        request.rerun_script.page_name = self.page
        request.rerun_script.query_string = self.query
        request.rerun_script.widget_states.widgets.extend([*self.moved.values(), *once])
        self.words = []
        self.widgets = {}
        self.figure = None
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while not (await self.receive()).HasField("script_finished"):
            pass
        return time.perf_counter() - start

    async def move_alpha(self, stop: int) -> float:
        """Let go of Streamlit's slider or, on a page without it, of the live figure's."""
        if ALPHA not in self.widgets:
            self.gestures += 1
            changes = [{"id": self.gestures, "change": {"alpha": ALPHAS[stop]}}]
            return await self.run(WidgetState(id=self.figure.id, json_value=json.dumps({"changes": changes})))
        slider = self.widgets[ALPHA]
        state = self.moved[ALPHA] = WidgetState(id=slider.id)
        if slider.options:
            state.string_array_value.data.append(slider.options[stop])
        else:
            state.double_array_value.data.append(stop)
        return await self.run()

    async def click(self, label: str) -> float:
        return await self.run(WidgetState(id=self.widgets[label].id, trigger_value=True))

    async def upload(self, content: bytes) -> float:
        request = BackMsg()
        request.file_urls_request.file_names.append("mine.csv")
        request.file_urls_request.session_id = self.session
        await self.socket.send(request.SerializeToString())
        while not (urls := (await self.receive()).file_urls_response.file_urls):
            pass
        await asyncio.to_thread(_put, self.port, urls[0].upload_url, content)
        state = WidgetState(id=self.widgets["Or your own table"].id)
        state.file_uploader_state_value.uploaded_file_info.add(name="mine.csv", file_id=urls[0].file_id)
        return await self.run(state)


@asynccontextmanager
async def visiting(server: Server, page: str = "", query: str = "") -> AsyncIterator[Visitor]:
    """A new browser, which has not asked for its page yet."""
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    cookie = {"Cookie": f"{COOKIE}={new_token()}"}
    options: dict[str, Any] = {"max_size": None, "proxy": None, "open_timeout": PATIENCE, "ping_interval": None}
    async with connect(address, additional_headers=cookie, **options) as socket:
        yield Visitor(socket, server.port, page, query)


def _put(port: int, path: str, content: bytes) -> None:
    """Send a file as the browser does, with the token that the server hands out."""
    server = HTTPConnection("127.0.0.1", port)
    server.request("GET", "/_stcore/health")
    response = server.getresponse()
    response.read()
    cookie = response.headers["Set-Cookie"].split(";")[0]
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="mine.csv"\r\n\r\n'
    headers = {"Cookie": cookie, "X-Xsrftoken": cookie.split("=")[1], "Content-Type": "multipart/form-data; boundary=x"}
    server.request("PUT", path, head + content + b"\r\n--x--\r\n", headers)
    if (status := server.getresponse().status) >= 300:
        raise RuntimeError(f"The upload got status {status}.")
