"""What an import's preview draws."""

from collections import Counter
from collections.abc import Collection, Sequence
from decimal import Decimal

import htpy as h

from ...ui.parts import badge, table
from ..counts import NOT_STOCKED, Counts, cell
from ..model import Shop
from ..money import priced
from .carrying import Difference

LINES_SHOWN = 5


def locations(shops: Sequence[Shop], files: Sequence[Counts], existing: Collection[str]) -> h.Node:
    def row(shop: Shop, lines: Counts) -> h.Element:
        tally = Counter(lines.counts)
        negative = sum(times for count, times in tally.items() if count.startswith("-"))
        others = [tally["0"], negative, tally[""], tally[NOT_STOCKED]]
        whose = "Left out" if not shop.active else "Yours" if shop.own else "Neighbour"
        return h.tr[
            h.td[shop.name, " ", badge(whose), " ", shop.id not in existing and badge("New", "good")],
            [h.td(".num")[f"{times:,}"] for times in (len(lines.counts) - sum(others), *others)],
        ]

    headings = ["Shop", "#In stock", "#Zero", "#Negative", "#Not counted", "#Not stocked"]
    return table(headings, [row(shop, lines) for shop, lines in zip(shops, files, strict=True)], label="Locations")


def first_lines(lines: Counts) -> h.Node:
    def row(at: int) -> h.Element:
        amount, _, currency = cell(lines.prices, at).partition(" ")
        return h.tr[
            [h.td[cell(column, at)] for column in (lines.names, lines.skus, lines.barcodes)],
            h.td(".num")[lines.counts[at] or "not counted"],
            h.td(".num")[priced(Decimal(amount) if amount else None, currency)],
        ]

    rows = [row(at) for at in range(min(len(lines.names), LINES_SHOWN))]
    return table(["First items", "SKU", "Barcode", "#Count", "#Price"], rows, label="First items")


def changes(shop_name: str, found: Difference) -> h.Node:
    total = found.changed + found.added + found.removed
    heading = f"{shop_name}: {found.changed:,} changed, {found.added:,} new, {found.removed:,} no longer listed"
    rows = [
        h.tr[h.td[name], h.td(".num")[before], h.td(".num")[h.strong[after]]] for name, before, after in found.shown
    ]
    return [
        h.h3[heading if total else f"{shop_name}: no count changes"],
        bool(rows) and table(["Item", "#Now", "#After"], rows, label=f"Changes at {shop_name}"),
        total > len(rows) and h.p(".muted")[f"And {total - len(rows):,} more."],
    ]
