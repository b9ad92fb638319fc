"""Text as sheets: CSV with any usual separator, cells pasted from a spreadsheet, or a Markdown table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ..kernel.errors import Refusal
from .file_kinds import too_large, unreadable
from .markdown_tables import RULE, read_markdown
from .sheets import Progress, Sheet, check_cells, check_size, unwatched

LONGEST_CELL = 1_000_000
_ROWS_PER_SLICE = 10_000
_SAMPLE_CHARACTERS = 50_000
_SAMPLE_LINES = 200

_BEFORE_THE_TABLE = re.compile(r'(?:\s{0,20}\ufeff)*(?:"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n))?', re.IGNORECASE)
_LINE_END = re.compile(r"\r\n?|\n")
_QUOTED_CELL = re.compile(r'(?<![^,;\t|\r\n ])"[^"]*(?:""[^"]*)*"')
_COMMA_IN_A_VALUE = re.compile(r"(?<=\d),(?=\d)|, ")
_FENCED = re.compile(r"```\w*\r?\n(.*\n)```\s*", re.DOTALL)
_MARKUP = re.compile(r'\s*(?:<(?:\?xml|!doctype|html|table|meta)|\[?\s*\{\s*")', re.IGNORECASE)


async def read_delimited(text: str, progress: Progress = unwatched) -> list[Sheet]:
    before = _BEFORE_THE_TABLE.match(text)
    assert before is not None
    text = text[before.end() :]
    if fenced := _FENCED.fullmatch(text):  # as a chat shows it
        text = fenced[1]
    if _MARKUP.match(text[:200]):
        raise unreadable("This is HTML, XML or JSON, not a table. Open it in a spreadsheet and save it as CSV.")
    sample = _QUOTED_CELL.sub("x", text[:_SAMPLE_CHARACTERS])
    if RULE.search(sample) and (tables := read_markdown(text)):
        return tables
    lines = [line for line in _LINE_END.split(sample) if line.strip()][:_SAMPLE_LINES]
    separator = before[1] or _separator(lines)
    padded = separator in (",", ";") and all(x.count(separator) == x.count(separator + " ") for x in lines)
    check_cells(text.count(separator or "\n") // 2)  # before one endless row can fill the memory
    records = _records(text, separator, padded)
    rows: list[list[str]] = []
    width = 0
    while some := list(islice(records, _ROWS_PER_SLICE)):
        rows += some
        width = max(width, *map(len, some))
        check_size(len(rows), width)
        if len(some) == _ROWS_PER_SLICE:
            await progress(f"Read {len(rows):,} rows…")
    ending = _LINE_END.search(sample)
    return [Sheet(rows, "csv", separator=separator or ",", line_ending=ending[0] if ending else "\r\n")]


def _separator(lines: list[str]) -> str | None:
    """The one that divides most lines, and most evenly. None for a plain list."""

    def evenness(separator: str, lines: list[str]) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return counts.total() + max(counts.values(), default=0)

    scores = {separator: evenness(separator, lines) for separator in "\t;|"}
    rival = max(scores, key=scores.__getitem__)
    # Decimal commas and commas in prose do not count against a rival that divides most lines.
    if scores[rival] >= max(1, len(lines)) and scores[rival] >= evenness(
        ",", [_COMMA_IN_A_VALUE.sub("", x) for x in lines]
    ):
        return rival
    scores[","] = evenness(",", lines)
    best = max(scores, key=scores.__getitem__)
    in_prose = best == "," and not any(re.search(",(?! )", line) for line in lines)
    return best if scores[best] >= (len(lines) if in_prose else 1) and scores[best] else None


def _records(text: str, separator: str | None, padded: bool) -> Iterator[list[str]]:
    csv.field_size_limit(LONGEST_CELL)
    delimiter = separator or "\x1f"
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=True)
    row = start = 0
    while True:
        try:
            for cells in reader:
                row += 1
                start = reader.line_num
                yield cells
            return
        except csv.Error as error:
            row += 1
            if reader.line_num > start + 1 or "expected after" not in str(error):
                raise _broken(row, error) from None
            start = reader.line_num
            end = lines.tell()
            # A cell typed as `"Big" bag` is not valid CSV, but it is clear as long as its quotes close on the line.
            begin = end - 2
            while begin > 0 and text[begin - 1] not in "\r\n":
                begin -= 1
            lenient = list(csv.reader([text[begin:end], ""], delimiter=delimiter, skipinitialspace=padded))
            if len(lenient) == 1:
                raise _broken(row, error) from None
            yield lenient[0]


def _broken(row: int, error: csv.Error) -> Refusal:
    if "field limit" in str(error):
        return too_large(f"Row {row} has a quote that is never closed, or a cell of over {LONGEST_CELL:,} characters.")
    return unreadable(f'Row {row} opens a quote (") that is not closed at the end of its cell. Close or delete it.')
