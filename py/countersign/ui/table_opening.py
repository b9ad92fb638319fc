"""From an upload to one table: which sheet, which header row, and what to do with odd rows."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from ..formats.cells import quoted
from ..formats.columns import Column, match_columns
from ..formats.grids import Grid
from ..formats.origins import meant_for_another
from ..formats.sheets import Sheet
from ..formats.tables import NO_HEADER, Table, find_header, opening_rows, read_sheets, table_of
from ..formats.text import UnknownEncoding
from . import encoding_choice
from .importing import ImportRequest, Problem
from .table_questions import Interview

_GROUP = "Table"
_MANY_ROWS = 10_000
_LONGEST_ROW_SHOWN = 60


async def open_table(request: ImportRequest[Any], columns: Sequence[Column], interview: Interview) -> Table:
    """Each step is kept in the request's scratch, so an answer redoes only what follows from it."""
    kept: dict[object, Any] = request.scratch.setdefault("table", {})
    encoding = encoding_choice.chosen(request.answers)
    if ("sheets", encoding) not in kept:
        try:
            read = await read_sheets(request.upload, request.door.host, request.progress, encoding)
        except UnknownEncoding:
            interview.questions["encoding"] = encoding_choice.question("", _GROUP)
            interview.problems.append(encoding_choice.UNCLEAR)
            return table_of(Sheet(Grid(), "csv"), NO_HEADER)
        kept.clear()
        kept["sheets", encoding] = {sheet: find_header(sheet, columns) for sheet in read}
    headers: dict[Sheet, int] = kept["sheets", encoding]
    sheet = _choose_sheet(headers, columns, interview)
    asked, notes = encoding_choice.doubts(request.answers, sheet.encoding, chain.from_iterable(sheet.rows), _GROUP)
    interview.questions |= {question.key: question for question in asked}
    interview.problems += notes
    header_row = _choose_header(sheet, headers[sheet], interview)
    keep_totals = request.answers.get("totals") == "keep"
    if (sheet, header_row, keep_totals) not in kept:
        kept[sheet, header_row, keep_totals] = table_of(sheet, header_row, keep_totals=keep_totals)
    table: Table = kept[sheet, header_row, keep_totals]
    if table.size > _MANY_ROWS:
        await request.progress(f"Checking {table.size:,} rows…")
    _report_origin(table, request.door.record.rules.kind, interview)
    _report_odd_rows(table, interview)
    return table


def _choose_sheet(headers: Mapping[Sheet, int], columns: Sequence[Column], interview: Interview) -> Sheet:
    def fit(sheet: Sheet) -> int:
        return len(match_columns(sheet.rows[headers[sheet] - 1], columns)) if headers[sheet] else 0

    if len(headers) == 1:
        return next(iter(headers))
    options = [(sheet.name, sheet.name) for sheet in headers]
    name = interview.ask("sheet", "Sheet", options, max(headers, key=fit).name, group=_GROUP, remember=False)
    interview.problems.append(Problem(f"Of {len(headers)} sheets, only {quoted(name)} is imported.", blocks=False))
    return next(sheet for sheet in headers if sheet.name == name)


def _choose_header(sheet: Sheet, found: int, interview: Interview) -> int:
    options = [(str(NO_HEADER), "No header row")] + [
        (str(number), f"Row {number}: {', '.join(filter(None, row))[:_LONGEST_ROW_SHOWN]}")
        for number, row in opening_rows(sheet).items()
    ]
    return int(interview.ask("header", "Header row", options, str(found), group=_GROUP, remember=False))


def _report_origin(table: Table, record_kind: str, interview: Interview) -> None:
    if origin := meant_for_another(table, record_kind):
        options = [("here", "Import it here all the same")]
        if not interview.ask("origin", f"A file for {origin.workspace}", options, group=_GROUP, remember=False):
            interview.problems.append(Problem(f"This is {origin.what}. Import it in {origin.workspace}."))


def _report_odd_rows(table: Table, interview: Interview) -> None:
    problems = interview.problems
    if table.units:
        problems.append(Problem("This row is read as the columns' units.", table.header_row + 1, blocks=False))
    if table.totals:
        options = [("skip", "Leave them out"), ("keep", "Import them")]
        if (
            interview.ask("totals", "Rows that look like totals", options, "skip", group=_GROUP, remember=False)
            == "skip"
        ):
            problems += [Problem("This looks like a total, so it is left out.", row, False) for row in table.totals]
    if table.overlong:
        options = [("ignore", "Ignore the extra cells")]
        if not interview.ask("overlong", "Rows longer than the header", options, group=_GROUP, remember=False):
            message = "This row has more cells than the header, so its values may be in the wrong columns."
            if table.sheet.kind == "csv":
                message += f" Put quotes around any value that contains “{table.sheet.separator}”."
            problems += [Problem(message, row) for row in table.overlong]
    if not table.size:
        problems.append(Problem("There are no rows below the header."))
