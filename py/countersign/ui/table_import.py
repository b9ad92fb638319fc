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

Each reader (see `table_values.py`) gives one value per row of `reading.table`, and takes a column's key
or its place in the header. A blank cell, a bad cell and a column that is not there all give None
("" from `texts`). A bad cell, an empty text in a required column and an open question each add a problem, which
withholds the confirm button.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import compress
from typing import Any

from htpy import Node

from ..formats.columns import Column, match_columns
from ..formats.grids import picker
from ..kernel.record import Intent
from .importing import ImportRequest, Preview, Problem, Question
from .table_cells import Key
from .table_opening import open_table
from .table_questions import Interview
from .table_values import TableValues

NOT_IN_FILE = "(none)"


class TableImport(TableValues):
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
            if ask and table.header:
                options = [(NOT_IN_FILE, "Not in this file")] * (not column.required) + [(n, n) for n in table.names]
                reading = table.names[place] if place is not None else "" if column.required else NOT_IN_FILE
                name = interview.ask(f"column:{key}", column.label, options, reading, group="Columns")
                place = table.names.index(name) if name in table.names else None
            if place is not None:
                self.places[key] = place

    def keep(self, wanted: Sequence[object]) -> None:
        """Drops each row whose value in `wanted` is false, such as a till's image-only rows. Call it before reading."""
        self.table = replace(self.table, row_numbers=list(compress(self.table.row_numbers, wanted)))

    def of_rows(self, positions: Sequence[int]) -> "TableImport":
        """A reading of only these rows, whose questions and problems join this one's."""
        part = copy(self)
        part.table = replace(self.table, row_numbers=picker(positions)(list(self.table.row_numbers)))
        return part

    @property
    def missing(self) -> list[Column]:
        """The required columns that have yet to be chosen."""
        return [column for key, column in self.columns.items() if column.required and key not in self.places]

    def ask(self, key: str, label: str, options: Sequence[tuple[str, str]] = (), reading: str = "") -> str:
        """A workspace's own question, whose answer is remembered for this layout."""
        return self._interview.ask(key, label, options, reading)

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
        unchosen = unchosen if self.table.header else []
        found = sorted(dict.fromkeys([*unchosen, *interview.problems, *problems]), key=lambda problem: problem.row or 0)
        asked = [*interview.questions.values(), *questions]
        return Preview(summary, None if self.blocked else confirm, asked, found, body, interview.remember)
