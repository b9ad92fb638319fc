"""Words and controls that several tabs share."""

from collections.abc import Sequence
from datetime import datetime

import htpy as h

from ...formats.money import CURRENCIES, currencies_of
from ...ui import controls
from ...ui.page import Screen
from ...ui.parts import callout, count
from ..edits import ChooseCurrency
from ..model import Item, Network, Shop

View = Screen[Network]

DETAILS = ("page", "item", "qty", "paper", "of", "transfer", "edit", "qr", "shop", "q")
"""The parameters that belong to one tab, and go when it is left."""


def go(tab: str, **params: str) -> dict[str, str]:
    return {**dict.fromkeys(DETAILS, ""), "tab": tab, **params}


def item_link(item: Item, **params: str) -> h.Element:
    return controls.show_button(item.name, {"item": item.id, "qty": "", "edit": "", **params}, look="link")


def chosen_shop(screen: View, param: str, shops: Sequence[Shop]) -> Shop | None:
    return next((shop for shop in shops if shop.id == screen.params.get(param)), None)


def shop_chooser(label: str, param: str, shops: Sequence[Shop], chosen: Shop | None, *, everyone: str = "") -> h.Node:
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
        "within the hour" if hours < 1 else f"{count(hours, 'hour')} ago" if hours < 48 else f"{hours // 24:,} days ago"
    )


def kilometres(km: float | None) -> str:
    return "distance unknown" if km is None else f"{km:g} km"


def pickup(minutes: int | None) -> str:
    if minutes is None:
        return "pickup time unknown"
    return f"ready in {minutes} min" if minutes < 120 else f"ready in {round(minutes / 60, 1):g} h"


def reliable(share: float | None, transfers: int) -> str:
    return "reliability unknown" if share is None else f"{share:.0%} delivered in {count(transfers, 'transfer')}"


def dotted(*parts: h.Node) -> h.Element:
    return h.p(".muted.dotted")[[h.span[part] for part in parts if part]]


def currency_question(sign: str, why: str) -> h.Element:
    options = [("", "Choose…"), *((code, code) for code in sorted(currencies_of(sign) or CURRENCIES))]
    asking = controls.form(ChooseCurrency)[
        controls.choice("Your currency", "currency", options, required=True), controls.submit("Save currency", look="")
    ]
    return callout([h.p[f"Your files do not say which currency your prices are in. {why}"], asking], "warn")
