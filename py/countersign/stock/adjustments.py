"""Stock out: the changes that a till has yet to hear of, as a file in its own layout or as a list to key in."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import Literal

from ..kernel.door import Door
from ..kernel.errors import Refusal
from ..kernel.memo import remembered
from ..kernel.models import Id
from ..kernel.record import Command, Context, Event, Record, Stamp
from ..ui.parts import count
from ..ui.replies import Download, Print, Reply, Show
from ..ui.tasks import Task
from .counts import NO_ROW, cell
from .model import Entry, Movement, Network, WriteBack
from .shelves import Line, Shelves, count_after, shelves_of


def _exported_rows(text: str, how: WriteBack, numbers: Collection[int]) -> dict[int, list[str]]:
    from ..formats.csv_rows import blocks

    rows = islice(chain.from_iterable(blocks(text, how.separator, how.padded)), max(numbers))
    return {number: row + [""] * (how.width - len(row)) for number, row in enumerate(rows, 1) if number in numbers}


@dataclass(frozen=True)
class Change:
    line: Line
    movements: tuple[Movement, ...]
    row: int
    """In the export, or `NO_ROW` if the till cannot be told by file."""
    on_hand: str

    @property
    def amount(self) -> Decimal:
        return sum((movement.change for movement in self.movements if movement.stage != "written"), Decimal(0))

    @property
    def downloaded(self) -> bool:
        return all(movement.stage != "new" for movement in self.movements)


@dataclass(frozen=True)
class Batch:
    """The changes for one file, which may cover several shops; or for one shop that has no file to go back to."""

    key: str
    shop_ids: list[str]
    changes: list[Change]

    @property
    def in_file(self) -> list[Change]:
        return [change for change in self.changes if change.row != NO_ROW]

    @property
    def by_hand(self) -> list[Change]:
        return [change for change in self.changes if change.row == NO_ROW]


def _change(shelves: Shelves, shop_id: str, item_id: str, entry: Entry) -> Change | None:
    line, position = shelves.line(shop_id, item_id), shelves.position(shop_id, item_id)
    unwritten = [movement for movement in entry.movements if movement.stage != "written"]
    if line is None or not unwritten:
        return None
    row, on_hand = NO_ROW, ""
    # An uncounted line has no figure to write, and any figure would turn its counting on.
    if position is not None and shelves.state.files[shop_id].write_back and line.count is not None:
        columns = shelves.listings[shop_id].columns
        on_hand = cell(columns.on_hands or columns.counts, position)
        row = NO_ROW if count_after(on_hand, entry.movements) is None else columns.rows[position]
    change = Change(line, entry.movements, row, on_hand)
    first_count = shelves.imported_count(shop_id, item_id) == "" and line.count is not None
    # Changes that cancel out still matter if an earlier file has carried the first of them to the till.
    return change if change.amount or first_count or unwritten[0].stage == "downloaded" else None


@remembered()
def batches(shelves: Shelves) -> list[Batch]:
    state, found = shelves.state, dict[str, Batch]()
    for shop in state.shops.values():
        file = state.files.get(shop.id)
        changes = [_change(shelves, shop.id, *each) for each in state.entries.get(shop.id, {}).items() if shop.own]
        if any(changes):
            key = file.write_back.export if file and file.write_back else shop.id
            batch = found.setdefault(key, Batch(key, [], []))
            batch.shop_ids.append(shop.id)
            batch.changes.extend(filter(None, changes))
    return list(found.values())


def _batch(record: Record[Network], key: str) -> Batch:
    batch = next((batch for batch in batches(shelves_of(record)) if batch.key == key), None)
    if batch is None:
        raise Refusal("NOT_AVAILABLE", "Nothing has changed that this till does not have.")
    return batch


def _figure(on_hand: str, movements: Sequence[Movement], separator: str) -> str:
    count = count_after(on_hand, movements)
    if count is None:
        return on_hand
    return f"{count.normalize():f}".replace(".", "," if separator == ";" else ".")


def adjusted_rows(record: Record[Network], batch: Batch) -> tuple[list[list[str]], WriteBack]:
    layout = record.state.files[batch.shop_ids[0]].write_back
    assert layout is not None
    rows = _exported_rows(record.payloads[batch.key], layout, {layout.header_row, *(c.row for c in batch.in_file)})
    for change in batch.in_file:
        how, row = record.state.files[change.line.shop.id].write_back, rows[change.row]
        assert how is not None
        row[how.column] = _figure(change.on_hand, change.movements, how.separator)
        written = [movement for movement in change.movements if movement.stage == "written"]
        if written and how.checked_column is not None:
            row[how.checked_column] = _figure(change.on_hand, written, how.separator)
    _repeat_written(record, batch, rows)
    table, only = list(rows.values()), layout.only_columns
    return [[row[at] for at in only] for row in table] if only else table, layout


def _repeat_written(record: Record[Network], batch: Batch, rows: dict[int, list[str]]) -> None:
    """Where one row holds every location's count, a cell as exported would undo what was written back before."""
    shelves = shelves_of(record)
    for shop_id, file in record.state.files.items():
        how, columns = file.write_back, shelves.listings[shop_id].columns
        if how and how.export == batch.key and file.layout == "shopify-wide":
            for item_id, entry in record.state.entries.get(shop_id, {}).items():
                at = shelves.position(shop_id, item_id)
                if at is not None and columns.rows[at] in rows and columns.counts[at] and entry.movements:
                    rows[columns.rows[at]][how.column] = _figure(columns.counts[at], entry.movements, how.separator)


