"""A table: the header and the data rows of a sheet, without titles, blank rows, repeated headers and totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import itemgetter

from ..kernel.host import Host
from .columns import Column, distinct_names, fold, match_columns
from .delimited import read_delimited
from .file_kinds import is_workbook, too_large, unreadable
from .sheets import Progress, Sheet, unwatched
from .text import read_text
from .uploads import LARGEST_UPLOAD, Upload
from .workbooks import read_workbook

HEADER_WITHIN = 30
NO_HEADER = 0

_FIGURE = re.compile(r"[^\w]{0,4}(?:[A-Z]{3} ?)?\d[\d\s.,'/:-]*[^\d]{0,8}")
_TOTAL_WORDS = r"(?:grand |sub[ -]?)?total[se]?|totaal|sum|summe|gesamt(?:summe)?|suma|razem|ukupno|итого|всего|合計"
_TOTAL = re.compile(
    rf"\W*(?:{_TOTAL_WORDS})(?: (?:weight|price|cost|value|items|stock|quantity|qty|amount))?(?: ?\(.*\))?\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Table:
    sheet: Sheet
    header_row: int
    """As a spreadsheet numbers it, or `NO_HEADER`."""
    header: list[str]
    """As exported. Without a header row, every heading is empty."""
    rows: list[list[str]]
    """As exported, with short rows padded to the header's length."""
    row_numbers: list[int]
    totals: list[int]
    """The numbers of the rows that look like totals."""
    overlong: list[int]
    """The numbers of the rows that have text beyond the header's end, as an unquoted separator causes."""

    @cached_property
    def names(self) -> list[str]:
        return distinct_names(self.header)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {fold(heading): place for place, heading in reversed(list(enumerate(self.header)))}

    def place(self, heading: str) -> int | None:
        """Where a heading is, ignoring case, spacing, punctuation and accents."""
        return self._places.get(fold(heading))

    def has(self, *headings: str) -> bool:
        return all(fold(heading) in self._places for heading in headings)

    def column(self, place: int) -> list[str]:
        return list(map(itemgetter(place), self.rows))


async def read_sheets(upload: Upload, host: Host, progress: Progress = unwatched) -> list[Sheet]:
    """The sheets that hold anything; there is at least one."""
    if len(upload.data) > LARGEST_UPLOAD:
        raise too_large(f"This file is over {LARGEST_UPLOAD // 10**6} MB. Split it, or export fewer columns.")
    if is_workbook(upload.data):
        sheets = await read_workbook(upload.data, host, progress)
    else:
        sheets = [await read_delimited(await read_text(upload, host), progress)]
    if filled := [sheet for sheet in sheets if any(map(_filled, sheet.rows))]:
        return filled
    raise unreadable("There is nothing in it. Choose a file that has rows, or paste them.")


def _filled(row: Sequence[str]) -> list[str]:
    return [text for cell in row if (text := cell.strip())]


def _figures(row: Sequence[str]) -> int:
    return sum(bool(_FIGURE.fullmatch(cell)) for cell in _filled(row) if len(cell) < 40)


def opening_rows(sheet: Sheet) -> dict[int, list[str]]:
    """The rows that could be the header, by number."""
    return dict(islice(((number, row) for number, row in enumerate(sheet.rows, 1) if _filled(row)), HEADER_WITHIN))


def find_header(sheet: Sheet, columns: Sequence[Column] = ()) -> int:
    """The row that names most of the columns; failing that, the first full row, unless it holds figures."""
    rows = opening_rows(sheet)
    widths = sorted(len(_filled(row)) for row in rows.values())
    full = [number for number, row in rows.items() if len(_filled(row)) > widths[len(widths) * 3 // 4] / 2]
    named = {number: len(match_columns(row, columns)) for number, row in rows.items()}
    best = max(rows, key=lambda number: named[number] if named[number] > _figures(rows[number]) else 0)
    if named[best] > max(1, _figures(rows[best])):
        return best
    if (
        best in full
        and named[best]
        and not _figures(rows[best])
        and not any(_figures(rows[n]) for n in full if n < best)
    ):
        return best
    return NO_HEADER if _figures(rows[full[0]]) else full[0]


def table_of(sheet: Sheet, header_row: int, *, keep_totals: bool = False) -> Table:
    below = sheet.rows[header_row:]
    header = sheet.rows[header_row - 1] if header_row else []
    if not header_row or sheet.kind == "xlsx":
        header = header + [""] * (max(map(len, below), default=0) - len(header))
    width, headings = len(header), _filled(header)
    first_heading = headings[0] if headings else ""
    rows, row_numbers, totals, overlong = [], [], [], []
    for number, row in enumerate(below, header_row + 1):
        first = (row[0].strip() if row else "") or next(iter(_filled(row)), "")
        if not first or (first == first_heading and _filled(row) == headings):
            continue
        if _TOTAL.fullmatch(first) and _figures(row) == len(_filled(row)) - 1 > 0:
            totals.append(number)
            if not keep_totals:
                continue
        if len(row) != width:
            if _filled(row[width:]):
                overlong.append(number)
            row = row + [""] * (width - len(row))
        rows.append(row)
        row_numbers.append(number)
    return Table(sheet, header_row, header, rows, row_numbers, totals, overlong)
