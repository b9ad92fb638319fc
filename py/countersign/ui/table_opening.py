"""From an upload to one table: which sheet, which header row, and what to do with odd rows."""

from collections.abc import Sequence
from typing import Any

from ..formats.columns import Column, match_columns
from ..formats.sheets import Sheet
from ..formats.tables import NO_HEADER, Table, find_header, opening_rows, read_sheets, table_of
from .importing import ImportRequest, Problem
from .table_questions import Interview

_GROUP = "Table"
_LONGEST_ROW_SHOWN = 60


async def open_table(request: ImportRequest[Any], columns: Sequence[Column], interview: Interview) -> Table:
    scratch = request.scratch
    if "sheets" not in scratch:
        scratch["sheets"] = await read_sheets(request.upload, request.door.host, request.progress)
    sheet = _choose_sheet(scratch["sheets"], columns, interview)
    header_row = _choose_header(sheet, columns, interview)
    keep_totals = request.answers.get("totals") == "keep"
    choice = sheet, header_row, keep_totals
    if scratch.get("choice") != choice:
        scratch["choice"], scratch["table"] = choice, table_of(sheet, header_row, keep_totals=keep_totals)
    table: Table = scratch["table"]
    _report_odd_rows(table, interview)
    return table


def _choose_sheet(sheets: Sequence[Sheet], columns: Sequence[Column], interview: Interview) -> Sheet:
    def fit(sheet: Sheet) -> int:
        header_row = find_header(sheet, columns)
        return len(match_columns(sheet.rows[header_row - 1], columns)) if header_row else 0

    if len(sheets) == 1:
        return sheets[0]
    options = [(sheet.name, sheet.name) for sheet in sheets]
    name = interview.ask("sheet", "Sheet", options, max(sheets, key=fit).name, group=_GROUP, remember=False)
    return next(sheet for sheet in sheets if sheet.name == name)


def _choose_header(sheet: Sheet, columns: Sequence[Column], interview: Interview) -> int:
    options = [(str(NO_HEADER), "No header row")] + [
        (str(number), f"Row {number}: {', '.join(filter(None, row))[:_LONGEST_ROW_SHOWN]}")
        for number, row in opening_rows(sheet).items()
    ]
    found = str(find_header(sheet, columns))
    return int(interview.ask("header", "Header row", options, found, group=_GROUP, remember=False))


def _report_odd_rows(table: Table, interview: Interview) -> None:
    problems = interview.problems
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
            message = (
                "This row has more cells than the header, so its values may be in the wrong columns. "
                f"Put quotes around any value that contains “{table.sheet.separator}”."
            )
            problems += [Problem(message, row) for row in table.overlong]
    if not table.rows:
        problems.append(Problem("There are no rows below the header."))
