"""From a path or bytes to the content: unpacked within the limit, and text as UTF-8 with plain line ends."""

import bz2
import codecs
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import SEEK_CUR, SEEK_END, BytesIO
from pathlib import Path, PurePosixPath
from statistics import mode
from typing import IO, Any

import chardet

from nbcore.errors import InputError
from nbcore.messages import listed, message, quoted
from nbcore.tables.arrays import check_bytes, to_columns
from nbcore.tables.options import Grid, Reading

DAMAGE = (OSError, EOFError, ValueError, RuntimeError, OverflowError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_PACKERS: dict[bytes, Any] = {rb"\x1f\x8b": gzip.open, rb"BZh\d1AY": bz2.open, rb"\xfd7zXZ": lzma.open}

_MARKUP = re.compile(rb'(?i)\{\\rtf|\s*<(!doctype|html|\?xml|table[ >])|\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[')


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except DAMAGE as error:
        fault = message("The file cannot be opened, or is damaged or locked: {cause}.", cause=str(error))
        raise InputError(fault) from error


@contextmanager
def opened(source: str | Path | bytes) -> Iterator[IO[bytes]]:
    """A stream of the content, through gzip, bzip2 or xz if need be."""
    if not isinstance(source, str | Path | bytes | bytearray | memoryview):
        raise InputError(message("A table is read from a path or bytes, not {type}.", type=type(source).__name__))
    with _unpacking(), Path(source).open("rb") if isinstance(source, str | Path) else BytesIO(source) as file:
        head = file.read(8)
        file.seek(0)
        yield next((opener(file) for mark, opener in _PACKERS.items() if re.match(mark, head)), file)


def load(source: str | Path | bytes) -> bytes:
    """Measure first and keep nothing, so that a refusal costs no memory."""
    with opened(source) as stream:
        while stream.seek(2**20, SEEK_CUR) and stream.read(1):
            check_bytes(stream.tell())
        check_bytes(stream.seek(0, SEEK_END))
        stream.seek(0)
        return stream.read()


def unpack(data: bytes, reading: Reading) -> bytes | Grid:
    """A zip's only file, or its folders of texts. Anything else, a workbook included, comes back as it is."""
    if not data.startswith(b"PK\x03\x04"):
        return data
    with _unpacking(), zipfile.ZipFile(BytesIO(data)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", name)]
        if {"[Content_Types].xml", "content.xml", "xl/workbook.xml"} & set(names):
            return data
        return archive.read(names[0]) if len(names) == 1 else _corpus(archive, names, reading)


def _corpus(archive: zipfile.ZipFile, names: list[str], reading: Reading) -> Grid:
    """Each file is a text, and its folder the class. Files at another depth, such as a README, are not texts."""
    depth = mode([name.count("/") for name in names] or [0])
    tables = (".csv", ".tsv", ".xlsx", ".arff", ".parquet")
    classes = {
        n: PurePosixPath(n).parent.name for n in sorted(names) if n.count("/") == depth and not n.endswith(tables)
    }
    if len(set(classes.values())) < 2:
        fault = message("The archive holds {n} files. Choose one, or give each class a folder.", n=len(names))
        raise InputError(fault)
    if len(parts := sorted({quoted(str(PurePosixPath(name).parent.parent)) for name in classes})) > 1:
        note = message(
            "The folders {names} were pooled. To test on one, zip it alone.", names=listed(parts), id="pooled"
        )
        reading.notes.append(note)
    rows = []
    for name, folder in classes.items():
        data = archive.read(name)
        with decoding(used := reading.asked.get("encoding") or detect_encoding(data, len(data))):
            rows.append([data.decode(used).replace("\r\n", "\n"), folder])
    return Grid(["text", "class"], to_columns(rows, 2), {0: "text", 1: "levels"}, target=1, gaps=())


def detect_encoding(data: bytes, examined: int) -> str:
    found = chardet.detect(data, max_bytes=examined or 1)
    if found["encoding"] is None:
        fault = message("The file is not text but {type}. Save the table as CSV or Excel.", type=found["mime_type"])
        raise InputError(fault, "encoding")
    name = codecs.lookup(found["encoding"]).name
    return "utf-8" if name in ("ascii", "utf-8-sig") else name


@contextmanager
def decoding(encoding: str) -> Iterator[None]:
    """Turn a failure to decode into advice."""
    try:
        yield
    except (UnicodeError, LookupError) as error:
        fault = message("The file cannot be read in the encoding {name}. Choose another.", name=encoding)
        raise InputError(fault, "encoding") from error


def with_plain_line_ends(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def to_utf8(data: bytes, reading: Reading) -> bytes:
    reading.guarded = data.startswith(codecs.BOM_UTF8)
    plain = data.isascii()  # then there is no late accent to look for
    encoding = reading.choose("encoding", lambda: detect_encoding(data, 2**14 if plain else len(data)))
    if encoding != "utf-8" or not plain:
        with decoding(encoding):
            data = data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    if encoding != "utf-8" and "encoding" not in reading.asked:
        reading.notes.append(message("The text was read in the encoding {name}.", name=encoding))
    if _MARKUP.match(data[:1000]):
        raise InputError(message("The file is JSON, XML, RTF or a web page. Save the table as CSV or Excel."))
    if b"\r" in data:
        reading.with_returns = data if reading.like and b'"' in data else b""
        data = with_plain_line_ends(data)
    if b"\x1b" in data or b"\0" in data:
        data = re.sub(rb"\x1b\[[\d;]*m|\x00", b"", data)  # a terminal's colours, and padding
    return data.removesuffix(b"\x1a")
