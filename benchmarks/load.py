"""Many visitors on one loopback server: python benchmarks/load.py [hall] [uploads] [class] [memory]

hall     each visitor is on one of four examples, moves α every five seconds, and changes page every sixth time
uploads  the same, but every other visitor uploads a table whose classes carry their number
class    a lecturer turns the steps of a lesson, and 100 phones follow and answer
memory   ten visitors each upload 100 MB and keep their tabs open, and then all leave
"""

import argparse
import asyncio
import json
import os
import random
import re
import time
from contextlib import AsyncExitStack
from http.client import HTTPConnection
from typing import Any
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
from clients import ALPHAS, MB, Server, Visitor, serving, visiting

from nbcore import load_example
from nblab.state.links.choices import from_link
from nblab.state.storage.store import LEFT_SECONDS, setting
from nblab.web.access import COOKIE, new_token
from nblab.web.address import SWEEP_SECONDS

PAGES = ["", "data", "probabilities", "weights", "dirichlet", "boundary", "predict", "compare", "graph"]
EXAMPLES = ["scottish", "penguins", "tennis", "iris"]
PAUSE = 5  # seconds
ARRIVING = 60  # seconds within which all visitors come, unless they stay for less
PHONES = 100
ROUNDS = 5


async def visit(server: Server, number: int, moves: int, is_app: bool, uploads: bool) -> tuple[list[float], int, bool]:
    """Each run's time, the errors seen, and whether the visitor saw anything but their own data."""
    rng = random.Random(number)
    await asyncio.sleep(rng.uniform(0, min(ARRIVING, moves * PAUSE)))
    async with visiting(server, query=f"data={rng.choice(EXAMPLES)}") as visitor:
        times = [await visitor.run()]
        if uploads:
            X, y = load_example("penguins")
            times.append(await visitor.upload(X.assign(species=f"owner{number}-" + y).to_csv(index=False).encode()))
        for move in range(moves):
            await asyncio.sleep(max(0, PAUSE - times[-1]))
            if is_app and (move + number) % 6 == 0:
                times.append(await change_page(visitor, rng.choice(PAGES)))
            else:
                times.append(await visitor.move_alpha(rng.randrange(len(ALPHAS))))
    return times, visitor.errors, visitor.owners != ({number} if uploads else set())


async def change_page(visitor: Visitor, page: str) -> float:
    link = {name: values[0] for name, values in parse_qs(visitor.query).items()}
    visitor.query = from_link(link)[0].on_another_page().query_string()
    visitor.page = page
    return await visitor.run()