class MovementsHandedOn(Event[Network]):
    lines: list[tuple[str, str, int]]
    """A shop, an item, and how many of its movements."""
    stage: Literal["downloaded", "written"]

    def apply(self, state: Network, stamp: Stamp) -> Network:
        entries = {shop_id: dict(by_item) for shop_id, by_item in state.entries.items()}
        for shop_id, item_id, many in self.lines:
            entry = entries[shop_id][item_id]
            first = [m if m.stage == "written" else m.but(stage=self.stage) for m in entry.movements[:many]]
            entries[shop_id][item_id] = entry.but(movements=(*first, *entry.movements[many:]))
        return state.but(entries=entries)

    def describe(self) -> str:
        lines = count(len(self.lines), "changed line")
        return f"Took out {lines} for the till" if self.stage == "downloaded" else f"Said that the till has {lines}"


class NoteTakenOut(Command[Network]):
    lines: list[tuple[str, str, int]]

    @classmethod
    def of(cls, changes: Sequence[Change]) -> "NoteTakenOut":
        return cls(lines=[(c.line.shop.id, c.line.item.id, len(c.movements)) for c in changes if not c.downloaded])

    def decide(self, record: Record[Network], context: Context) -> Iterator[MovementsHandedOn]:
        if lines := [line for line in self.lines if record.state.entry(*line[:2])]:
            yield MovementsHandedOn(lines=lines, stage="downloaded")


class ConfirmWritten(Command[Network]):
    """Covers only what has been downloaded or printed, and nothing that has moved since."""

    key: Id

    def decide(self, record: Record[Network], context: Context) -> Iterator[MovementsHandedOn]:
        lines = [
            (change.line.shop.id, change.line.item.id, sum(movement.stage != "new" for movement in change.movements))
            for change in _batch(record, self.key).changes
            if any(movement.stage == "downloaded" for movement in change.movements)
        ]
        if not lines:
            raise Refusal("NOT_AVAILABLE", "Download the file or print the list first.")
        yield MovementsHandedOn(lines=lines, stage="written")


class DownloadAdjustments(Task[Network]):
    key: Id

    async def run(self, door: Door[Network]) -> Sequence[Reply]:
        from ..formats import writers

        batch = _batch(door.record, self.key)
        if not batch.in_file:
            raise Refusal("NOT_AVAILABLE", "None of these changes can go in a file. Print the list instead.")
        rows, how = adjusted_rows(door.record, batch)
        name = f"{PurePosixPath(door.state.files[batch.shop_ids[0]].name).stem}-adjustments"
        if how.is_workbook:
            download = Download(f"{name}.xlsx", writers.XLSX_TYPE, await writers.write_xlsx(rows, door.host, "Items"))
        else:
            data = writers.write_verbatim(rows, how.separator, how.line_ending, bom=how.bom)
            download = Download(f"{name}.csv", writers.CSV_TYPE, data)
        await door.execute(NoteTakenOut.of(batch.in_file))
        return [download]


class PrintAdjustments(Task[Network]):
    key: Id

    async def run(self, door: Door[Network]) -> Sequence[Reply]:
        await door.execute(NoteTakenOut.of(_batch(door.record, self.key).by_hand))
        return [Show({"paper": "adjustments", "of": self.key}), Print()]
