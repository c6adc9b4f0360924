"""The process that opens a workbook never outlives its use."""

import json
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest

from nbcore.tables.formats import workbook
from nbcore.utils.progress import reporting_to

# Starts the reader on an input that never ends, waits until it has set its limits, and is then killed.
APP = """
import os, pathlib, subprocess, sys, time
limits = pathlib.Path(f"/proc/{subprocess.Popen(sys.argv[1:]).pid}/limits")
while " 777 " not in limits.read_text():
    time.sleep(0.01)
os.kill(os.getpid(), 9)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ties a process to its parent")
def test_the_reader_ends_when_the_app_is_killed():
    reader = [sys.executable, "-P", str(Path(workbook.__file__).with_name("sheet.py"))]
    command = [sys.executable, "-c", APP, *reader, json.dumps([None, ".", 2**31, 10, 777])]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as app:
        app.wait(30)
        # The output closes only once the reader, which shares it, is gone too.
        assert select.select([app.stdout], [], [], 10)[0]
        assert os.read(app.stdout.fileno(), 1) == b""


def test_cancelling_ends_the_reader():
    def cancel(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), reporting_to(cancel):
        workbook._run([sys.executable, "-c", "import threading; threading.Event().wait()"], b"")
