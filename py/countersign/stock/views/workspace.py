"""The tabs, and what must be said above them. Only the open tab is drawn, and its module is loaded only then."""

import htpy as h

from ...formats.money import CURRENCIES
from ...ui import controls
from ...ui.parts import badge, callout, empty, panel
from ..exchange.posting import PutStrayAway
from ..model import Shop
from ..shelves import shelves_of
from ..shortages import board
from . import shortages_tab
from .common import DETAILS, View, currency_question, go

_TABS = {
    "shortages": "Shortages",
    "stock": "Stock",
    "transfers": "Transfers",
    "shops": "Shops",
    "share": "Share",
    "out": "Till and accounts",
}


def _welcome(screen: View) -> h.Node:
    from .shops_tab import add_shop

    return [
        empty(
            "Bring in your stock",
            [
                "Choose Import, or drop your till's export here: Shopify, Square, WooCommerce, Lightspeed, or any "
                "table with a name and a quantity. It stays in this browser. Or ",
                h.a(href=f"{screen.site}stock/#sample=hardware")["try the hardware shop"],
                ".",
            ],
        ),
        panel("Or start by typing", add_shop(None)),
    ]


def _stray(token: str) -> h.Node:
    from ...ui.sharing import elsewhere

    dismiss = controls.button("Put it away", PutStrayAway(), look="small")
    return h.div(".stack.no-print")[elsewhere(token, page="stock/", noun="network"), h.div[dismiss]]


def _tab(screen: View, tab: str, home: Shop | None) -> h.Node:
    if tab == "transfers":
        from . import transfers_tab

        return transfers_tab.view(screen)
    if tab == "out":
        from . import out_tab

        return out_tab.view(screen)
    if tab == "shops" or home is None:
        from . import shops_tab

        return [
            home is None and callout("Add your own shop, or import its stock.", "warn"),
            shops_tab.view(screen, home),
        ]
    if item := shelves_of(screen.record).find_item(screen.params.get("item", "")):
        from . import item_view

        return item_view.view(screen, home, item)
    if tab == "stock":
        from . import stock_tab

        return stock_tab.view(screen, home)
    if tab == "share":
        from . import share_tab

        return share_tab.view(screen, home)
    return shortages_tab.view(screen, home)


def _notices(screen: View, tab: str) -> h.Node:
    shelves = shelves_of(screen.record)
    stated_elsewhere = any(shop.currency in CURRENCIES for shop in screen.state.shops.values())
    unsure = screen.state.home() and shelves.currency not in CURRENCIES and stated_elsewhere and tab != "share"
    waiting = [t for t in shelves.flows.open if t.untold or t.stage in ("requested", "accepted")]
    newest = next(iter(shelves.flows.untold), None) or next(reversed(waiting), None)
    return [
        screen.record.sample and h.p(".muted")["These shops are fictional, and the neighbours consent at once."],
        unsure and currency_question(shelves.currency, "Until you do, they are not compared with a neighbour's."),
        newest
        and tab != "transfers"
        and callout(
            h.div(".row.spread")[
                h.p[h.strong[f"{newest.reference}: "], f"{newest.terms}. ", _NEXT[newest.untold or newest.stage]],
                controls.show_button("Follow it", go("transfers", transfer=newest.id), look="small"),
            ],
            "good" if newest.stage == "accepted" and not newest.untold else "warn",
        ),
    ]


_NEXT: dict[object, str] = {
    True: "There is a signed message for you to send.",
    "requested": "It waits for an answer.",
    "accepted": "It is ready to be dispatched.",
}


def view(screen: View) -> h.Node:
    state = screen.state
    stray = state.stray and _stray(state.stray)
    if not state.shops:
        return [stray, _welcome(screen)]
    if screen.params.get("paper"):
        from . import papers

        if paper := papers.view(screen):
            return paper
    shelves = shelves_of(screen.record)
    shortages = board(shelves, None)
    tab = screen.params["tab"] if screen.params.get("tab") in _TABS else "shortages" if shortages else "stock"
    numbers = {"shortages": shortages.uncovered, "transfers": len(shelves.flows.open)}
    labels = {key: [name, bool(numbers.get(key)) and badge(f"{numbers[key]:,}")] for key, name in _TABS.items()}
    return [
        stray,
        _notices(screen, tab),
        controls.tabs("tab", labels, tab, label="Stock", resets=DETAILS),
        _tab(screen, tab, state.home()),
    ]
