"""An .xlsx workbook as sheets of text."""

import io
import re
import warnings
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from ..kernel.errors import Refusal
from ..kernel.host import Host
from .file_kinds import too_large, unreadable
from .sheets import Progress, Sheet, StoredNumber, check_size, unwatched

LARGEST_UNPACKED = 200_000_000
MOST_SHEETS = 100
_CELLS_PER_SLICE = 10_000
_ZERO_PADDED = re.compile("00+")


async def read_workbook(data: bytes, host: Host, progress: Progress = unwatched) -> list[Sheet]:
    """The visible sheets. A formula gives the result that was saved with it."""
    await host.load("openpyxl")
    import zipfile

    from openpyxl import load_workbook

    try:
        # zipfile never unpacks more than a part declares, so the declared sizes can be trusted.
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > LARGEST_UNPACKED:
            raise too_large(f"This workbook unpacks to over {LARGEST_UNPACKED // 10**6} MB. Save the sheet as CSV.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        if len(book.worksheets) > MOST_SHEETS:
            raise too_large(f"This workbook has more than {MOST_SHEETS} sheets. Save the one you need as CSV.")
        return [await _sheet(sheet, progress) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Refusal:
        raise
    except Exception as error:  # openpyxl reports damage with whatever its parsers happen to raise
        raise unreadable(
            "This workbook is damaged or incomplete. Open it and save it again, or save as CSV."
        ) from error


async def _sheet(source: Any, progress: Progress) -> Sheet:
    source.reset_dimensions()  # some programs declare a wrong size, which would cut rows off
    rows: list[list[str]] = []
    width = unreported = 0
    for number, cells in enumerate(source.iter_rows(), 1):
        row = [_text(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            width = max(width, len(row))
            check_size(number, width)
            rows += [[] for _ in range(number - 1 - len(rows))]
            rows.append(row)
        unreported += len(cells) + 1
        if unreported > _CELLS_PER_SLICE:
            unreported = 0
            await progress(f"Read {number:,} rows…")
    return Sheet(rows, "xlsx", source.title)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int):
        return str(value).zfill(len(cell.number_format) if _ZERO_PADDED.fullmatch(cell.number_format) else 0)
    if isinstance(value, float):
        # Spreadsheets show 15 digits; the rest is binary noise.
        return StoredNumber(f"{Decimal(f'{value:.15g}'):f}")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)
