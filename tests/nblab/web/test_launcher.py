import errno
import os
import socket
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from serving import free_port, healthy, serve

from nblab import commands
from nblab.web import launcher


@pytest.fixture
def served(monkeypatch, tmp_path):
    """Each (host, port) that `main` would have served, run in an empty folder."""
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NBLAB_FILE", "")
    monkeypatch.setattr(launcher, "PORTS", [free_port()])
    monkeypatch.setattr(launcher, "announce", lambda *_: None)
    monkeypatch.setattr(launcher, "serve", lambda *address: calls.append(address))
    return calls


@pytest.fixture
def busy():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def refusal(*arguments):
    with pytest.raises(SystemExit) as stop:
        launcher.main(list(arguments))
    assert "\n" not in stop.value.code
    return stop.value.code


@pytest.mark.parametrize("arguments", [[], ["--host", ""]])
def test_listens_on_loopback_by_default(served, arguments):
    launcher.main(arguments)
    assert served == [("127.0.0.1", launcher.PORTS[0])]


def test_file_reaches_the_app_as_an_absolute_path(served, tmp_path):
    Path("my table.csv").write_text("colour,fruit\nred,apple\nyellow,banana\n")
    launcher.main(["my table.csv"])
    assert os.environ["NBLAB_FILE"] == str(tmp_path.resolve() / "my table.csv")


@pytest.mark.parametrize(("name", "cause"), [("lost.csv", "no file"), ("empty.csv", "Cannot read"), (".", "folder")])
def test_unusable_file_is_refused_in_one_line(served, name, cause):
    Path("empty.csv").touch()
    assert cause in refusal(name)
    assert served == []


def test_bad_memory_budget_is_refused_before_serving(served, monkeypatch):
    monkeypatch.setenv("NBLAB_MEMORY_MB", "2GB")
    assert "whole number" in refusal()


def test_damaged_project_is_refused_in_one_line(served):
    Path("mine.nblab").write_bytes(b"PK")
    assert "damaged" in refusal("mine.nblab")


def test_busy_port_is_refused_when_asked_for(served, busy):
    assert f"Port {busy} is in use" in refusal("--port", str(busy))


def test_busy_port_is_passed_over_otherwise(served, busy):
    launcher.PORTS.insert(0, busy)
    launcher.main([])
    assert served == [("127.0.0.1", launcher.PORTS[1])]


@pytest.mark.parametrize(
    ("held", "asked", "port"),
    [("127.0.0.1", "0.0.0.0", 8502), ("0.0.0.0", "127.0.0.1", 8502), ("127.0.0.2", "127.0.0.1", 8501)],
)
def test_port_held_on_an_overlapping_address_is_passed_over_on_windows(held, asked, port, monkeypatch):
    class WindowsSocket(socket.socket):
        """Windows refuses a second socket only on the very same address. This one never reaches the network."""

        def listen(self, *_):
            pass

        def bind(self, address):
            if (address[0] or "0.0.0.0", address[1]) == (held, 8501):
                raise OSError(errno.EADDRINUSE, "in use")

    monkeypatch.setattr(launcher, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(socket, "socket", WindowsSocket)
    assert launcher.choose_port(asked, None) == port


@pytest.mark.parametrize("port", ["0", "70000"])
def test_impossible_port_is_refused(served, port):
    assert "1 to 65535" in refusal("--port", port)


def test_host_that_cannot_be_bound_is_refused(served, monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(socket, "create_server", unknown)
    assert "Cannot listen on elsewhere" in refusal("--host", "elsewhere")


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
@pytest.mark.parametrize("browser", [True, False])
def test_address_is_printed_and_opened_unless_declined(host, browser, busy, monkeypatch, capsys):
    opened = []
    monkeypatch.setattr(launcher.webbrowser, "open", opened.append)
    launcher.announce(host, busy, browser)
    url = f"http://127.0.0.1:{busy}"
    assert url in capsys.readouterr().out
    assert opened == [url] * browser


@pytest.mark.slow
def test_serving_every_interface_looks_up_no_address(tmp_path):
    # A lookup ends this server at once, and it binds loopback whatever it is asked for.
    script = """
import os, socket
from streamlit import net_util
from nblab import commands
from nblab.web import launcher
net_util.get_external_ip = net_util.get_internal_ip = lambda: os._exit(3)
bind = socket.socket.bind
socket.socket.bind = lambda self, address: bind(self, ("127.0.0.1", address[1]))
launcher.main()
"""
    with serve(sys.executable, "-c", script, "--host", "0.0.0.0", "--no-browser", cwd=tmp_path) as url:
        assert healthy(int(url.rsplit(":", 1)[1]))


COPY = '''"""Copy a table."""
from pathlib import Path
from nbcore import InputError

def add_arguments(parser):
    parser.add_argument("source", type=Path)

def run(options):
    if not options.source.read_text():
        raise InputError("The file is empty;\\nfill it.")
    Path("copied").write_text(options.source.read_text())
'''


@pytest.fixture
def copy_command(served, monkeypatch, tmp_path_factory):
    """One more command, called copy."""
    folder = tmp_path_factory.mktemp("commands")
    (folder / "copy.py").write_text(COPY)
    monkeypatch.setattr(commands, "__path__", [*commands.__path__, str(folder)])
    monkeypatch.setitem(commands.COMMANDS, "copy", lambda: import_module("nblab.commands.copy"))
    yield
    sys.modules.pop("nblab.commands.copy", None)


def test_command_runs_in_place_of_the_app_even_beside_a_folder_of_its_name(served, copy_command):
    Path("copy").mkdir()
    Path("table").write_text("a")
    launcher.main(["copy", "table"])
    assert Path("copied").read_text() == "a"
    assert served == []


def test_file_wins_over_a_command_of_its_name(served, copy_command):
    Path("copy").write_text("colour,fruit\nred,apple\nyellow,banana\n")
    launcher.main(["copy"])
    assert len(served) == 1


def test_bad_input_to_a_command_is_one_line(copy_command):
    Path("empty").touch()
    assert refusal("copy", "empty") == "nblab: The file is empty; fill it."
    assert refusal("copy", "absent").startswith("nblab: Cannot use absent: ")


@pytest.mark.slow
@pytest.mark.parametrize(
    "start", ["import app", "from nblab.web import launcher; launcher.serve = print; launcher.main(['--no-browser'])"]
)
def test_the_server_uses_an_allocator_that_gives_memory_back(start, monkeypatch):
    monkeypatch.delenv("ARROW_DEFAULT_MEMORY_POOL", raising=False)
    program = f"{start}; import pyarrow; assert pyarrow.default_memory_pool().backend_name == 'system'"
    assert subprocess.call([sys.executable, "-c", program], cwd=launcher.APP.parent) == 0
