"""Excel and OpenDocument workbooks, each opened in another process so that a damaged or huge one cannot end the app."""

import json
import re
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from io import BytesIO
from pathlib import Path

import numpy as np
from scipy import ndimage

from nbcore.errors import InputError
from nbcore.messages import listed, message, quoted
from nbcore.tables.arrays import MAX_BYTES, MAX_CELLS, Row, check_shape, to_columns, to_rows
from nbcore.tables.formats.text import DAMAGE
from nbcore.tables.layout.header import find_table
from nbcore.tables.options import Grid, Reading
from nbcore.utils.progress import check_cancelled

_MEMORY, _SECONDS = 6 * MAX_BYTES, 180
_UNCOMPUTED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>(?:[^<]*</f>)?+(?!<v>[^<])')


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def list_sheets(data: bytes) -> list[str]:
    return json.loads(_sheet_as_json(data, -1, ".").readline()).get("sheets", [])


def read_workbook(data: bytes, reading: Reading) -> Grid:
    output = _sheet_as_json(data, reading.asked.get("sheet"), reading.asked.get("decimal", "."))
    about = json.loads(output.readline())
    if "locked" in about:
        raise InputError(message("The workbook is protected by a password. Save a copy without one."))
    sheets = about["sheets"]
    if "sheet" not in about:
        known = listed(map(quoted, sheets), 10)
        raise InputError(message("There is no such sheet. Choose from {names}.", names=known), "sheet")
    reading.used["sheet"] = about["sheet"]
    name = quoted(about["sheet"])
    if len(sheets) > 1 and "sheet" not in reading.asked:
        reading.notes.append(message("Of the workbook's {n} sheets, {name} was read.", n=len(sheets), name=name))
    if _has_uncomputed_formulas(data):
        reading.notes.append(
            message("Formulas without saved values are read as missing. Open and save the workbook.", id="formulas")
        )
    check_shape(*about["shape"])
    columns = to_columns(map(json.loads, output), max(about["shape"][1], 1))
    start = max(reading.asked.get("skip", 0) - about["top"], 0)
    rows = to_rows(columns, start, 300)
    if not any(map(any, rows)):
        raise InputError(message("The sheet {name} has no rows.", name=name), "skip" if start else "sheet")
    first, header = find_table(_alone(rows) if reading.edition.finds_working and not reading.like else rows, reading)
    reading.choose("skip", lambda: about["top"] + first)
    names = rows[first] if header else [""] * len(columns)
    return Grid(names, [column.slice(start + first + header) for column in columns], sheets=sheets)


def _alone(rows: list[Row]) -> list[Row]:
    """The rows without the cells beside their largest island, so that working there does not hide the names."""
    islands = ndimage.label(np.array(rows, object) != "", np.ones((3, 3)))[0]
    down, across = ndimage.find_objects(islands)[np.bincount(islands[islands > 0]).argmax() - 1]
    return [row[across] if i >= down.start else row for i, row in enumerate(rows)]


def _has_uncomputed_formulas(data: bytes) -> bool:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            parts = (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
            return any(b"<f" in part and _UNCOMPUTED.search(part) for part in parts)
    except DAMAGE:  # an .xls file, or a part that the table does not need
        return False


def _sheet_as_json(data: bytes, sheet: str | int | None, decimal: str) -> BytesIO:
    arguments = [sheet, decimal, _MEMORY, MAX_CELLS, _SECONDS]
    done = _run([sys.executable, "-P", str(Path(__file__).with_name("sheet.py")), json.dumps(arguments)], data)
    if done.returncode == 0:
        return BytesIO(done.stdout)
    if re.search(rb"(?i)memory ?(allocation|error)|limit exceeded", done.stderr):
        raise InputError(message("A sheet passes the limit. Delete stray cells far from the table."))
    raise InputError(message("The file is no workbook, or is damaged. Save it again as Excel or CSV."))


def _run(command: list[str], data: bytes) -> subprocess.CompletedProcess[bytes]:
    """As `subprocess.run`, but that the work can be cancelled, which ends the process."""
    deadline = time.monotonic() + _SECONDS
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as child, ThreadPoolExecutor(1) as pool:
        talk = pool.submit(child.communicate, data)
        try:
            while not wait([talk], timeout=0.1).done:
                check_cancelled()
                if time.monotonic() > deadline:
                    slow = message("The workbook takes too long to read. Save its table as CSV.")
                    raise InputError(slow)
        finally:
            child.kill()
        return subprocess.CompletedProcess(command, child.wait(), *talk.result())
