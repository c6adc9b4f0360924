"""The commands of `nblab` that need no screen.

A command is a module that `COMMANDS` loads. Its docstring is its help, `add_arguments(parser)` declares its arguments,
and `run(options)` does the work, raising InputError on bad input.
"""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from nbcore.errors import InputError


def _export() -> ModuleType:
    from nblab.commands import export

    return export


def _fit() -> ModuleType:
    from nblab.commands import fit

    return fit


def _homework() -> ModuleType:
    from nblab.commands import homework

    return homework


def _mark() -> ModuleType:
    from nblab.commands import mark

    return mark


def _score() -> ModuleType:
    from nblab.commands import score

    return score


# Each is imported only when it is run, so that scoring a file does not wait for the chart library to load.
COMMANDS = {"export": _export, "fit": _fit, "homework": _homework, "mark": _mark, "score": _score}


def run_command(name: str, arguments: Sequence[str]) -> None:
    """Run a command on its arguments. A file that cannot be read or written is bad input too."""
    command = COMMANDS[name]()
    parser = argparse.ArgumentParser(prog=f"nblab {name}", description=command.__doc__)
    command.add_arguments(parser)
    options = parser.parse_args(arguments)
    try:
        command.run(options)
    except OSError as error:
        if error.filename is None:
            raise InputError(f"{error}.") from error
        may_be_open = os.name == "nt" and isinstance(error, PermissionError) and Path(error.filename).is_file()
        advice = " If another program has it open, close it there." if may_be_open else ""
        raise InputError(f"Cannot use {error.filename}: {error.strerror}.{advice}") from error
