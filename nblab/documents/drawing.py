"""vl-convert, in a process of its own.

Its JavaScript engine aborts the whole process when it cannot get memory, as under a limit on address space. One child
serves every drawing, since starting the engine takes longer than drawing. It runs this file, which therefore imports
nothing of the project.
"""

import atexit
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from threading import Lock, Timer
from typing import IO, Any, cast

MAX_SECONDS = 120  # for one drawing


class Converter:
    """Starts its child at the first call, and again after a failure."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._turn = Lock()
        atexit.register(self.stop)

    def __call__(self, function: str, *arguments: Any, **options: Any) -> Any:
        """What that function of `vl_convert` returns or raises. `ChildProcessError` if it ends its process."""
        request = pickle.dumps((function, arguments, options))
        with self._turn:
            try:
                answer = self._ask(request)
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                self.stop()
                raise ChildProcessError(f"{function} ended its process") from error
            except BaseException:  # or the next caller would get this one's answer
                self.stop()
                raise
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:  # which closes its pipes and waits for it
                child.kill()

    def _ask(self, request: bytes) -> Any:
        if self._child is None or self._child.poll() is not None:
            self.stop()
            command = [sys.executable, "-P", __file__]  # without -P, html.py in this folder would hide Python's own
            pipe = subprocess.PIPE
            self._child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        requests, answers = cast(IO[bytes], self._child.stdin), cast(IO[bytes], self._child.stdout)
        limit = Timer(MAX_SECONDS, self._child.kill)
        limit.start()
        try:
            requests.write(request)
            requests.flush()
            return pickle.load(answers)
        finally:
            limit.cancel()


def _serve() -> None:
    """Answer until the parent has gone."""
    import vl_convert

    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what the engine prints must not get among the answers
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        function, arguments, options = pickle.load(sys.stdin.buffer)
        try:
            answer = getattr(vl_convert, function)(*arguments, **options)
        except Exception as error:
            answer = error
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    _serve()
