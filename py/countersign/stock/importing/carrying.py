"""A re-import replaces counts. What decides is whether each transfer since the last one has reached the till:
one that has must not be added again, and one that has not must not be forgotten."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..counts import NO_ROW, Counts, cell, number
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
