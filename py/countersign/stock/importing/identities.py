"""Giving a file's lines their item ids, so that all that refers to an item still finds it after a re-import."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain

from .. import barcodes, names
from ..counts import Counts, cell
from ..line_names import Numbered, Selected
from ..listings import Catalogue
from ..model import Item
from ..shelves import Shelves


def _whole(column: Sequence[str]) -> Sequence[str]:
    return column.whole if isinstance(column, Selected) else column


def _ids_by_key(catalogues: Iterable[Catalogue]) -> dict[str, str]:
    by_key: dict[str, str] = {}
    for known in catalogues:
        by_key |= known.ids_by_key
    return by_key


def numbered(import_number: int, files: Sequence[Counts], earlier: Iterable[Catalogue]) -> list[Counts]:
    """One id for each key, whichever location it is at. A key that the same till has sent before keeps its id."""
    prefix, earlier = f"i{import_number}-", list(dict.fromkeys(earlier))
    keys = _whole(files[0].keys)
    if not all(_whole(lines.keys) is keys for lines in files):
        by_key = _ids_by_key(earlier)
        # Every line is offered a number, so those that a known key passes over leave gaps.
        unused = iter(Numbered(prefix, sum(len(lines.keys) for lines in files)))
        return [lines.but(ids=list(map(by_key.setdefault, lines.keys, unused))) for lines in files]
    ids: Sequence[str] = Numbered(prefix, len(keys))
    lists = list(dict.fromkeys(known.whole for known in earlier))
    if len(lists) == 1 and lists[0].columns.keys == keys:
        ids = lists[0].columns.ids
    elif earlier:
        ids = list(map(_ids_by_key(earlier).get, keys, ids))
    return [
        lines.but(ids=Selected(ids, lines.keys.places) if isinstance(lines.keys, Selected) else ids) for lines in files
    ]


def _successor(item: Item, lines: Catalogue, is_new: Sequence[bool], still_listed: bool) -> int | None:
    """The one new line that is this item under another key: renamed, given a barcode, or at last put in the till."""
    columns, gtin = lines.columns, barcodes.read(item.barcode).gtin
    by_name = lines.words.with_words(names.words(item.name), 10)
    if still_listed and item.sku:  # another location has it as it was, so another SKU is another item
        by_name = [at for at in by_name if not cell(columns.skus, at)]
    for found in (
        lines.with_gtin(gtin or ""),
        lines.words.with_sku(item.sku),
        [at for at in by_name if columns.names[at].casefold() == item.name.casefold()],
    ):
        fitting = [
            at
            for at in found
            if is_new[at]
            and not names.contradict(item.name, columns.names[at])
            and not (gtin and barcodes.read(cell(columns.barcodes, at)).gtin not in (None, gtin))
        ]
        if len(fitting) == 1:
            return fitting[0]
    return None


def _with_ids(lines: Counts, ids: Sequence[str]) -> Counts:
    """Lines that already have these go on sharing their list of items with the file's other locations."""
    return lines if isinstance(lines.ids, Selected) and lines.ids == ids else lines.but(ids=ids)


def identified(shelves: Shelves, shop_ids: Sequence[str], files: Sequence[Counts]) -> list[Counts]:
    """Takes `numbered` lines, and gives each the id that its shop already has for it."""
    in_file = cache(lambda: set(chain.from_iterable(lines.ids for lines in files)))
    return [_identified(shelves, *each, in_file) for each in zip(shop_ids, files, strict=True)]


def _identified(shelves: Shelves, shop_id: str, lines: Counts, in_file: Callable[[], set[str]]) -> Counts:
    state, before = shelves.state, shelves.listings.get(shop_id)
    if before and before.columns.keys == lines.keys:
        return _with_ids(lines, before.columns.ids)
    had = before.catalogue.ids_by_key if before else {}
    if not (had or shop_id in state.entries) and isinstance(_whole(lines.ids), Numbered):
        return lines
    ids = list(map(had.get, lines.keys, lines.ids))
    present = set(ids)
    if len(present) < len(ids):  # an id that passed to a renamed line, whose old name has now come back
        owners = {had[key]: at for at, key in enumerate(lines.keys) if key in had}
        fresh = f"i{state.imports + 1}-{shop_id}-"
        ids = [one if owners.setdefault(one, at) == at else f"{fresh}{at}" for at, one in enumerate(ids)]
    in_use = {*state.items, *state.offers.get(shop_id, ())}
    if missing := sorted(item_id for item_id in in_use - present if shelves.has(shop_id, item_id)):
        catalogue, is_new = Catalogue(lines.but(ids=ids)), [key not in had for key in lines.keys]
        for item_id in missing:
            if (at := _successor(shelves.item(item_id), catalogue, is_new, item_id in in_file())) is not None:
                ids[at], is_new[at] = item_id, False
    return _with_ids(lines, ids)
