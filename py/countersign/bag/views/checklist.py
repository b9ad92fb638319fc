"""The list to tick while packing, which is also what prints."""

from itertools import groupby

import htpy as h
from markupsafe import Markup

from ...kernel.memo import remembered
from ...ui import controls
from ...ui.parts import badge, empty
from ..checklist import Tick
from ..model import MOST_ITEMS, Item, Packing
from .items import grouped
from .look import drawn_once


@remembered(MOST_ITEMS + 100)
def _line(item: Item, ticked: bool, pinned: bool, sealed: bool) -> Markup:
    words = h.span[
        f"{item.quantity} × " if item.quantity > 1 else None,
        item.name,
        item.worn > 0 and h.span(".muted")[" (wear it)" if item.quantity == 1 else f" (wear {item.worn})"],
        pinned and [" ", badge("Pinned", "person")],
        item.to_get and not ticked and [" ", badge("To get", "warn")],
    ]
    state = {"role": "checkbox", "aria_checked": str(ticked).lower(), "aria_label": f"Packed: {item.name}"}
    tick = controls.button(words, Tick(item_id=item.id, done=not ticked), look="bag-tick", disabled=sealed, **state)
    return Markup(h.li(id=f"tick-{item.id}")[tick])


@drawn_once
def checklist_tab(packing: Packing) -> h.Node:
    ordered, headings, _ = grouped(packing.items, packing.bags)
    taken = [item for item in ordered if item.quantity]
    if not taken:
        return empty("Nothing to tick yet", "What you add to the trip is listed here, to tick off as you pack.")
    done = f"{len(packing.ticked):,} of {len(taken):,} packed"
    return [
        h.div(".no-print")[h.p[done], h.progress(max=len(taken), value=len(packing.ticked), aria_label=done)],
        h.div(".bag-checklist")[
            [
                h.section[
                    heading and h.h3[heading],
                    h.ul(".plain")[
                        Markup(
                            "".join(
                                _line(i, i.id in packing.ticked, i.id in packing.pins, packing.sealed) for i in items
                            )
                        )
                    ],
                ]
                for heading, items in groupby(taken, lambda item: headings[item.id])
            ]
        ],
    ]
