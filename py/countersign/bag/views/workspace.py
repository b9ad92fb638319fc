"""The whole workspace: the scale, what is wrong, and one open tab."""

import htpy as h

from ...formats import shown
from ...ui import controls
from ...ui.page import Screen
from ..changes import Change, MakeChange
from ..model import Packing
from ..rules.survey import survey
from .checklist import checklist_tab
from .cupboard import cupboard_tab
from .items import items_tab
from .look import cupboard_of
from .problems import GoToTab, coverage, problems
from .scale import scale
from .trip import route, trip_form, trip_tab

#: A phone shows only the first word.
_TABS = {
    "checklist": "Checklist",
    "trip": h.span["Trip", h.span(".bag-roomy")[" and bags"]],
    "gear": h.span["Gear", h.span(".bag-roomy")[" and kits"]],
}


def _open_tab(screen: Screen[Packing], tab: str, imperial: bool) -> h.Node:
    if tab == "checklist":
        return checklist_tab(screen.state, screen.params)
    if tab == "trip":
        return trip_tab(screen.state, imperial)
    return cupboard_tab(screen) if tab == "gear" else items_tab(screen, imperial)


def _first_step(packing: Packing) -> h.Node:
    if packing.sealed or packing.flies or packing.evacuates:
        return None
    go_bags = tuple(bag.but(kind="go-bag") for bag in packing.bags)
    evacuate = MakeChange(made=Change(bags=go_bags), summary="Made it a go-bag")
    return h.div("#purpose.row.no-print")[
        h.span(".muted")[route(packing.trip) or "Only your own limit applies so far."],
        h.div(".row")[
            controls.button("Set a flight", GoToTab(tab="trip"), look="small"),
            controls.button("Make it a go-bag", evacuate, look="small"),
        ],
    ]


def workspace(screen: Screen[Packing]) -> h.Node:
    packing, imperial = screen.state, cupboard_of(screen).imperial
    taken = len(survey(packing).taken)
    tabs: dict[str, h.Node] = {"": f"Items ({shown.number(taken)})", **_TABS}
    tab = screen.params["tab"] if screen.params.get("tab") in tabs else ""
    return [
        _first_step(packing) or h.p("#route.muted")[route(packing.trip)],
        scale(packing, imperial),
        problems(packing, imperial),
        coverage(packing),
        h.section("#lists.panel", aria_label="The trip’s lists", tabindex="-1")[
            controls.tabs("tab", tabs, tab, label="Bag", resets=("page", "edit", "only", "all")),
            # It is a tool as well, and a tool that came and went with the tab would spend the budget of changes.
            not packing.sealed and h.div("#trip", hidden=tab != "trip")[trip_form(packing.trip, packing.evacuates)],
            h.div(".stack", id=f"tab-{tab or 'items'}")[_open_tab(screen, tab, imperial)],
        ],
    ]
