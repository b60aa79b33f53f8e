"""Each result file holds a checksum, by which it is known later as warbalance's own and as unchanged since.

No program that opens the file shows it. Any edit breaks it, and so does saving from a spreadsheet program.
A change of line endings, such as git makes on Windows, does not. A result also records its inputs by `short_hash`.
"""

import csv
import io
import json
import re
import zipfile
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from typing import Any, BinaryIO

BLANK_CHECKSUM = f"warbalance result {'0' * 64}"  # stands where the checksum will go
_CHECKSUM = re.compile(rb"warbalance result [0-9a-f]{64}")
_PAGE = b"<!doctype html>"
_ZIP = b"PK\x03\x04"
_PROPERTIES = "docProps/core.xml"
_CSV_BITS = 24
_LARGEST = 1 << 28  # bytes, far beyond any result


def page_with_checksum(page: str) -> bytes:
    """The checksum is a comment on the last line."""
    content = f"{page}\n".encode()
    return content + b"<!-- %s -->\n" % _checksum_of([content.replace(b"\r\n", b"\n")])


def workbook_with_checksum(content: bytes) -> bytes:
    """The checksum takes the place of `BLANK_CHECKSUM`, which the workbook has among its properties."""
    parts, output = _parts(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in _parts_with_checksum(parts).items():
            archive.writestr(name, part)
    return output.getvalue()


def csv_with_checksum(rows: Sequence[Sequence[str]]) -> bytes:
    """A table has no room for a comment, so the checksum's bits say which cells get quotes that they do not need.

    Headings and other text are taken before numbers. Excel reads UTF-8 only behind a byte order mark.
    """
    cells = [(row, column, cell) for row, line in enumerate(rows) for column, cell in enumerate(line)]
    quoted = {(row, column) for row, column, cell in cells if re.search('[",\r\n]', cell)}
    # A program that does not expect the byte order mark would take quotes after it for text.
    free = [(row, column) for row, column, cell in cells[1:] if cell and (row, column) not in quoted]
    free.sort(key=lambda place: rows[place[0]][place[1]][-1].isdigit())
    checksum = sha256(repr([[cell.replace("\r\n", "\n") for cell in line] for line in rows]).encode())
    # The first two bits differ, so that even a tiny table is unlike one saved with all quotes or with none.
    bits = f"10{int(checksum.hexdigest(), 16):0256b}"[:_CSV_BITS]
    quoted |= {place for place, bit in zip(free, bits, strict=False) if bit == "1"}
    lines = (
        ",".join(_in_quotes(cell) if (row, column) in quoted else cell for column, cell in enumerate(line))
        for row, line in enumerate(rows)
    )
    return "".join(f"{line}\r\n" for line in lines).encode("utf-8-sig")


def is_result(file: BinaryIO) -> bool:
    """Say whether this open file is just as one of the functions above made it."""
    start = file.read(len(_PAGE))
    if not start.startswith((_PAGE, _ZIP, BOM_UTF8)) or file.seek(0, io.SEEK_END) > _LARGEST:
        return False
    file.seek(0)
    try:
        if start.startswith(_ZIP):
            parts = _parts(file)
            return bool(_CHECKSUM.search(parts[_PROPERTIES])) and _parts_with_checksum(parts) == parts
        text = file.read().decode("utf-8-sig").replace("\r\n", "\n")
        if start == _PAGE:
            again = page_with_checksum(text.rpartition("\n<!-- ")[0])
        else:
            again = csv_with_checksum(list(csv.reader(io.StringIO(text, newline=""))))
        return '"' in text and again.decode("utf-8-sig").replace("\r\n", "\n") == text
    except Exception:  # whatever a damaged or foreign file leads to, it is no result
        return False


def _in_quotes(cell: str) -> str:
    return '"{}"'.format(cell.replace('"', '""'))


def _checksum_of(pieces: Iterable[bytes]) -> bytes:
    return b"warbalance result " + sha256(b"\0".join(pieces)).hexdigest().encode()


def _parts(file: BinaryIO) -> dict[str, bytes]:
    with zipfile.ZipFile(file) as archive:
        if sum(part.file_size for part in archive.infolist()) > _LARGEST:
            raise ValueError("the workbook is too large")
        return {name: archive.read(name) for name in archive.namelist()}


def _parts_with_checksum(parts: dict[str, bytes]) -> dict[str, bytes]:
    blank = parts | {_PROPERTIES: _CHECKSUM.sub(BLANK_CHECKSUM.encode(), parts[_PROPERTIES])}
    checksum = _checksum_of(piece for name in sorted(blank) for piece in (name.encode(), blank[name]))
    return parts | {_PROPERTIES: _CHECKSUM.sub(checksum, parts[_PROPERTIES])}


def short_hash(data: object, as_plain: Callable[[Any], object] | None = None) -> str:
    """Hash plain data, as a result records its rosters, scripts and scenario. `as_plain` converts anything else."""
    return sha256(json.dumps(data, sort_keys=True, default=as_plain).encode()).hexdigest()[:16]
