"""A re-import replaces counts. What decides is whether each transfer since the last one has reached the till:
one that has must not be added again, and one that has not must not be forgotten."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import compress, filterfalse
from operator import ne

from ...formats import shown
from ..counts import NO_ROW, NOT_STOCKED, Counts, cell, number
from ..model import Entry, Item, Movement
from ..shelves import Shelves, count_after

MOST_CUTS = 12


def _net(movements: Sequence[Movement]) -> Decimal:
    return sum((movement.change for movement in movements), Decimal(0))


@dataclass(frozen=True)
class Moved:
    """A line that has changed here since the last import. The till can only have the first so many of its movements."""

    shop_id: str
    item: Item
    was: str
    now: str
    movements: tuple[Movement, ...]

    @property
    def written(self) -> int:
        return sum(movement.stage == "written" for movement in self.movements)

    @property
    def downloaded(self) -> int:
        return sum(movement.stage != "new" for movement in self.movements)

    @property
    def possibilities(self) -> list[int]:
        """The till may have had an earlier adjustment file and not the last, or only some transfers keyed in."""
        cuts = [at for at, movement in enumerate(self.movements, 1) if movement.transfer_id][-MOST_CUTS:]
        return sorted({0, *cuts, self.written, self.downloaded, len(self.movements)}, reverse=True)

    @property
    def has_transfers(self) -> bool:
        return any(movement.transfer_id for movement in self.movements)

    def explained_by(self, taken: int) -> bool:
        return number(self.now) is not None and number(self.now) == count_after(self.was, self.movements[:taken])

    @property
    def was_keyed_in(self) -> bool:
        """Sales never raise a count, so a rise by just what arrived shows that the merchant entered it by hand."""
        return _net(self.movements[self.downloaded :]) > 0 and self.explained_by(len(self.movements))

    @property
    def may_be_keyed_in(self) -> bool:
        """A smaller or larger rise may be the goods that arrived, with sales or a delivery on top."""
        now, expected = number(self.now), count_after(self.was, self.movements[: self.written])
        arrived = any(movement.change > 0 for movement in self.carried(self.written))
        return arrived and now is not None and expected is not None and now > expected

    def carried(self, taken: int) -> tuple[Movement, ...]:
        """A typed count is replaced like any other."""
        return tuple(movement for movement in self.movements[taken:] if movement.transfer_id)

    def likely_taken(self, *, same_counts: bool, keyed_in: bool) -> int | None:
        """None if the file leaves it in doubt."""
        if same_counts:
            return 0
        written, downloaded = self.written, self.downloaded
        taken = next(filter(self.explained_by, self.possibilities), None)
        if taken is None:
            first_count = number(self.was) is None and number(self.now) is not None
            by_hand = self.carried(written) and (first_count or keyed_in or self.may_be_keyed_in)
            return written if written == downloaded and not by_hand else None
        if taken > downloaded and _net(self.movements[downloaded:taken]) < 0 and not keyed_in:
            return None  # it may just as well have been sold
        if taken < downloaded and _net(self.movements[taken:downloaded]) > 0:
            return written if written == downloaded else None  # it may have been added, then sold
        return taken


def still_to_write(movements: Sequence[Movement]) -> tuple[Movement, ...]:
    """A newer export lacks these, as when Shopify skips a row that has sold since. So the till does not have them."""
    return tuple(each.but(stage="downloaded") if each.stage == "written" else each for each in movements)


def _with_line(lines: Counts, item: Item) -> Counts:
    cells = {"ids": item.id, "keys": item.id, "names": item.name, "skus": item.sku, "barcodes": item.barcode}
    return lines.but(**{name: [*old, NO_ROW if name == "rows" else cells.get(name, "")] for name, old in lines if old})


def keep_unwritten(shelves: Shelves, shop_id: str, lines: Counts) -> tuple[Counts, list[Item]]:
    """A line that the file has dropped stays, uncounted, while the till has yet to hear of a transfer of it."""
    entries = shelves.state.entries.get(shop_id, {})
    present = set(lines.ids) if entries else set()
    dropped = [
        shelves.item(item_id)
        for item_id, entry in entries.items()
        if item_id not in present
        and shelves.position(shop_id, item_id) is not None
        and any(movement.transfer_id and movement.stage != "written" for movement in entry.movements)
    ]
    for item in dropped:
        lines = _with_line(lines, item)
    return lines, dropped


def moved_lines(shelves: Shelves, shop_id: str, lines: Counts, positions: Mapping[str, int]) -> list[Moved]:
    return [
        Moved(shop_id, shelves.item(key), shelves.imported_count(shop_id, key), lines.counts[positions[key]], moves)
        for key, entry in shelves.state.entries.get(shop_id, {}).items()
        if (moves := entry.movements) and key in positions
    ]


def entries_after(
    shelves: Shelves,
    shop_id: str,
    lines: Counts,
    positions: Mapping[str, int],
    carried: Mapping[str, tuple[Movement, ...]],
) -> dict[str, Entry]:
    after = {}
    for item_id, entry in shelves.state.entries.get(shop_id, {}).items():
        position = positions.get(item_id)
        if position is not None:
            price = None if cell(lines.prices, position) else entry.price
            entry = entry.but(movements=carried.get(item_id, ()), price=price)
        elif shelves.position(shop_id, item_id) is not None:
            entry = entry.but(movements=())
        if entry != Entry() or (shop_id, item_id) in shelves.requests:
            after[item_id] = entry
    return after


@dataclass(frozen=True)
class Difference:
    changed: int
    added: int
    removed: int
    remaining: int
    shown: list[tuple[str, str, str]]
    """Some of them: the name, and the count before and after."""


def _in_words(imported: str | None, entry: Entry | None) -> str:
    if imported is None and entry is None:
        return "not listed"
    count = count_after(NOT_STOCKED if imported is None else imported, entry.movements if entry else ())
    return shown.number(count) if count is not None else "not counted" if imported == "" else NOT_STOCKED


def difference(shelves: Shelves, shop_id: str, lines: Counts, entries: Mapping[str, Entry], most: int) -> Difference:
    before, old_entries = shelves.listings.get(shop_id), shelves.state.entries.get(shop_id, {})
    old_ids, old_counts = (before.columns.ids, before.columns.counts) if before else ([], [])
    old = dict(zip(old_ids, old_counts, strict=True))
    new = dict(zip(lines.ids, lines.counts, strict=True))

    def words(item_id: str) -> tuple[str, str]:
        return _in_words(old.get(item_id), old_entries.get(item_id)), _in_words(new.get(item_id), entries.get(item_id))

    touched = [item_id for item_id in old_entries if len(set(words(item_id))) > 1]
    recounted = compress(lines.ids, map(ne, map(old.get, lines.ids, lines.counts), lines.counts))
    changed = [*touched, *filterfalse(old_entries.__contains__, recounted)]
    added = [key for key in filterfalse(old.__contains__, new) if key not in old_entries]
    removed = [key for key in filterfalse(new.__contains__, old) if key not in old_entries]
    some = [*changed[:most], *removed[:most], *added[:most]][:most]
    named = dict(compress(zip(lines.ids, lines.names, strict=True), map(set(some).__contains__, lines.ids)))
    rows = [(named.get(item_id) or shelves.item(item_id).name, *words(item_id)) for item_id in some]
    return Difference(len(changed), len(added), len(removed), len(old) - len(removed), rows)
