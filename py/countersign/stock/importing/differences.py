"""What a re-import would change at one shop."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, compress, count, filterfalse, islice, repeat, starmap
from operator import is_, ne

from ...formats import shown
from ...formats.text_column import picked
from ..counts import NOT_STOCKED
from ..listings import Listing
from ..model import Entry, Item
from ..shelves import Shelves, count_after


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


def _by_position(before: Listing | None, after: Listing) -> tuple[list[int], list[int], list[int]]:
    """The recounted and the new lines, by their place after, and those that go, by their place before."""
    ids, counts = after.columns.ids, after.columns.counts
    if before is None:
        return [], list(range(len(ids))), []
    if before.columns.ids == ids:
        return list(compress(count(), map(ne, before.columns.counts, counts))), [], []
    gone = len(before.columns.ids)
    was = list(map(before.positions.get, ids, repeat(gone)))
    old_counts = picked([*before.columns.counts, None], was)
    differing = list(compress(count(), map(ne, old_counts, counts)))
    added = list(compress(count(), map(is_, old_counts, repeat(None))))
    removed = sorted(set(range(gone)).difference(was)) if len(was) - len(added) < gone else []
    return list(filterfalse(set(added).__contains__, differing)), added, removed


def difference(shelves: Shelves, shop_id: str, after: Listing, entries: Mapping[str, Entry], most: int) -> Difference:
    before, old_entries = shelves.listings.get(shop_id), shelves.state.entries.get(shop_id, {})

    def words(listing: Listing | None, item_id: str, entry: Entry | None) -> str:
        position = listing.positions.get(item_id) if listing else None
        return _in_words(None if listing is None or position is None else listing.columns.counts[position], entry)

    def untouched(listing: Listing | None, positions: list[int]) -> list[int]:
        with_entries = set(map(listing.positions.get, old_entries)) if listing and old_entries else set()
        return list(filterfalse(with_entries.__contains__, positions)) if with_entries else positions

    def row(item: Item, at: int | None) -> tuple[str, str, str]:
        now = _in_words(None if at is None else after.columns.counts[at], entries.get(item.id))
        return item.name, words(before, item.id, old_entries.get(item.id)), now

    touched = [
        key for key, old in old_entries.items() if words(before, key, old) != words(after, key, entries.get(key))
    ]
    changed, added, removed = map(untouched, (after, after, before), _by_position(before, after))
    places = [after.positions.get(key) for key in touched[:most]]
    pairs = zip(touched, places, strict=False)
    some = chain(
        ((shelves.item(key) if at is None else after.catalogue.item(at), at) for key, at in pairs),
        ((after.catalogue.item(at), at) for at in changed),
        ((before.catalogue.item(at), None) for at in removed if before),
        ((after.catalogue.item(at), at) for at in added),
    )
    remaining = (len(before.columns.ids) if before else 0) - len(removed)
    rows = list(starmap(row, islice(some, most)))
    return Difference(len(touched) + len(changed), len(added), len(removed), remaining, rows)
