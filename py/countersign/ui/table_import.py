"""The table importer that every workspace uses. Declare the columns, read them, and hand back the preview:

    COLUMNS = [
        Column("name", "Name", ["item", "product"], required=True),
        Column("quantity", "Quantity", ["qty"]),
        Column("weight", "Weight"),
        Column("unit", "Unit"),
    ]

    async def preview(request):
        reading = await TableImport.open(request, COLUMNS, positional=["name", None, None, "quantity"])
        if reading.table.has("Handle", "Variant Grams"):  # a known layout
            reading.match(known={"name": "Title", "weight": "Variant Grams"})
        rows = zip(
            reading.texts("name"),
            reading.integers("quantity", least=0),
            reading.grams("weight", unit_column="unit"),
            strict=True,
        )
        items = [Item(name=name, quantity=quantity, grams=grams) for name, quantity, grams in rows if name]
        return reading.preview(count(len(items), "item"), ImportItems(items=items), body=draw(items))

Each reader gives one value per row of `reading.table.rows`, and takes a column's key or its place in the header.
A blank cell, a bad cell and a column that is not there all give None ("" from `texts`). A bad cell, an empty text in a
required column and an open question each add a problem, which withholds the confirm button.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cache, partial
from itertools import compress
from typing import Any, TypeVar, cast

from htpy import Node

from ..formats.cells import Ambiguous, BadCell, quoted, unguard
from ..formats.columns import Column, match_columns, split_heading
from ..formats.dates import Order, date_order, parse_date
from ..formats.flags import parse_flag
from ..formats.measures import VOLUME, WEIGHT, Measure, UnknownUnit
from ..formats.money import CURRENCIES, Money, UnknownCurrency, currencies_of, parse_amount, parse_money
from ..formats.numbers import Mark, decimal_mark, parse_integer, parse_number
from ..formats.tables import Table
from ..kernel.record import Intent
from .importing import ImportRequest, Preview, Problem, Question
from .table_opening import open_table
from .table_questions import Interview

T = TypeVar("T")
N = TypeVar("N", int, Decimal)
Key = str | int

NOT_IN_FILE = "(none)"
MOST_PROBLEMS_PER_COLUMN = 200


class TableImport:
    def __init__(self, table: Table, columns: Sequence[Column], interview: Interview) -> None:
        self.table = table
        self.columns = {column.key: column for column in columns}
        self.places: dict[str, int] = {}
        """Where each column that the file has is, by key."""
        self._interview = interview

    @classmethod
    async def open(
        cls, request: ImportRequest[Any], columns: Sequence[Column], *, positional: Sequence[str | None] = ()
    ) -> "TableImport":
        """Finds the table and matches its columns. `positional` gives the keys of a file with no header, in order."""
        interview = Interview(request.answers)
        table = await open_table(request, columns, interview)
        await interview.recall(request.door.host.store, request.door.record.rules.kind, table)
        reading = cls(table, columns, interview)
        by_position = {key: place for place, key in enumerate(positional[: len(table.header)]) if key}
        reading.match(known=None if table.header_row else by_position)
        return reading

    def match(
        self,
        columns: Sequence[Column] | None = None,
        *,
        known: Mapping[str, Key | None] | None = None,
        ask: bool = True,
    ) -> None:
        """Matches afresh, once the header has shown a known layout.

        `known` gives keys their heading or place, or None if the layout lacks them; the rest match by name.
        The person can change each, unless `ask` is false.
        """
        if columns is not None:
            self.columns = {column.key: column for column in columns}
        table, interview = self.table, self._interview
        fixed = {key: table.place(at) if isinstance(at, str) else at for key, at in (known or {}).items()}
        free = ["" if place in fixed.values() else heading for place, heading in enumerate(table.header)]
        found = match_columns(free, [column for key, column in self.columns.items() if key not in fixed]) | fixed
        interview.questions = {key: asked for key, asked in interview.questions.items() if asked.group != "Columns"}
        self.places = {}
        for key, column in self.columns.items():
            place = found.get(key)
            if ask:
                options = [(NOT_IN_FILE, "Not in this file")] * (not column.required) + [(n, n) for n in table.names]
                reading = table.names[place] if place is not None else "" if column.required else NOT_IN_FILE
                name = interview.ask(f"column:{key}", column.label, options, reading, group="Columns")
                place = table.names.index(name) if name in table.names else None
            if place is not None:
                self.places[key] = place

    def keep(self, wanted: Sequence[object]) -> None:
        """Drops each row whose value in `wanted` is false, such as a till's image-only rows. Call it before reading."""
        rows, numbers = compress(self.table.rows, wanted), compress(self.table.row_numbers, wanted)
        self.table = replace(self.table, rows=list(rows), row_numbers=list(numbers))

    @property
    def missing(self) -> list[Column]:
        """The required columns that have yet to be chosen."""
        return [column for key, column in self.columns.items() if column.required and key not in self.places]

    def heading(self, key: Key) -> str:
        place = self._place(key)
        return "" if place is None else self.table.names[place]

    def heading_unit(self, key: Key) -> str:
        """The `g` of "Weight (g)", or the `RSD` of "Cena (RSD)"."""
        return split_heading(self.heading(key))[1]

    def cells(self, key: Key) -> list[str]:
        """Exactly as exported."""
        place = self._place(key)
        return [""] * len(self.table.rows) if place is None else self.table.column(place)

    def texts(self, key: Key, *, longest: int | None = None, may_be_empty: bool = False) -> list[str]:
        """Trimmed, and without the apostrophe that guards a formula in our own exports."""
        texts = list(map(str.strip, self.cells(key)))
        if "\n'" in "\n" + "\n".join(texts):
            texts = list(map(unguard, texts))
        if self._is_required(key) and not may_be_empty and "" in texts:
            self._report(key, [(at, "this is empty.") for at, text in enumerate(texts) if not text])
        if longest is not None and max(map(len, texts), default=0) > longest:
            message = f"this is longer than {longest:,} characters."
            self._report(key, [(at, message) for at, text in enumerate(texts) if len(text) > longest])
            return [text[:longest] for text in texts]
        return texts

    def parsed(
        self, key: Key, parse: Callable[[str], T | None], *, blank: Collection[str] = (), blocks: bool = True
    ) -> list[T | None]:
        """Calls `parse` once for each distinct cell; it raises `BadCell`. `blank` lists words that mean no value."""
        return self._read(key, lambda text, _: parse(text), blank=blank, blocks=blocks)

    def numbers(
        self,
        key: Key,
        *,
        least: int | None = None,
        most: int | None = None,
        mark: Mark | None = None,
        blank: Collection[str] = (),
        blocks: bool = True,
    ) -> list[Decimal | None]:
        """`mark` is a known layout's decimal mark. Without it, the column decides, or else the person."""
        parse = self._with_mark(key, mark, parse_number)
        return self.parsed(key, partial(_within, parse, least, most), blank=blank, blocks=blocks)

    def integers(
        self,
        key: Key,
        *,
        least: int | None = None,
        most: int | None = None,
        mark: Mark | None = None,
        blank: Collection[str] = (),
        blocks: bool = True,
    ) -> list[int | None]:
        parse = self._with_mark(key, mark, parse_integer)
        return self.parsed(key, partial(_within, parse, least, most), blank=blank, blocks=blocks)

    def amounts(
        self, key: Key, *, mark: Mark | None = None, blank: Collection[str] = (), blocks: bool = True
    ) -> list[Decimal | None]:
        """Prices whose currency does not matter to the workspace. Any sign is passed over."""
        amounts = self.parsed(key, self._with_mark(key, mark, parse_amount), blank=blank, blocks=blocks)
        return [amount[0] if amount else None for amount in amounts]

    def money(
        self,
        key: Key,
        *,
        currency: str | None = None,
        currency_column: Key | None = None,
        mark: Mark | None = None,
        blank: Collection[str] = (),
        blocks: bool = True,
    ) -> list[Money | None]:
        """The currency is the cell's, or else its row's, the heading's, `currency`, or the person's answer."""
        heading = self.heading_unit(key)
        options = [(code, code) for code in sorted(CURRENCIES)]
        asked = self._once(key, "currency", "Currency of", lambda: options)

        def read(text: str, mark: Mark | None, sign: str) -> Money | None:
            if sign and not currencies_of(sign):
                raise BadCell(f"{quoted(sign)} is not a currency. Use a code such as EUR.")
            allowed = currencies_of(sign or heading)
            given = min(allowed) if len(allowed) == 1 else currency if not allowed or currency in allowed else None
            try:
                return parse_money(text, given, mark)
            except UnknownCurrency:
                return parse_money(text, asked() or None, mark)

        return self._read(key, self._with_mark(key, mark, read), beside=currency_column, blank=blank, blocks=blocks)

    def grams(
        self, key: Key, *, unit: str | None = None, unit_column: Key | None = None, mark: Mark | None = None
    ) -> list[Decimal | None]:
        """The unit is the cell's, or else its row's, the heading's, `unit`, or the person's answer."""
        return self._measured(WEIGHT, key, unit, unit_column, mark)

    def millilitres(
        self, key: Key, *, unit: str | None = None, unit_column: Key | None = None, mark: Mark | None = None
    ) -> list[Decimal | None]:
        return self._measured(VOLUME, key, unit, unit_column, mark)

    def dates(self, key: Key, *, blank: Collection[str] = (), blocks: bool = True) -> list[date | None]:
        options = [("day", "Day first: 31/01/2026"), ("month", "Month first: 01/31/2026")]
        order = self._once(key, "order", "Dates in", lambda: options, lambda: date_order(set(self.cells(key))))

        def read(text: str) -> date | None:
            try:
                return parse_date(text)
            except Ambiguous:
                return parse_date(text, cast(Order | None, order() or None))

        return self.parsed(key, read, blank=blank, blocks=blocks)

    def flags(self, key: Key, *, yes: Collection[str] = (), blocks: bool = True) -> list[bool | None]:
        """The column's own name also means yes, as `Worn` does under "worn"."""
        return self.parsed(key, partial(parse_flag, yes=[*yes, self.heading(key), str(key)]), blocks=blocks)

    def ask(self, key: str, label: str, options: Sequence[tuple[str, str]] = (), reading: str = "") -> str:
        """A workspace's own question, whose answer is remembered for this layout."""
        return self._interview.ask(key, label, options, reading)

    def problem(self, at: int | None, message: str, *, blocks: bool = True) -> None:
        """`at` is an index into `table.rows`, or None for the whole file."""
        self._interview.problems.append(Problem(message, None if at is None else self.table.row_numbers[at], blocks))

    @property
    def blocked(self) -> bool:
        return bool(self.missing) or any(problem.blocks for problem in self._interview.problems)

    def preview(
        self,
        summary: str,
        confirm: Intent | None = None,
        *,
        body: Node = None,
        questions: Sequence[Question] = (),
        problems: Sequence[Problem] = (),
    ) -> Preview:
        interview = self._interview
        unchosen = [Problem(f"Choose the column that holds “{column.label}”.") for column in self.missing]
        found = sorted(dict.fromkeys([*unchosen, *interview.problems, *problems]), key=lambda problem: problem.row or 0)
        asked = [*interview.questions.values(), *questions]
        return Preview(summary, None if self.blocked else confirm, asked, found, body, interview.remember)

    def _place(self, key: Key) -> int | None:
        return key if isinstance(key, int) else self.places.get(key)

    def _is_required(self, key: Key) -> bool:
        return isinstance(key, str) and key in self.places and self.columns[key].required

    def _report(self, key: Key, faults: Sequence[tuple[int, str]], blocks: bool = True) -> None:
        for at, message in faults[:MOST_PROBLEMS_PER_COLUMN]:
            self.problem(at, f"{self.heading(key)}: {message}", blocks=blocks)
        if (more := len(faults) - MOST_PROBLEMS_PER_COLUMN) > 0:
            self.problem(None, f"{self.heading(key)}: {more:,} more rows have problems than are listed.", blocks=blocks)

    def _read(
        self,
        key: Key,
        parse: Callable[[str, str], T | None],
        *,
        beside: Key | None = None,
        blank: Collection[str] = (),
        blocks: bool = True,
    ) -> list[T | None]:
        if self._place(key) is None:
            return [None] * len(self.table.rows)
        cells = self.cells(key)
        others = self.cells(beside) if beside is not None else [""] * len(cells)
        keys = list(zip(cells, others, map(type, cells), strict=True))
        blanks = {word.casefold() for word in blank}
        values: dict[object, T | None] = {}
        faults: dict[object, str] = {}
        for distinct in dict.fromkeys(keys):
            text, other, _ = distinct
            values[distinct] = None
            try:
                if text.strip().casefold() not in blanks:
                    values[distinct] = parse(text, other.strip())
            except Ambiguous as error:
                self.problem(keys.index(distinct), f"{self.heading(key)}: {error} Answer the question above.")
            except BadCell as error:
                faults[distinct] = str(error)
        if faults:
            self._report(key, [(at, faults[cell]) for at, cell in enumerate(keys) if cell in faults], blocks)
        return list(map(values.__getitem__, keys))

    def _once(
        self,
        key: Key,
        topic: str,
        label: str,
        options: Callable[[], Sequence[tuple[str, str]]],
        evidence: Callable[[], str | None] = lambda: None,
    ) -> Callable[[], str]:
        """A question that is put only when a cell needs it and the column's other cells do not settle it."""
        heading = self.heading(key)
        return cache(
            lambda: (
                evidence() or self._interview.ask(f"{topic}:{heading}", f"{label} {heading}", options(), group="Values")
            )
        )

    def _with_mark(self, key: Key, mark: Mark | None, parse: Callable[..., T]) -> Callable[..., T]:
        options = [(".", "Point: 1,234.5"), (",", "Comma: 1.234,5")]
        settled = self._once(
            key, "mark", "Decimal mark in", lambda: options, lambda: decimal_mark(set(self.cells(key)))
        )

        def read(text: str, *rest: str) -> T:
            try:
                return parse(text, mark, *rest)
            except (UnknownCurrency, UnknownUnit):
                raise
            except Ambiguous:
                return parse(text, settled() or None, *rest)

        return read

    def _measured(
        self, measure: Measure, key: Key, unit: str | None, unit_column: Key | None, mark: Mark | None
    ) -> list[Decimal | None]:
        unit = measure.unit(self.heading_unit(key)) or unit
        asked = self._once(key, "unit", "Unit of", lambda: [(symbol, symbol) for symbol in measure.units])

        def read(text: str, mark: Mark | None, row_unit: str) -> Decimal | None:
            try:
                return measure.parse(text, row_unit or unit, mark)
            except UnknownUnit:
                return measure.parse(text, asked(), mark)

        return self._read(key, self._with_mark(key, mark, read), beside=unit_column)


def _within(parse: Callable[[str], Any], least: int | None, most: int | None, text: str) -> Any:
    number = parse(text)
    if number is not None and least is not None and number < least:
        raise BadCell(f"{quoted(text)} is less than {least:,}.")
    if number is not None and most is not None and number > most:
        raise BadCell(f"{quoted(text)} is more than {most:,}.")
    return number