async def crowd(title: str, script: str, visitors: int, seconds: int, uploading: bool = False) -> None:
    with serving(script) as server:
        at_start = server.processor_seconds()
        visits = [
            visit(server, n, seconds // PAUSE, script == "app.py", uploading and n % 2 == 0) for n in range(visitors)
        ]
        times, errors, mixed = zip(*await asyncio.gather(*visits), strict=True)
        runs = np.concatenate(times) * 1000
        cost = (server.processor_seconds() - at_start) / len(runs) * 1000
        cells = [visitors, len(runs), *np.percentile(runs, [50, 95]), cost, sum(errors), sum(mixed), server.megabytes()]
    print(f"| {title} | {' | '.join(f'{cell:,.0f}' for cell in cells)} |", flush=True)


class Phone:
    """Asks for the step a second after its last reply, as the page for phones does."""

    def __init__(self, server: Server, code: str) -> None:
        self.connection = HTTPConnection("127.0.0.1", server.port)
        self.cookie = {"Cookie": f"{COOKIE}={new_token()}"}
        self.code = code
        self.changes: list[float] = []

    def ask(self, method: str, path: str, more: str = "") -> dict[str, Any]:
        self.connection.request(method, f"/join/{path}?code={self.code}{more}", headers=self.cookie)
        return json.load(self.connection.getresponse())

    async def follow(self) -> None:
        await asyncio.sleep(random.random())
        shown = None
        while True:
            state = await asyncio.to_thread(self.ask, "GET", "step")
            if state["html"] != shown:
                shown = state["html"]
                self.changes.append(time.perf_counter())
            if "box" in state and state["answer"] is None:
                answer = f"&question={state['box']['question']}&answer={random.random()}"
                await asyncio.to_thread(self.ask, "POST", "answer", answer)
            await asyncio.sleep(1)


async def lecture(server: Server) -> tuple[list[float], int]:
    """For each click, the seconds until the last phone has it; and the answers that the projector counts."""
    async with visiting(server, "lessons", "lesson=counts&step=1") as lecturer:
        await lecturer.run()
        await lecturer.click("Start a class")
        await lecturer.click("Begin")
        phones = [Phone(server, parse_qs(lecturer.query)["room"][0]) for _ in range(PHONES)]
        following = [asyncio.create_task(phone.follow()) for phone in phones]
        await asyncio.sleep(PAUSE)
        delays = []
        for label in ("Next", "Next", "Show answers", "Reveal"):
            start = time.perf_counter()
            await lecturer.click(label)
            await asyncio.sleep(PAUSE)
            if label != "Show answers":  # which changes nothing on a phone
                delays.append(max(p.changes[-1] - start if p.changes[-1] > start else np.inf for p in phones))
        for task in following:
            task.cancel()
        counted = re.search(r"(\d+) of \d+ have answered", "".join(lecturer.words))
        return delays, int(counted[1]) if counted else 0


async def classes() -> None:
    with serving() as server:
        delays, counted = zip(*[await lecture(server) for _ in range(ROUNDS)], strict=True)
    steps = np.concatenate(delays)
    print(f"\nOf {len(steps)} clicks, the median reached the last of {PHONES} phones in {np.median(steps):.2f} s,")
    print(f"and the slowest in {steps.max():.2f} s. {sum(counted)} of {ROUNDS * PHONES} answers were counted.")


def large_file() -> bytes:
    """100 MB of ten numbers and ten columns of levels."""
    rng = np.random.default_rng(0)
    rows = 100_000
    numbers = {f"number {i}": rng.normal(size=rows).round(3) for i in range(10)}
    levels = {f"level {i}": rng.choice(["low", "mid", "high"], rows) for i in range(10)}
    head, _, body = (
        pd.DataFrame(numbers | levels | {"class": rng.choice(list("ABC"), rows)})
        .to_csv(index=False)
        .encode()
        .partition(b"\n")
    )
    body = (body * (100 * MB // len(body) + 1))[: 100 * MB]
    return head + b"\n" + body[: body.rindex(b"\n") + 1]


async def memory() -> None:
    content = large_file()
    with serving() as server:
        sizes = []

        async def watch() -> None:
            while True:
                sizes.append(server.megabytes())
                await asyncio.sleep(0.1)

        watching = asyncio.create_task(watch())
        accepted = refused = 0
        async with AsyncExitStack() as tabs:
            for _ in range(10):
                visitor = await tabs.enter_async_context(visiting(server))
                await visitor.run()
                await visitor.upload(content)
                accepted += "data=upload" in visitor.query
                refused += "too little is free" in "".join(visitor.words)
            full = server.megabytes()
        budget = setting("NBLAB_MEMORY_MB")
        print(f"\nOf ten uploads of 100 MB under a budget of {budget:,} MB, {accepted} were accepted and")
        print(f"{refused} refused. The server went from {sizes[0]:,} to {full:,} MB, with a peak of {max(sizes):,}.")
        wait = LEFT_SECONDS + SWEEP_SECONDS + PAUSE
        await asyncio.sleep(wait)
        watching.cancel()
        print(f"{wait} seconds after all had left, it took {server.megabytes():,} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", default=["hall", "uploads", "class", "memory"])
    parser.add_argument("--visitors", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=180, help="for which each visitor stays")
    options = parser.parse_args()
    print(f"The load average is {os.getloadavg()[0]:.1f}.\n")
    if {"hall", "uploads"} & {*options.cases}:
        print("| Case | Visitors | Runs | Median, ms | 95th, ms | Processor a run, ms | Errors | Wrong data | MB |")
        print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    if "hall" in options.cases:
        asyncio.run(crowd("on the examples", "app.py", options.visitors, options.seconds))
        asyncio.run(crowd("the bare page", "benchmarks/bare_page.py", options.visitors, min(options.seconds, 30)))
    if "uploads" in options.cases:
        asyncio.run(crowd("half on their own uploads", "app.py", options.visitors, options.seconds, uploading=True))
    if "class" in options.cases:
        asyncio.run(classes())
    if "memory" in options.cases:
        asyncio.run(memory())


if __name__ == "__main__":
    main()
