"""An .xlsx workbook as sheets of text."""

import io
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import IO, Any

from ..kernel.errors import Refusal
from ..kernel.host import Host
from .file_kinds import too_large, unreadable
from .grids import Grid
from .sheets import Sheet, StoredNumber, check_cells, check_size
from .uploads import Progress, unwatched

LARGEST_UNPACKED = 150_000_000
MOST_EXPANSION = 100
"""Cells are numbered, so even a sheet of one repeated value shrinks far less."""

DEEPEST_ELEMENT = 100

_BYTES_PER_SLICE = 1_000_000
_ALWAYS_UNPACKED = 1_000_000
_LAST_ROW_OF_A_SHEET = 1_048_576
_CELLS_PER_SLICE = 10_000
_ZERO_PADDED = re.compile("00+")
_FORMAT_TEXT = re.compile(r'\[\$([^-\]]*)[^\]]*\]|"([^"]*)"|\[[^\]]*\]|[_*].|\\(.)|([$€£¥₹₩])')


async def read_workbook(data: bytes, host: Host, progress: Progress = unwatched) -> list[Sheet]:
    """The visible sheets. A formula gives the result that was saved with it."""
    await host.load("openpyxl")
    import zipfile

    from openpyxl import load_workbook

    try:
        # zipfile never unpacks more than a part declares, so the declared sizes can be trusted.
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_unpacked(sum(part.file_size for part in archive.infolist()), len(data))
        for part in archive.infolist():
            await _check_depth(archive.open(part), progress)
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        check_size(0, 0, sheets=len(book.worksheets))
        tally = _Tally(progress)
        return [await _sheet(sheet, tally) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Refusal:
        raise
    except Exception as error:  # openpyxl reports damage with whatever its parsers happen to raise
        raise unreadable(
            "This workbook is damaged or incomplete. Open it and save it again, or save as CSV."
        ) from error


def _check_unpacked(unpacked: int, packed: int) -> None:
    if unpacked > LARGEST_UNPACKED:
        raise too_large(f"This workbook unpacks to over {LARGEST_UNPACKED // 10**6} MB. Save the sheet as CSV.")
    if unpacked > max(MOST_EXPANSION * packed, _ALWAYS_UNPACKED):
        raise too_large(f"This workbook unpacks to over {MOST_EXPANSION} times its size. Save the sheet as CSV.")


async def _check_depth(part: IO[bytes], progress: Progress) -> None:
    """Freeing a deep tree of XML would overflow the browser's stack, and so end the interpreter."""
    from xml.parsers import expat

    opened: list[str] = []
    parser = expat.ParserCreate()

    def enter(name: str, _: object) -> None:
        opened.append(name)
        if len(opened) > DEEPEST_ELEMENT:
            raise too_large(f"This workbook is nested over {DEEPEST_ELEMENT} deep. Save the sheet as CSV.")

    parser.StartElementHandler, parser.EndElementHandler = enter, lambda _: opened.pop()
    parser.ordered_attributes = True  # which is quicker
    with suppress(expat.ExpatError):  # a picture, or damage that openpyxl will meet too
        while chunk := part.read(_BYTES_PER_SLICE):
            parser.Parse(chunk)
            if len(chunk) == _BYTES_PER_SLICE:
                await progress("Checking the workbook…")


@dataclass
class _Tally:
    """Counts cells over the whole workbook, the empty ones too, since they cost as much to read."""

    progress: Progress
    cells: int = 0

    async def add(self, cells: int, row_number: int) -> None:
        before, self.cells = self.cells, self.cells + cells
        check_cells(self.cells)
        if before // _CELLS_PER_SLICE != self.cells // _CELLS_PER_SLICE:
            await self.progress(f"Read {row_number:,} rows…")


async def _sheet(source: Any, tally: _Tally) -> Sheet:
    source.reset_dimensions()  # some programs declare a wrong size, which would cut rows off
    rows: list[list[str]] = []
    width = 0
    for number, cells in enumerate(source.iter_rows(), 1):
        row = [_text(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row or number > _LAST_ROW_OF_A_SHEET:
            width = max(width, len(row))
            check_size(number, width)
            rows += [[] for _ in range(number - 1 - len(rows))]
            rows.append(row)
        await tally.add(len(cells) or 1, number)
    return Sheet(Grid(rows), "xlsx", source.title)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def _number(value: int | float, number_format: str) -> str:
    # Spreadsheets show 15 digits of a float; the rest is binary noise.
    text = str(value) if isinstance(value, int) else f"{Decimal(f'{value:.15g}'):f}"
    if number_format == "General":
        return StoredNumber(text)
    number = StoredNumber(text.zfill(len(number_format)) if _ZERO_PADDED.fullmatch(number_format) else text)
    number.unit = _unit_shown(number_format)
    return number


@lru_cache(maxsize=256)
def _unit_shown(number_format: str) -> str:
    """The `€` of `#,##0.00 [$€-407]`, or the `kg` of `0.0 "kg"`."""
    return "".join(map("".join, _FORMAT_TEXT.findall(number_format.partition(";")[0]))).strip()
