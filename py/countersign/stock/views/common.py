"""Words and controls that several tabs share."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TypeVarTuple

import htpy as h
from markupsafe import Markup

from ...formats.money import CURRENCIES, currencies_of
from ...formats.shown import number
from ...kernel.door import Door
from ...kernel.memo import remembered
from ...kernel.record import PERSON_OR_AGENT
from ...ui import controls
from ...ui.page import Screen
from ...ui.parts import callout, count
from ...ui.replies import Reply, Reveal, Show
from ...ui.tasks import Task
from ..model import Item, Network, Shop
from ..shop_edits import ChooseCurrency

View = Screen[Network]
P = TypeVarTuple("P")

DETAILS = (
    "page",
    "item",
    "to",
    "qty",
    "sources",
    "counts",
    "paper",
    "of",
    "transfer",
    "edit",
    "qr",
    "shop",
    "q",
    "trips",
)
"""The parameters that belong to one tab, and go when it is left."""


def drawn_once(most: int) -> Callable[[Callable[[*P], h.Node]], Callable[[*P], Markup]]:
    """For a piece that most writes leave as it was. A line, shop or transfer keeps its identity until it changes."""

    def decorate(draw: Callable[[*P], h.Node]) -> Callable[[*P], Markup]:
        @remembered(most)
        def as_markup(*arguments: *P) -> Markup:
            return Markup(h.fragment[draw(*arguments)])

        return as_markup

    return decorate


def go(tab: str, **params: str) -> dict[str, str]:
    return {**dict.fromkeys(DETAILS, ""), "tab": tab, **params}


class Look(Task[Network]):
    """Shows something that replaces a list, and brings its top into sight."""

    by = PERSON_OR_AGENT
    params: dict[str, str]
    element_id: str

    async def run(self, door: Door[Network]) -> Sequence[Reply]:
        return [Show(self.params), Reveal(self.element_id)]


def look_at_item(item: Item, destination_id: str = "") -> Look:
    return Look(params={"item": item.id, "to": destination_id, "qty": "", "edit": ""}, element_id="stock-item")


def item_link(item: Item, destination_id: str = "") -> h.Node:
    return controls.button(item.name, look_at_item(item, destination_id), look="link")


def paper_button(text: str, kind: str, key: str, **attributes: h.Attribute) -> h.Node:
    look = Look(params={"paper": kind, "of": key}, element_id="stock-paper")
    return controls.button(text, look, look="small", **attributes)


def chosen_shop(screen: View, param: str, shops: Sequence[Shop]) -> Shop | None:
    return next((shop for shop in shops if shop.id == screen.params.get(param)), None)


def shop_chooser(label: str, param: str, shops: Sequence[Shop], chosen: Shop | None, *, everyone: str = "") -> h.Node:
    return _chooser(label, param, chosen, everyone, *shops)


@drawn_once(8)
def _chooser(label: str, param: str, chosen: Shop | None, everyone: str, *shops: Shop) -> h.Node:
    options = [("", everyone)] * bool(everyone) + [(shop.id, shop.name) for shop in shops]
    return len(shops) > 1 and controls.choice(
        label, param, options, chosen.id if chosen else "", id=f"choose-{param}", data_param=param, data_resets="page"
    )


def number_field(label: str, name: str, value: object = None, *, least: int = 0, **more: h.Attribute) -> h.Element:
    return controls.field(label, name, value, type="number", min=least, inputmode="numeric", **more)


def decimal_field(label: str, name: str, value: object = None, **more: h.Attribute) -> h.Element:
    return controls.field(label, name, value, type="number", step="any", **more)


def age(at: datetime | None, now: datetime) -> str:
    if at is None:
        return "never counted"
    hours = int((now - at).total_seconds() // 3600)
    return "counted " + (
        "within the hour"
        if hours < 1
        else f"{count(hours, 'hour')} ago"
        if hours < 48
        else f"{number(hours // 24)} days ago"
    )


def kilometres(km: float | None) -> str:
    return "distance unknown" if km is None else f"{number(km, 1)} km"


def pickup(minutes: int | None) -> str:
    if minutes is None:
        return "pickup time unknown"
    return f"ready in {minutes} min" if minutes < 120 else f"ready in {number(minutes / 60, 1)} h"


def reliable(share: float | None, transfers: int) -> str:
    return "reliability unknown" if share is None else f"{share:.0%} reliable ({count(transfers, 'transfer')})"


def dotted(*parts: h.Node) -> h.Element:
    return h.p(".muted.dotted")[[h.span[part] for part in parts if part]]


def beside(main: h.Node, drawing: h.Node) -> h.Element:
    stacked = h.div(".stack")[main]
    return h.div(".stock-beside")[stacked, drawing] if drawing else stacked


@drawn_once(2)
def currency_question(sign: str, why: str) -> h.Element:
    options = [("", "Choose…"), *((code, code) for code in sorted(currencies_of(sign) or CURRENCIES))]
    asking = controls.form(ChooseCurrency, class_="fields stock-currency")[
        controls.choice("Your currency", "currency", options, required=True), controls.submit("Save currency", look="")
    ]
    return callout([h.p[f"Your files do not say which currency your prices are in. {why}"], asking], "warn")
