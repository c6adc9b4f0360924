"""The `nblab` command: run one of its commands, or else serve the app from wherever it is installed.

The project's own modules take a while to load, so they are imported only once Ctrl+C has been seen to.
"""

import argparse
import errno
import io
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

# An installed package carries the checkout's app.py, pages/ and .streamlit/ inside it.
_PACKAGED = Path(__file__).parents[1] / "_app"
APP = (_PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2]) / "app.py"
PORTS = range(8501, 8601)
TAKEN = (errno.EADDRINUSE, errno.EACCES)
WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# No page embeds this one. Otherwise the browser tests each of its own messages against Community Cloud's 16 origins.
UNEMBEDDED = {"STREAMLIT_CLIENT_ALLOWED_ORIGINS": "https://nobody.invalid"}


def parse(arguments: list[str] | None) -> argparse.Namespace:
    from nblab.commands import COMMANDS

    commands = f"Commands that need no browser: {', '.join(COMMANDS)}. See nblab COMMAND --help."
    parser = argparse.ArgumentParser(prog="nblab", description="Open Naive Bayes Lab in a browser.", epilog=commands)
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table or a project file to start with")
    parser.add_argument("--port", type=int, metavar="N", help=f"default: the first free port from {PORTS[0]}")
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="default: this computer only; 0.0.0.0 for all")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    return parser.parse_args(arguments)


def check_file(file: Path) -> Path:
    """The absolute path of a file that holds a table or a project."""
    from nbcore.errors import InputError
    from nbcore.utils.writing import user_path
    from nblab.showing import open_address

    path = user_path(file).resolve()
    if not path.is_file():
        raise InputError(f"{file} is a folder, not a file." if path.is_dir() else f"There is no file called {file}.")
    try:
        open_address("overview", {}, path)
    except (InputError, OSError) as error:
        raise InputError(f"Cannot read {file}: {error}") from error
    return path


def choose_port(host: str, port: int | None) -> int:
    """The given port if it is free, or else the first free one of PORTS."""
    from nbcore.errors import InputError

    if port is not None and not 0 < port < 2**16:
        raise InputError(f"A port is a number from 1 to 65535, not {port}.")
    for candidate in PORTS if port is None else [port]:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            socket.create_server((host, candidate), family=family).close()
        except OSError as error:
            if error.errno not in TAKEN:
                raise InputError(f"Cannot listen on {host}. Give --host one of this computer's addresses.") from error
        else:
            if not overlaps(host, candidate, family):
                return candidate
    busy = f"Ports {PORTS[0]} to {PORTS[-1]} are" if port is None else f"Port {port} is"
    raise InputError(f"{busy} in use or reserved. Choose another with --port.")


def overlaps(host: str, port: int, family: socket.AddressFamily) -> bool:
    """Whether a server holds the port on a wider or a narrower address.

    Only Linux refuses such a pair itself. Elsewhere both start, and the narrower takes the other's visitors.
    """
    if sys.platform == "linux":
        return False
    own = [found.address for card in psutil.net_if_addrs().values() for found in card if found.family == family]
    for address in [WILDCARDS[host], *own] if host in WILDCARDS else [""]:
        with socket.socket(family) as probe:  # it never listens, which would rouse the firewall
            if sys.platform != "win32":  # there this would share a live port; here it passes over closed connections
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((address, port))
            except OSError as error:
                if error.errno in TAKEN:
                    return True
    return False


def announce(host: str, port: int, browser: bool) -> None:
    """Once the server is listening, print its address and open it."""
    local = WILDCARDS.get(host, host)
    while True:
        with suppress(OSError), socket.create_connection((local, port), timeout=1):
            break
        time.sleep(0.1)
    url = f"http://[{local}]:{port}" if ":" in local else f"http://{local}:{port}"
    print(f"Naive Bayes Lab is at {url} (Ctrl+C stops it).", flush=True)
    if host in WILDCARDS:
        print(f"Anyone who can reach this computer on port {port} can use it, and see a FILE given here.", flush=True)
    if browser:
        webbrowser.open(url)


def serve(host: str, port: int) -> None:
    """Run Streamlit in this process until it is stopped. It finds the theme and the other settings beside APP."""
    from streamlit.web import cli

    flags = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    os.environ.update(UNEMBEDDED | dict(os.environ))
    # Ctrl+C is the ordinary way to stop, which Streamlit's command line would report as a failure.
    signal.signal(signal.SIGINT, lambda *_: sys.exit())
    cli.main(["run", str(APP), *flags], prog_name="streamlit")


def open_app(options: argparse.Namespace) -> None:
    from nblab.state.storage.store import Store

    Store.of_server()  # a bad setting is refused here, and not on a visitor's screen
    # An empty address means every interface to a socket, and usually an unset variable to a shell.
    host = options.host or "127.0.0.1"
    if options.file:
        os.environ["NBLAB_FILE"] = str(check_file(options.file))
    port = choose_port(host, options.port)
    threading.Thread(target=announce, args=(host, port, not options.no_browser), daemon=True).start()
    serve(host, port)


@contextmanager
def on_signals(handler: Any) -> Iterator[None]:
    """Handle the requests to stop in this way for a while, but for those that are ignored, as under nohup."""
    numbers = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    before = {n: signal.signal(n, handler) for n in numbers if signal.getsignal(n) != signal.SIG_IGN}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    with on_signals(signal.SIG_DFL):  # nothing is half written yet, and a library may turn an exception into its own
        from nbcore.errors import InputError
        from nblab.commands import COMMANDS, run_command

    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's code page may lack the letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with on_signals(lambda number, _frame: sys.exit(128 + number)):  # which removes any draft on its way out
            # A file wins over a command of its name. A folder does not, since the app cannot open one.
            if arguments and arguments[0] in COMMANDS and not Path(arguments[0]).is_file():
                run_command(arguments[0], arguments[1:])
            else:
                open_app(parse(arguments))
    except InputError as error:
        sys.exit(f"nblab: {' '.join(str(error).split())}")
