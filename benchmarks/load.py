"""Forty visitors on one loopback server, each moving α every five seconds: python benchmarks/load.py

A visitor speaks Streamlit's own protocol, and changes page every few moves. Every other one uploads a table whose
classes carry their number, and all check that they never see another's. The peer is the bare page under the same load.
"""

import argparse
import asyncio
import random
import re
import subprocess
import sys
import time
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from nbcore import load_example

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from serving import NBLAB, free_port, healthy  # noqa: E402

PAGES = ["", "data", "probabilities", "weights", "dirichlet", "boundary", "predict", "compare", "graph"]
PAUSE = 5


@dataclass
class Visitor:
    number: int
    socket: Any
    page: str = ""
    query: str = ""
    session: str = ""
    widgets: dict[str, Any] = field(default_factory=dict)
    owners: set[int] = field(default_factory=set)  # whose data it has been shown
    errors: int = 0

    async def receive(self) -> ForwardMsg:
        raw = await asyncio.wait_for(self.socket.recv(), 120)
        self.owners |= {int(number) for number in re.findall(rb"owner(\d+)-", raw)}
        message = ForwardMsg.FromString(raw)
        element = message.delta.new_element
        self.session = self.session or message.new_session.initialize.session_id
        self.query = message.page_info_changed.query_string or self.query
        self.errors += element.HasField("exception")
        if (kind := element.WhichOneof("type")) in ("slider", "file_uploader"):
            self.widgets[getattr(element, kind).label] = getattr(element, kind)
        return message

    async def run(self, *changed: WidgetState) -> float:
        """Seconds from the request to the end of the run."""
        request, start = BackMsg(), time.perf_counter()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        request.rerun_script.widget_states.widgets.extend(changed)
        await self.socket.send(request.SerializeToString())
        while not (await self.receive()).HasField("script_finished"):
            pass
        return time.perf_counter() - start

    async def move(self, rng: random.Random) -> float:
        slider = self.widgets["Smoothing α"]
        state = WidgetState(id=slider.id)
        if slider.options:
            state.string_array_value.data.append(rng.choice(slider.options))
        else:
            state.double_array_value.data.append(rng.randrange(15))
        return await self.run(state)

    async def upload(self, port: int) -> None:
        X, y = load_example("penguins")
        table = X.assign(species=f"owner{self.number}-" + y).to_csv(index=False)
        request = BackMsg()
        request.file_urls_request.file_names.append("mine.csv")
        request.file_urls_request.session_id = self.session
        await self.socket.send(request.SerializeToString())
        while not (urls := (await self.receive()).file_urls_response.file_urls):
            pass
        await asyncio.to_thread(put, port, urls[0].upload_url, table)
        state = WidgetState(id=self.widgets["Upload your own"].id)
        state.file_uploader_state_value.uploaded_file_info.add(name="mine.csv", file_id=urls[0].file_id)
        await self.run(state)


def put(port: int, path: str, table: str) -> None:
    """Send a file as the browser does, with the token that the server hands out."""
    server = HTTPConnection("127.0.0.1", port)
    server.request("GET", "/_stcore/health")
    (response := server.getresponse()).read()
    cookie = response.headers["Set-Cookie"].split(";")[0]
    body = f'--x\r\nContent-Disposition: form-data; name="file"; filename="mine.csv"\r\n\r\n{table}\r\n--x--\r\n'
    headers = {"Cookie": cookie, "X-Xsrftoken": cookie.split("=")[1], "Content-Type": "multipart/form-data; boundary=x"}
    server.request("PUT", path, body.encode(), headers)
    if (status := server.getresponse().status) >= 300:
        raise RuntimeError(f"The upload got status {status}.")


async def visit(number: int, port: int, moves: int, app: bool) -> tuple[list[float], int, bool]:
    """Each move's time, the errors seen, and whether the visitor saw their own data and no other."""
    rng, uploads = random.Random(number), app and number % 2 == 0
    times: list[float] = []
    await asyncio.sleep(rng.uniform(0, 2 * PAUSE))
    async with connect(f"ws://127.0.0.1:{port}/_stcore/stream", max_size=None, proxy=None) as socket:
        visitor = Visitor(number, socket, query=f"data={rng.choice(['scottish', 'penguins', 'tennis', 'iris'])}")
        await visitor.run()
        if uploads:
            await visitor.upload(port)
        for move in range(moves):
            await asyncio.sleep(max(0, PAUSE - (times[-1] if times else 0)))
            if app and move % 6 == 0:
                visitor.page, visitor.query = rng.choice(PAGES), ""
                times.append(await visitor.run())
            else:
                times.append(await visitor.move(rng))
    return times, visitor.errors, visitor.owners == ({number} if uploads else set())


async def crowd(script: str, visitors: int, seconds: int) -> tuple[float, str]:
    """The 95th percentile, and a line of the table."""
    port = free_port()
    command = [str(NBLAB.with_name("streamlit")), "run", script, "--server.port", str(port)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not healthy(port) and server.poll() is None:
                await asyncio.sleep(0.2)
            everyone = asyncio.gather(*(visit(n, port, seconds // PAUSE, script == "app.py") for n in range(visitors)))
            memory = []
            for _ in range(6):
                await asyncio.sleep(seconds / 6)
                memory.append(int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])) // 1024)
            times, errors, private = zip(*await everyone, strict=True)
        finally:
            server.terminate()
    median, slow = np.percentile(np.concatenate(times), [50, 95]) * 1000
    cells = [script, sum(map(len, times)), f"{median:.0f}", f"{slow:.0f}", sum(errors), private.count(False)]
    return slow, "| " + " | ".join(map(str, [*cells, " → ".join(map(str, memory))])) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=40)
    parser.add_argument("--seconds", type=int, default=480)
    options = parser.parse_args()
    print("| Page | Runs | Median, ms | 95th, ms | Errors | Saw the wrong data | Memory over the run, MB |")
    print("|---|--:|--:|--:|--:|--:|---|")
    ours, line = asyncio.run(crowd("app.py", options.visitors, options.seconds))
    print(line, flush=True)
    theirs, line = asyncio.run(crowd("benchmarks/bare_page.py", options.visitors, 30))
    print(f"{line}\n\nThe 95th percentile is {ours / theirs:.0f} × the bare page's.")


if __name__ == "__main__":
    main()
