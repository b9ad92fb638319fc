"""From a recognised table to each location's lines."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import compress
from operator import add, itemgetter, not_

from ...formats.cells import quoted
from ...formats.sheets import Progress
from ...ui.table_import import TableImport
from .. import barcodes
from ..counts import NOT_STOCKED, Counts
from ..names import SOLD_BY_THE_PACK
from . import values
from .layouts import Layout, Place

LONGEST_NAME = 250
MOST_LINES = 1_000_000
MOST_ROWS_NAMED = 200
_NO_VARIANT = frozenset({"", "default title", "regular", "default"})
_SINGLE = frozenset({"", "each", "ea", "unit", "units", "item", "piece", "pieces", "pc", "pcs"})
_PRECISION = re.compile(r"\((?:1|[.,]0+)\)")
_IN_PACKS = re.compile(rf"\W*(?:in )?{SOLD_BY_THE_PACK}\b", re.IGNORECASE)


@dataclass(frozen=True)
class Location:
    name: str
    """Empty if the file names none."""
    lines: Counts
    """Without ids as yet."""
    write: int | None


def _either(first: list[str], second: list[str]) -> list[str]:
    return [one or other for one, other in zip(first, second, strict=True)] if first and second else first or second


def _names(reading: TableImport, layout: Layout, texts: Mapping[int, list[str]], *fallbacks: list[str]) -> list[str]:
    names = reading.texts("name")
    if "" in names and layout.till.startswith("shopify"):  # a product's title is only on its first row
        handles = texts[layout.key[0]]
        titles = {handle: name for handle, name in zip(handles, names, strict=True) if name}
        names = [titles.get(handle, handle) for handle in handles]
    unnamed = [at for at, name in enumerate(names) if not name] if "" in names else []
    names = reduce(_either, fallbacks, names) if unnamed else names
    options = [texts[place] for place in layout.options] or [reading.texts("variant")] * ("variant" in reading.places)
    for option in filter(any, options):
        endings = {text: "" if text.lower() in _NO_VARIANT else f", {text}" for text in set(option)}
        if any(endings.values()):
            names = list(map(add, names, map(endings.__getitem__, option)))
    for at in unnamed:
        names[at] = names[at].removeprefix(", ")
    for at in [at for at in unnamed if not names[at]][:MOST_ROWS_NAMED]:
        reading.problem(at, "This row has no name, SKU or barcode.")
    if "unit" in reading.places:
        names = list(map(add, names, values.each(_per, reading.texts("unit"))))
    elif _IN_PACKS.match(counted_in := reading.heading_unit("quantity")):  # as in "Qty (cases)"
        names = [name + _per(counted_in) for name in names]
    return [name[:LONGEST_NAME] for name in names] if max(map(len, names), default=0) > LONGEST_NAME else names


def _per(unit: str) -> str:
    """Boxes are not units, so the name says what is counted."""
    unit = _PRECISION.sub("", unit).strip().lower().removeprefix("per ")
    return "" if unit in _SINGLE else f" (per {unit})"


def _keys(own: list[list[str]], described: Sequence[list[str]]) -> list[str]:
    columns = [column for column in (own if own and "" not in own[0] else [*own, *described]) if column]
    # A file may or may not have the columns of options that nothing uses, so empty endings count for nothing.
    while len(columns) > 1 and not any(columns[-1]):
        columns.pop()
    return columns[0] if len(columns) == 1 else list(map(str.rstrip, map("\t".join, zip(*columns, strict=True))))


def _told_apart(reading: TableImport, keys: list[str], rows: Sequence[int]) -> list[str]:
    if len(set(keys)) == len(keys):
        return keys
    seen: Counter[str] = Counter()
    distinct = []
    for key, row in zip(keys, rows, strict=True):
        seen[key] += 1
        distinct.append(key if seen[key] == 1 else f"{key}\t{seen[key]}")
        if len(distinct) - len(seen) == 1 and seen[key] == 2:
            reading.problem(row, "This item is listed more than once. Each row stays a line of its own.", blocks=False)
    return distinct


def _note_barcodes(reading: TableImport, codes: list[str]) -> None:
    distinct = list(filter(None, dict.fromkeys(codes) if "location" in reading.places else codes))
    unusual = set(compress(distinct, map(not_, barcodes.read_all(distinct))))
    if min(map(len, distinct), default=0) < 12:
        unusual.update(code for code in distinct if 8 < len(code) < 12)  # repaired, if they are sound
    odd = [at for at, code in enumerate(codes) if code in unusual] if unusual else []
    for at in odd[:MOST_ROWS_NAMED]:
        barcode = barcodes.read(codes[at])
        outcome = "It matches as usual" if barcode.gtin else "It matches nothing in other shops"
        reading.problem(at, f"Barcode {quoted(codes[at])}: {barcode.remark}. {outcome}.", blocks=False)
    if len(odd) > MOST_ROWS_NAMED:
        reading.problem(None, f"{len(odd):,} barcodes are unusual; the first are listed.", blocks=False)


def _only_rows(lines: Counts, rows: Sequence[int]) -> Counts:
    if len(rows) == len(lines.rows):
        return lines
    pick = itemgetter(*rows) if len(rows) > 1 else itemgetter(slice(rows[0], rows[0] + 1))
    return lines.but(**{field: list(pick(column)) for field, column in lines if column})


def _rows_by_location(reading: TableImport) -> dict[str, list[int]]:
    texts = reading.texts("location", longest=150)
    rows_by_text: dict[str, list[int]] = defaultdict(list)
    deque(map(list.append, map(rows_by_text.__getitem__, texts), range(len(texts))), 0)  # a loop, at C's speed
    spelling: dict[str, str] = {}
    rows: dict[str, list[int]] = {}
    for text, found in rows_by_text.items():
        name = spelling.setdefault(" ".join(text.casefold().split()), text)
        rows[name] = sorted(rows[name] + found) if name in rows else found
    for at in rows.pop("", [])[:MOST_ROWS_NAMED] if len(rows) > 1 else ():
        reading.problem(at, f"{reading.heading('location')}: this is empty, and other rows name a location.")
    return rows


def _blanked(column: list[str], rows: Iterable[int]) -> list[str]:
    column = column.copy()
    for at in rows:
        column[at] = ""
    return column


def _at_place(reading: TableImport, place: Place, shared: Counts) -> Counts:
    counts, points = values.counts(reading, place.count), values.levels(reading, place.reorder_point)
    for at in () if place.enabled is None else values.switched_off(reading, place.enabled):
        counts[at] = counts[at] or NOT_STOCKED
    if place.alerts is not None and points:
        points = _blanked(points, values.switched_off(reading, place.alerts))
    prices = _either(values.prices(reading, place.price), shared.prices)
    return shared.but(counts=counts, reorder_points=points, prices=prices)


def _only_tracked(reading: TableImport, layout: Layout, lines: Counts) -> Counts:
    """A till may show 0 for an item that it does not count at all."""
    if layout.tracked is None:
        return lines
    unsaid = (at for at, flag in enumerate(reading.texts(layout.tracked)) if not flag)
    return lines.but(counts=_blanked(lines.counts, [*unsaid, *values.switched_off(reading, layout.tracked)]))


async def read_locations(reading: TableImport, layout: Layout, progress: Progress) -> list[Location]:
    if layout.till == "shopify-products" and layout.options:
        reading.keep(reading.texts(layout.options[0]))  # the other rows only add a picture
    size = len(reading.table.rows)
    blank_as_exported = [layout.write, *(place.write for place in layout.places)] * (
        layout.till in ("shopify", "square")
    )
    for column in filter(None, blank_as_exported):
        if any(row[column].strip() for row in reading.table.rows[:MOST_ROWS_NAMED]):
            message = (
                f"{reading.heading(column)} is filled in, as in an adjustment file. Only the current counts are read."
            )
            reading.problem(None, message, blocks=False)
    if size * len(layout.places) > MOST_LINES:
        reading.problem(None, f"This file has over {MOST_LINES:,} counts. Export fewer locations at a time.")
        return []
    await progress(f"Checking the items in {size:,} rows…")
    reading.prepare(layout.columns)
    skus = values.codes(reading, "sku")
    codes = _either(values.codes(reading, "barcode"), values.codes(reading, layout.second_barcode))
    texts = {place: reading.texts(place) for place in {*layout.key, *layout.options}}
    await progress(f"Checking the names in {size:,} rows…")
    names = _names(reading, layout, texts, skus, codes)
    keys = _keys([texts[place] for place in layout.key], [names, skus, codes])
    await progress(f"Checking the barcodes in {size:,} rows…")
    _note_barcodes(reading, codes)
    await progress(f"Checking the counts and prices in {size:,} rows…")
    whole = Counts.model_construct(
        ids=[],
        keys=keys,
        names=names,
        skus=skus,
        barcodes=codes,
        counts=[] if layout.places else values.counts(reading, "quantity"),
        prices=values.prices(reading, "price"),
        reorder_points=values.levels(reading, "reorder_point"),
        keep_backs=values.levels(reading, "keep_back"),
        on_hands=[] if layout.on_hand is None else values.counts(reading, layout.on_hand),
        on_orders=values.orders(reading, layout.on_order),
        rows=reading.table.row_numbers,
    )
    locations = []
    if layout.places:
        whole = whole.but(keys=_told_apart(reading, keys, range(size)))
        for place in layout.places:
            await progress(f"Reading {place.location}…")
            lines = _only_tracked(reading, layout, _at_place(reading, place, whole))
            locations.append(Location(place.location[:150], lines, place.write))
        return locations
    await progress("Sorting the rows by location…")
    whole = _only_tracked(reading, layout, whole)
    write = reading.places.get("quantity") if layout.till in ("table", "woocommerce") else layout.write
    for name, rows in _rows_by_location(reading).items():
        lines = _only_rows(whole, rows)
        locations.append(Location(name, lines.but(keys=_told_apart(reading, lines.keys, rows)), write))
    return locations
