"""A real server and a real browser, for the tests that need them."""

import os
import shutil
import socket
import subprocess
import sysconfig
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import sync_playwright

NBLAB = Path(sysconfig.get_path("scripts")) / "nblab"
CHART = '[data-testid="stVegaLiteChart"] :is(svg.marks, canvas), nb-live .figure'
EXCEPTION = '[data-testid="stException"]'
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def healthy(port, base=""):
    with suppress(OSError, HTTPException), closing(HTTPConnection("127.0.0.1", port, timeout=2)) as connection:
        connection.request("GET", f"{base}/_stcore/health")
        return connection.getresponse().status == 200
    return False


@contextmanager
def serve(*command, port_flag="--port", base="", port=None, home=None, killed=False, env=os.environ, **popen):
    """Run a command (by default `nblab --no-browser`) on a free loopback port; yield its URL, with no final slash.

    It stores its work in `home`, or else in a temporary folder. If it is to be `killed`, it gets no time to tidy up.
    """
    port = port or free_port()
    command = [*map(str, command or [NBLAB, "--no-browser"]), *([port_flag, str(port)] if port_flag else [])]
    with (
        tempfile.TemporaryFile() as log,
        tempfile.TemporaryDirectory() as temporary,
        subprocess.Popen(
            command, stdout=log, stderr=log, env={**env, "NBLAB_HOME": str(home or temporary)}, **popen
        ) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while not healthy(port, base):
                assert process.poll() is None, f"{command} ended with code {process.returncode}"
                assert time.monotonic() < deadline, f"{command} never answered"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}{base}"
        finally:
            if not killed:
                process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(10)
            process.kill()
            # pytest shows this only when a test fails.
            log.seek(0)
            print(log.read().decode(errors="replace"))


@contextmanager
def frozen(url):
    """Suspend the server that `serve` started at this URL."""
    port = url.rpartition(":")[2]
    (process,) = [child for child in psutil.Process().children() if child.cmdline()[-1:] == [port]]
    process.suspend()
    try:
        yield
    finally:
        process.resume()


@contextmanager
def chromium():
    """A headless Playwright browser. Where there is none the test is skipped, except in CI, where it fails."""
    with sync_playwright() as playwright:
        names = [os.environ.get("NBLAB_CHROMIUM"), "chromium", "google-chrome", playwright.chromium.executable_path]
        path = next(filter(None, (shutil.which(name) for name in names if name)), None)
        if path is None:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop("No Chromium: put it on PATH, name it in NBLAB_CHROMIUM, or run `playwright install chromium`.")
        with closing(playwright.chromium.launch(executable_path=path, args=QUIET)) as browser:
            yield browser


def visit(page, url, shows=CHART):
    """Open a page, and wait until it shows a chart (or an exception) and its script has finished."""
    page.goto(url)
    page.locator(f"{shows}, {EXCEPTION}").filter(visible=True).first.wait_for(timeout=90_000)
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for(timeout=90_000)
