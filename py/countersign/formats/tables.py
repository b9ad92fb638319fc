"""A table: the header and the data rows of a sheet, without titles, blank rows, repeated headers and totals."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, islice, takewhile
from operator import itemgetter

from ..kernel.host import Host
from .columns import Column, distinct_names, fold, match_columns
from .delimited import read_delimited
from .file_kinds import is_workbook, too_large, unreadable
from .measures import is_unit
from .money import currencies_in, is_currency_sign
from .sheets import Progress, Sheet, unwatched
from .text import decode
from .uploads import LARGEST_UPLOAD, Upload
from .workbooks import read_workbook

HEADER_WITHIN = 30
NO_HEADER = 0

_FIGURE = re.compile(r"[^\w]{0,4}(?:[A-Z]{3} ?)?\d[\d\s.,'/:-]*[^\d]{0,8}")
_TOTAL_WORDS = r"(?:grand |sub[ -]?)?total[se]?|totaal|sum|summe|gesamt(?:summe)?|suma|razem|ukupno|итого|всего|合計"
_TOTAL = (
    rf"\W{{0,4}}+(?:(?:{_TOTAL_WORDS})(?: (?:weight|price|cost|value|items|stock|quantity|qty|amount))?"
    r"|sub-?total\b.{0,40}|\S++ sub-?total)(?: ?\(.{0,20}\))?\W{0,4}"
)
_BLANK_OR_TOTAL = re.compile(rf"\s*+(?:{_TOTAL})?", re.IGNORECASE)
_TOTAL_STEMS = ("tota", "sum", "gesamt", "razem", "ukupno", "итого", "всего", "合計")
"""Every label that `_TOTAL` matches has one of these in it."""
_ROWS_PER_GLANCE = 250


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
    units: list[str]
    """The row under the header, if it holds nothing but units and currencies."""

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

    def columns(self, places: Iterable[int]) -> dict[int, list[str]]:
        """Quicker than one by one, since a few rows at a time stay in the processor's cache."""
        found: dict[int, list[str]] = {place: [] for place in places}
        for start in range(0, len(self.rows), _ROWS_PER_GLANCE):
            rows = self.rows[start : start + _ROWS_PER_GLANCE]
            for place, column in found.items():
                column += [row[place] for row in rows]
        return found


async def read_sheets(
    upload: Upload, host: Host, progress: Progress = unwatched, encoding: str | None = None
) -> list[Sheet]:
    """The sheets that hold anything; there is at least one."""
    if len(upload.data) > LARGEST_UPLOAD:
        raise too_large(f"This file is over {LARGEST_UPLOAD // 10**6} MB. Split it, or export fewer columns.")
    if is_workbook(upload.data):
        sheets = await read_workbook(upload.data, host, progress)
    else:
        decoded = await decode(upload, host, encoding)
        read = await read_delimited(decoded.text, progress)
        sheets = [replace(sheet, encoding=decoded.encoding, bom=decoded.bom) for sheet in read]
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
    """The row that names most of the columns; failing that, the fullest row of words above the figures."""
    rows = opening_rows(sheet)
    named = {number: len(match_columns(row, columns)) for number, row in rows.items()}
    figures = {number: _figures(row) for number, row in rows.items()}
    widths = {number: len(_filled(row)) for number, row in rows.items()}
    if headers := [number for number in rows if named[number] > max(1, figures[number])]:
        return max(headers, key=named.__getitem__)
    usual = sorted(widths.values())[len(widths) * 3 // 4]
    full = [number for number in rows if widths[number] >= usual * 0.7]
    above_figures = takewhile(lambda number: number not in full or not figures[number], rows)
    wordy = [number for number in above_figures if not figures[number] and widths[number] > usual / 2]
    if usual == 1:  # a plain list, whose first line is an item unless it names a column
        wordy = [number for number in wordy[:3] if named[number]]
    return max(wordy, key=lambda number: (named[number], widths[number]), default=NO_HEADER)


def _is_unit(text: str) -> bool:
    return is_unit(sign := text.strip("()[] ")) or is_currency_sign(sign)


def _is_total(row: Sequence[str]) -> bool:
    label, *others = _filled(row)
    return bool(_BLANK_OR_TOTAL.fullmatch(label)) and all(_figures([cell]) or _is_unit(cell) for cell in others)


def _is_units_row(row: Sequence[str]) -> bool:
    if len(row) < 2 or row[0].strip():
        return False
    signs = [sign for cell in row if (sign := cell.strip("()[] -–"))]
    return bool(signs) and all(is_unit(sign) or (is_currency_sign(sign) and currencies_in(sign)) for sign in signs)


def _suspects(rows: Sequence[list[str]], first_heading: str) -> Iterator[int]:
    """The rows whose first text may show a blank, a total or the header again. Others are passed in bulk."""
    for start in range(0, len(rows), _ROWS_PER_GLANCE):
        firsts = [(row and row[0]) or next(filter(None, row), "") for row in rows[start : start + _ROWS_PER_GLANCE]]
        together = " ".join(firsts).casefold()
        if first_heading in firsts or not all(map(str.strip, firsts)) or any(s in together for s in _TOTAL_STEMS):
            yield from (
                at
                for at, first in enumerate(firsts, start)
                if first == first_heading or _BLANK_OR_TOTAL.fullmatch(first)
            )


def table_of(sheet: Sheet, header_row: int, *, keep_totals: bool = False) -> Table:
    header = sheet.rows[header_row - 1] if header_row else []
    rows = sheet.rows[header_row:]
    units = rows.pop(0) if header_row and rows and _is_units_row(rows[0]) else []
    numbers = range(len(sheet.rows) - len(rows) + 1, len(sheet.rows) + 1)
    lengths = set(map(len, rows))
    if not header_row or sheet.kind == "xlsx":
        header = header + [""] * (max(lengths, default=0) - len(header))
    width, headings = len(header), _filled(header)

    wanted = [True] * len(rows)
    totals = []
    for at in _suspects(rows, next(filter(None, header), "")):
        if _filled(rows[at]) in ([], headings):
            wanted[at] = False
        elif _is_total(rows[at]):
            totals.append(numbers[at])
            wanted[at] = keep_totals
    row_numbers = list(numbers)
    if False in wanted:
        rows, row_numbers = list(compress(rows, wanted)), list(compress(numbers, wanted))

    overlong = []
    if lengths - {width, 0}:
        overlong = [n for n, row in zip(row_numbers, rows, strict=True) if len(row) > width and _filled(row[width:])]
        rows = [row if len(row) >= width else row + [""] * (width - len(row)) for row in rows]
    return Table(sheet, header_row, header, rows, row_numbers, totals, overlong, units)
