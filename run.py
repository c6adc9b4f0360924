"""Set the project up in .venv if need be, then open the app or run the tests.

python run.py [FILE] [--port N] [--host H] [--no-browser]
python run.py test [pytest's arguments]
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Naive Bayes Lab needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".")

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PINS = ("requirements.txt", "requirements-dev.txt")
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")


def install(testing: bool) -> None:
    """Install the project with its tested versions, unless that was last done from this folder and these files."""
    stamp = VENV / ("installed-test" if testing else "installed-app")
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", *PINS))
    digest = hashlib.sha256(bytes(ROOT) + wanted).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing into .venv. The first time, this takes a few minutes.", flush=True)
    if not (PYTHON.exists() and any(BIN.glob("pip*"))) and subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Could not make .venv. On Debian or Ubuntu, install python3-venv and try again.")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pins = [f"--constraint={name}" for name in PINS]
    if subprocess.call([*pip, *pins, "--editable", ".[test]" if testing else "."], cwd=ROOT):
        sys.exit("The installation failed. Check the connection, or delete .venv, and try again.")
    stamp.write_text(digest)


def main(arguments: list[str]) -> None:
    testing = arguments[:1] == ["test"]
    install(testing)
    if testing:
        os.chdir(ROOT)
    command = (
        [str(PYTHON), "-m", "pytest", "-n", "auto", *arguments[1:]] if testing else [str(BIN / "nblab"), *arguments]
    )
    # Windows has no true exec: there it would hand the prompt back while the command still ran.
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
