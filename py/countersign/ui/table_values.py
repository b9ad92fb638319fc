"""A table's columns as values. A question is put only when a cell needs it and its column does not settle it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, partial
from typing import Any, TypeVar, cast

from ..formats.cells import Ambiguous, BadCell, bare, quoted, unguard
from ..formats.columns import Column, split_heading
from ..formats.dates import Order, date_order, parse_date
from ..formats.flags import parse_flag
from ..formats.measures import VOLUME, WEIGHT, Measure, UnknownUnit
from ..formats.money import CURRENCIES, Money, UnknownCurrency, currencies_in, currencies_of, parse_amount, parse_money
from ..formats.numbers import Mark, decimal_mark, parse_integer, parse_number
from ..formats.tables import Table
from .importing import Problem
from .table_questions import Interview

T = TypeVar("T")
Key = str | int
"""A declared column's key, or a place in the header."""

MOST_PROBLEMS_PER_COLUMN = 200

_MARKS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
_ORDERS = {"day": "Day first: 31/01/2026", "month": "Month first: 01/31/2026"}
_PRINTABLE_ASCII = bytes(range(ord(" "), ord("~") + 1))
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")


class TableValues:
    def __init__(self, table: Table, columns: Sequence[Column], interview: Interview) -> None:
        self.table = table
        self.columns = {column.key: column for column in columns}
        self.places: dict[str, int] = {}
        """Where each column that the file has is, by key."""
        self._interview = interview
        self._prepared: dict[int, list[str]] = {}

    def heading(self, key: Key) -> str:
        place = self._place(key)
        return "" if place is None else self.table.names[place]

    def heading_unit(self, key: Key) -> str:
        """The `g` of "Weight (g)", or the `RSD` of "Cena (RSD)"."""
        place, units = self._place(key), self.table.units
        below = units[place].strip("()[] -–") if place is not None and place < len(units) else ""
        return below or split_heading(self.heading(key))[1]

    def prepare(self, places: Iterable[int] = ()) -> None:
        """For a long table: takes the matched columns and these out of the rows together, for their first reading."""
        self._prepared = self.table.columns({*self.places.values(), *places})

    def cells(self, key: Key) -> list[str]:
        """Exactly as exported."""
        place = self._place(key)
        if place is None:
            return [""] * len(self.table.rows)
        return self._prepared.pop(place, None) or self.table.column(place)

    def texts(self, key: Key, *, longest: int | None = None, may_be_empty: bool = False) -> list[str]:
        """Trimmed, without control characters, and without the apostrophe that guards a formula in our own exports."""
        texts = self.cells(key)
        together = " ".join(texts)
        if not _is_printable(together):
            texts = [text if text.isprintable() else _INVISIBLE.sub("", text).replace("\xa0", " ") for text in texts]
        if "'" in together:
            texts = [unguard(text) if "'" in text else text for text in texts]
        texts = list(map(str.strip, texts)) if any(texts) else texts
        required = isinstance(key, str) and key in self.places and self.columns[key].required
        if required and not may_be_empty and "" in texts:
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
        return self._read(key, self.cells(key), parse, blank, blocks)

    def marked(self, key: Key, parse: Callable[[str, Mark | None], T | None], *, blocks: bool = True) -> list[T | None]:
        """Like `parsed`, for a parser of the workspace's own that needs the column's decimal mark."""
        return self.parsed(key, self._with_mark(key, None, parse), blocks=blocks)

    def rewritten(self, key: Key, write: Callable[[str, Mark | None], str]) -> list[str]:
        """Like `marked`, for a workspace that keeps its values as text. A bad cell gives an empty one."""
        return cast(list[str], self._read(key, self.cells(key), self._with_mark(key, None, write), (), True, ""))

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
        parse = within(self._with_mark(key, mark, parse_number), least, most)
        return self.parsed(key, parse, blank=blank, blocks=blocks)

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
        parse = within(self._with_mark(key, mark, parse_integer), least, most)
        return self.parsed(key, parse, blank=blank, blocks=blocks)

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
        money_in: Callable[[str], str] = lambda cell: cell,
    ) -> list[Money | None]:
        """The currency is the cell's, or else its row's, the heading's, `currency`, or the person's answer.

        `money_in` takes the money out of a cell that holds more, such as `€4.20 per jar`.
        """
        in_heading = currencies_of(self.heading_unit(key)) or currencies_in(self.heading(key))

        @cache
        def asked(allowed: frozenset[str]) -> str:
            codes = sorted(allowed or CURRENCIES)
            topic, label = (
                (f"currency:{codes[0]}", "Currency of the sign in") if allowed else ("currency", "Currency of")
            )
            return self._ask(key, topic, label, {code: code for code in codes})

        def read(cell: str, mark: Mark | None, sign: str) -> Money | None:
            text = money_in(cell)
            if sign and not currencies_of(sign) and bare(text):
                raise BadCell(f"{quoted(sign)} is not a currency. Use a code such as EUR.")
            allowed = currencies_of(sign)
            allowed = (allowed & in_heading) or allowed or in_heading
            given = min(allowed) if len(allowed) == 1 else currency if not allowed or currency in allowed else None
            try:
                return parse_money(text, given, mark)
            except UnknownCurrency as unknown:
                return parse_money(text, asked(unknown.allowed or allowed), mark)

        parse = self._with_mark(key, mark, read)
        return self._read_with_units(key, currency_column, currencies_of, parse, blank, blocks)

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
        order = cache(lambda: date_order(set(self.cells(key))) or self._ask(key, "order", "Dates in", _ORDERS))

        def read(text: str) -> date | None:
            try:
                return parse_date(text)
            except Ambiguous:
                return parse_date(text, cast(Order | None, order() or None))

        return self.parsed(key, read, blank=blank, blocks=blocks)

    def flags(self, key: Key, *, yes: Collection[str] = (), blocks: bool = True) -> list[bool | None]:
        """The column's own name also means yes, as `Worn` does under "worn"."""
        names = [self.heading(key), key] if isinstance(key, str) else [self.heading(key)]
        return self.parsed(key, partial(parse_flag, yes=[*yes, *names]), blocks=blocks)

    def problem(self, at: int | None, message: str, *, blocks: bool = True) -> None:
        """`at` is an index into `table.rows`, or None for the whole file."""
        self._interview.problems.append(Problem(message, None if at is None else self.table.row_numbers[at], blocks))

    def _place(self, key: Key) -> int | None:
        return key if isinstance(key, int) else self.places.get(key)

    def _report(self, key: Key, faults: Sequence[tuple[int, str]], blocks: bool = True) -> None:
        for at, message in faults[:MOST_PROBLEMS_PER_COLUMN]:
            self.problem(at, f"{self.heading(key)}: {message}", blocks=blocks)
        if (more := len(faults) - MOST_PROBLEMS_PER_COLUMN) > 0:
            self.problem(None, f"{self.heading(key)}: {more:,} more rows have problems than are listed.", blocks=blocks)

    def _read(
        self,
        key: Key,
        cells: Sequence[Any],
        parse: Callable[[Any], T | None],
        blank: Collection[str],
        blocks: bool,
        unread: T | None = None,
    ) -> list[T | None]:
        """A cell is its text, or a tuple that starts with its text."""
        if self._place(key) is None:
            return [unread] * len(cells)
        blanks = {word.casefold() for word in blank}
        values: dict[Any, T | None] = dict.fromkeys(cells, unread)
        faults: dict[Any, str] = {}
        waiting = False
        for cell in values:
            try:
                if not blanks or (cell if isinstance(cell, str) else cell[0]).strip().casefold() not in blanks:
                    values[cell] = parse(cell)
            except Ambiguous as error:
                if not waiting:
                    self.problem(cells.index(cell), f"{self.heading(key)}: {error} Answer the question above.")
                waiting = True
            except BadCell as error:
                faults[cell] = str(error)
        if faults:
            self._report(key, [(at, faults[cell]) for at, cell in enumerate(cells) if cell in faults], blocks)
        return list(map(values.__getitem__, cells))

    def _read_with_units(
        self,
        key: Key,
        unit_column: Key | None,
        is_unit: Callable[[str], object],
        parse: Callable[[str, str], T | None],
        blank: Collection[str] = (),
        blocks: bool = True,
    ) -> list[T | None]:
        cells = self.cells(key)
        units = [""] * len(cells) if unit_column is None else list(map(str.strip, self.cells(unit_column)))
        if self.table.sheet.kind == "xlsx":
            shown = [getattr(cell, "unit", "") for cell in cells]
            units = [unit or (own if own and is_unit(own) else "") for unit, own in zip(units, shown, strict=True)]
        return self._read(key, list(zip(cells, units, strict=True)), lambda cell: parse(*cell), blank, blocks)

    def _ask(self, key: Key, topic: str, label: str, options: Mapping[str, str]) -> str:
        name, label = f"{topic}:{self.heading(key)}", f"{label} {self.heading(key)}"
        answer = self._interview.ask(name, label, list(options.items()), group="Values")
        if answer and name not in self._interview.answers:
            # Two senders' files can share a header and differ in this.
            self.problem(None, f"{label} is set to “{options[answer]}”, as you answered last time.", blocks=False)
        return answer

    def _with_mark(self, key: Key, mark: Mark | None, parse: Callable[..., T]) -> Callable[..., T]:
        settled = cache(lambda: decimal_mark(set(self.cells(key))) or self._ask(key, "mark", "Decimal mark in", _MARKS))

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
        unit = measure.unit(self.heading_unit(key)) or measure.unit_in(self.heading(key)) or unit
        asked = cache(lambda: self._ask(key, "unit", "Unit of", {symbol: symbol for symbol in measure.units}))

        def read(text: str, mark: Mark | None, row_unit: str) -> Decimal | None:
            try:
                return measure.parse(text, row_unit or unit, mark)
            except UnknownUnit:
                return measure.parse(text, asked(), mark)

        return self._read_with_units(key, unit_column, measure.unit, self._with_mark(key, mark, read))


def _is_printable(text: str) -> bool:
    """`isprintable` looks each character up, so it is given only those outside ASCII's printable range."""
    return (
        text.encode(errors="surrogatepass")
        .translate(None, _PRINTABLE_ASCII)
        .decode(errors="surrogatepass")
        .isprintable()
    )


def within(parse: Callable[..., Any], least: int | None, most: int | None) -> Callable[..., Any]:
    def bounded(text: str, *rest: object) -> Any:
        number = parse(text, *rest)
        if number is not None and least is not None and number < least:
            raise BadCell(f"{quoted(text)} is less than {least:,}.")
        if number is not None and most is not None and number > most:
            raise BadCell(f"{quoted(text)} is more than {most:,}.")
        return number

    return bounded
