"""Writes files whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO


@contextmanager
def whole_file(path: str | Path) -> Iterator[BinaryIO]:
    """A stream that takes the file's place when the block ends. After an error, an earlier file is as it was.

    >>> path = getfixture("tmp_path") / "note.txt"
    >>> with whole_file(path) as stream:
    ...     stream.write(b"half"), path.exists()
    (4, False)
    >>> path.read_text()
    'half'
    """
    with whole_files() as open_draft, open_draft(path) as stream:
        yield stream


@contextmanager
def whole_files() -> Iterator[Callable[[str | Path], AbstractContextManager[BinaryIO]]]:
    """Gives a function like `whole_file`, whose files take their places only when all are written."""
    drafts: dict[Path, Path] = {}
    try:
        yield partial(_draft, drafts)
        for draft, final in drafts.items():
            try:
                draft.replace(final)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(final)) from error
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _draft(drafts: dict[Path, Path], path: str | Path) -> Iterator[BinaryIO]:
    final = user_path(path)
    if final.exists() and not final.is_file():  # a pipe or a device cannot be replaced, and a folder is refused
        with final.open("wb") as stream:
            yield stream
        return
    final = Path(os.path.realpath(final))
    draft = final.with_name(f".{secrets.token_hex(6)}.part")
    drafts[draft] = final
    try:
        if os.name == "nt" and final.exists():  # one that is open in Excel cannot be replaced, so refuse it early
            final.open("ab").close()
        with draft.open("xb") as stream:
            if final.exists():
                shutil.copymode(final, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise


def user_path(path: str | Path) -> Path:
    """With ~ as a shell takes it: before a name that is no user's, it is an ordinary letter.

    >>> user_path("~$locked.xlsx").name
    '~$locked.xlsx'
    """
    if os.name == "nt" and Path(path).parts[:1] != ("~",):  # there Python takes any name for a user's
        return Path(path)
    return Path(os.path.expanduser(Path(path)))  # noqa: PTH111  (Path's own method raises an error there)
