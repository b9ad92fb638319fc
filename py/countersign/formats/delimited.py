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
from .sheets import MOST_CELLS, Progress, Sheet, check_cells, check_size, unwatched

LONGEST_CELL = 1_000_000
_ROWS_PER_SLICE = 10_000
_SAMPLE_CHARACTERS = 50_000
_SAMPLE_LINES = 200
_NO_SEPARATOR = "\x1f"
_NOT_LINE_ENDS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"
"""`str.splitlines` would end a line at these too."""

_BEFORE_THE_TABLE = re.compile(r'(?:\s{0,20}\ufeff)*(?:"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n))?', re.IGNORECASE)
_LINE_END = re.compile(r"\r\n?|\n")
_QUOTED_CELL = re.compile(r'(?<![^,;\t|\r\n ])"[^"]*(?:""[^"]*)*"')
_COMMA_IN_A_VALUE = re.compile(r"(?<=\d),(?=\d)|, ")
_FENCED = re.compile(r"```\w*\r?\n(.*\n)```\s*", re.DOTALL)
_MARKUP = re.compile(r'\s*(?:<(?:\?xml|!doctype|html|table|meta)|\[?\s*\{\s*")', re.IGNORECASE)
_CARD_OR_MAIL = re.compile(
    r"\s*BEGIN:VCARD|(?:From|Received|Return-Path|Delivered-To|MIME-Version): (?:.*\n){0,40}?(?:From|To): .*@",
    re.IGNORECASE,
)


async def read_delimited(text: str, progress: Progress = unwatched) -> list[Sheet]:
    before = _BEFORE_THE_TABLE.match(text)
    assert before is not None
    text = text[before.end() :]
    # A spreadsheet with a formatted column can export a million empty rows after the last real one.
    if last := _LINE_END.search(text, len(text.rstrip(",;\t\r\n "))):
        text = text[: last.end()]
    if fenced := _FENCED.fullmatch(text):  # as a chat shows it
        text = fenced[1]
    if _MARKUP.match(text[:200]):
        raise unreadable("This is HTML, XML or JSON, not a table. Open it in a spreadsheet and save it as CSV.")
    if _CARD_OR_MAIL.match(text[:2000]):
        raise unreadable("This is a contact card or an email, not a table. Passport imports those.")
    sample = _QUOTED_CELL.sub("x", text[:_SAMPLE_CHARACTERS])
    if RULE.search(sample) and (tables := read_markdown(text)):
        return tables
    lines = [line for line in _LINE_END.split(sample) if line.strip()][:_SAMPLE_LINES]
    separator = before[1] or _separator(lines)
    padded = separator in (",", ";") and all(x.count(separator) == x.count(separator + " ") for x in lines)
    if len(text) > 2 * MOST_CELLS:  # before one endless row can fill the memory
        check_cells(text.count(separator or "\n") // 2)
    rows: list[list[str]] = []
    width = reported = 0
    for some in slices(text, separator or _NO_SEPARATOR, padded):
        rows += some
        width = max(width, max(map(len, some), default=0))
        check_size(len(rows), width)
        if len(rows) >= reported + _ROWS_PER_SLICE:
            reported = len(rows)
            await progress(f"Read {len(rows):,} rows…")
    ending = _LINE_END.search(sample)
    line_ending = ending[0] if ending else "\r\n"
    source = text if separator else ""  # a plain list's commas separate nothing
    return [Sheet(rows, "csv", separator=separator or ",", line_ending=line_ending, text=source, padded=padded)]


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


def _lines(text: str) -> list[str]:
    # `StringIO` copies the text at four bytes a character, and a page never gives memory back.
    if any(mark in text for mark in _NOT_LINE_ENDS):
        return io.StringIO(text, newline="").readlines()
    return text.splitlines(keepends=True)


def slices(text: str, separator: str, padded: bool) -> Iterator[list[list[str]]]:
    csv.field_size_limit(LONGEST_CELL)
    lines = _lines(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    count = 0
    while reader.line_num < len(lines):
        start = reader.line_num
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, _ROWS_PER_SLICE))
        except csv.Error as error:
            # A cell typed as `"Big" bag` is not valid CSV, but it is clear as long as its quotes close on the line.
            taken = len(rows) + sum(len(_LINE_END.findall(cell)) for row in rows for cell in row)
            rest = lines[start + taken : reader.line_num]
            if len(rest) > 1 or "expected after" not in str(error):
                raise _broken(count + len(rows) + 1, error) from None
            lenient = list(csv.reader([*rest, ""], delimiter=separator, skipinitialspace=padded))
            if len(lenient) == 1:
                raise _broken(count + len(rows) + 1, error) from None
            rows.append(lenient[0])
        count += len(rows)
        yield rows


def _broken(row: int, error: csv.Error) -> Refusal:
    if "field limit" in str(error):
        return too_large(f"Row {row} has a quote that is never closed, or a cell of over {LONGEST_CELL:,} characters.")
    return unreadable(f'Row {row} opens a quote (") that is not closed at the end of its cell. Close or delete it.')
