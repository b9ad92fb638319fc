"""The first rows of a list, as they would be imported."""

from collections.abc import Sequence

import htpy as h

from ...ui.parts import table
from ..model import Item
from .look import weight_of

_ROWS_SHOWN = 8


def imported(items: Sequence[Item], imperial: bool) -> h.Node:
    rows = [
        h.tr[
            h.td[item.name],
            h.td[item.category],
            h.td(".num")[item.quantity, item.worn > 0 and f" ({item.worn} worn)"],
            h.td(".num")[weight_of(item, imperial)],
        ]
        for item in items[:_ROWS_SHOWN]
    ]
    more = len(items) > _ROWS_SHOWN and h.p(".muted")[f"And {len(items) - _ROWS_SHOWN:,} more."]
    return (
        [table(["Item", "Category", "#Count", "#Weight of one"], rows, label="Items in the list"), more]
        if rows
        else None
    )
