"""The top of the page: the scale, each bag's fill and limit, and what can be done next."""

from collections.abc import Iterator

import htpy as h

from ...ui import controls
from ...ui.parts import badge, count
from ..amounts import amount, weight
from ..gear import ChooseUnits
from ..model import Packing
from ..repacking import FindRepack
from ..rules.allowances import BagAllowance
from ..rules.survey import Survey, survey
from ..rules.violations import blocking, repackable
from ..sealing import AskToSeal
from ..stocking import ExportList, PrintChecklist
from ..trip_edits import SetLimit
from .drawings import dial, fill, total_limit
from .look import VERDICTS, cited, drawn_once


def _limit_form(allowed: BagAllowance, imperial: bool) -> h.Element:
    bag = allowed.bag
    shown = None if bag.limit_grams is None else weight(bag.limit_grams, imperial)
    hint = f"Limit in {'lb' if imperial else 'kg'}"
    return controls.form(SetLimit, {"bag_id": bag.id, "imperial": imperial}, class_="bag-limit no-print")[
        h.input(
            name="limit", value=shown, placeholder=hint, aria_label=f"Weight limit of {bag.name}", autocomplete="off"
        ),
        controls.submit("Set limit", look="small", aria_label=f"Set limit of {bag.name}"),
    ]


def _bag(packing: Packing, seen: Survey, allowed: BagAllowance, imperial: bool) -> h.Element:
    bag, grams, airline = allowed.bag, seen.grams[allowed.bag.id], packing.trip.airline
    pinned = sum(item.grams_on_scale for key in packing.pins if (item := packing.items[key]).bag_id == bag.id)
    empty = bag.empty_grams or 0
    reading = weight(grams, imperial) + (f" of {weight(allowed.grams, imperial)}" if allowed.grams else "")
    volume = next((cap for cap in seen.caps if cap.unit == "L" and bag.id in cap.places), None)
    unlimited = "No limit of its own: " if allowed.confirmed else "No limit known"
    return h.li(id=f"fill-{bag.id}")[
        h.div(".row.spread")[
            h.span(".row")[h.strong[bag.name], bool(seen.taken) and badge(*VERDICTS[seen.verdicts[bag.id]])],
            h.span(".num")[
                reading,
                volume is not None and f" · {amount(volume.used(seen.contents), 'L')} of {amount(volume.limit, 'L')}",
            ],
        ],
        fill([("shell", empty), ("pinned", pinned), ("load", grams - empty - pinned)], allowed.grams, reading),
        h.div(".bag-under")[
            h.p(".muted")[
                ("Limit: " if allowed.confirmed else "Unconfirmed limit: ") if allowed.grams else unlimited,
                (allowed.grams is not None or allowed.confirmed) and cited(allowed.source),
                [" · ", controls.outside_link(airline.name, airline.link)] if airline and allowed.published else None,
            ],
            not packing.sealed and _limit_form(allowed, imperial),
        ],
    ]


def _combined(seen: Survey, imperial: bool) -> Iterator[h.Element]:
    for cap in seen.caps:
        if cap.code == "COMBINED_OVERWEIGHT":
            used = cap.used(seen.contents)
            reading = f"{weight(used, imperial)} of {weight(cap.limit, imperial)}"
            yield h.li[
                h.div(".row.spread")[h.strong[cap.what], h.span(".num")[reading]],
                fill([("load", used)], cap.limit, reading),
                h.p(".muted")["Limit: " if cap.confirmed else "Unconfirmed limit: ", cited(cap.source)],
            ]


def _units(imperial: bool) -> h.Element:
    choices = [
        controls.button(text, ChooseUnits(imperial=one), look="small", aria_pressed=str(one == imperial).lower())
        for text, one in (("kg", False), ("lb oz", True))
    ]
    return h.div(".bag-units", role="group", aria_label="Units")[choices]


def _actions(packing: Packing, imperial: bool) -> h.Element:
    """An empty go-bag can be repacked, which lists what to get. Any other empty trip has nothing to act on."""
    begun = bool(packing.items) or packing.evacuates
    steps = [
        controls.button("Repack", FindRepack(), look="primary" if repackable(packing) else ""),
        controls.button("Seal", AskToSeal(), look="" if blocking(packing) else "primary"),
    ]
    copies = [
        controls.button("Print checklist", PrintChecklist(), look="quiet"),
        controls.button("Export CSV", ExportList(), look="quiet"),
    ]
    return h.div(".row.bag-next.no-print")[
        h.div(".row")[begun and not packing.sealed and steps],
        h.div(".row.bag-copies")[bool(packing.items) and copies],
        _units(imperial),
    ]


@drawn_once
def scale(packing: Packing, imperial: bool) -> h.Element:
    seen = survey(packing)
    is_over = "over" in seen.verdicts.values()
    legend = [("shell", "empty bag")] * any(bag.empty_grams for bag in packing.bags)
    legend += [("pinned", "pinned")] * bool(packing.pins) + [("excess", "over the limit")] * is_over
    return h.section("#scale.panel", aria_label="The scale")[
        h.div(".bag-scale")[
            h.div(class_=["bag-reading", {"over": is_over, "unused": not seen.total_grams}])[
                dial(seen.total_grams, total_limit(seen), imperial),
                h.div[
                    h.p(".bag-total")[
                        "at least " if seen.unweighed else bool(seen.estimated) and "about ",
                        h.strong[weight(seen.total_grams, imperial)],
                    ],
                    h.p(".muted")[
                        "on the scale",
                        seen.worn_grams > 0 and f", and {weight(seen.worn_grams, imperial)} worn",
                        bool(seen.unweighed) and f"; {count(len(seen.unweighed), 'item')} not weighed",
                    ],
                ],
            ],
            h.div(".stack")[
                h.ul(".plain.bag-fills")[
                    [_bag(packing, seen, allowed, imperial) for allowed in seen.allowances.values()],
                    _combined(seen, imperial),
                ],
                h.p(".bag-legend.muted.no-print", aria_hidden="true")[
                    [h.span(class_=look)[text] for look, text in legend]
                ],
            ],
        ],
        _actions(packing, imperial),
    ]
