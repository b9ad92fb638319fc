"""The shortage board."""

from datetime import datetime

import htpy as h

from ...formats.shown import number
from ...ui import controls
from ...ui.parts import badge, count, empty, moment, panel
from ..model import Shop
from ..money import priced
from ..plan import current_plan
from ..ranking import sources
from ..search import suggestions
from ..shelves import Shelves, shelves_of
from ..shortages import Shortage, board, has_reorder_points
from . import plan_panel
from .common import View, chosen_shop, dotted, go, item_link, look_at_item, shop_chooser
from .drawings import bar

SHORTAGES_PER_PAGE = 10


def _best_source(shelves: Shelves, short: Shortage, now: datetime) -> h.Node:
    line = short.line
    found = sources(shelves, line.item.id, line.shop, None, now)
    if not found:
        alike = len(suggestions(shelves, line.item))
        return badge(f"{count(alike, 'look-alike')} to check", "warn") if alike else badge("No source", "bad")
    best = found[0].line
    price = "price unknown" if best.price is None else f"{priced(best.price, best.currency)} each"
    label = "Best: " if len(found) > 1 else "Only source: "
    return h.div[
        h.span(".muted")[label], best.shop.name, dotted(f"{number(best.available)} to spare", price, found[0].obstacle)
    ]


def _row(shelves: Shelves, short: Shortage, name_shop: bool, now: datetime) -> h.Element:
    line = short.line
    fill = {"on hand": max(int(line.count or 0), 0), "incoming": short.incoming, "short": short.quantity}
    return h.li(id=f"short-{line.shop.id}-{line.item.id}")[
        h.div[
            item_link(line.item, line.shop.id),
            dotted(
                name_shop and line.shop.name,
                line.count_in_words + " on hand" * (line.count is not None),
                short.cause,
                short.need_by is not None and ["by ", moment(short.need_by)],
            ),
        ],
        h.div(".stock-gauge")[
            h.div(".row")[
                badge(f"Short {number(short.quantity)}", "bad") if short.needs else badge("Covered", "good"),
                short.incoming > 0 and badge(f"{number(short.incoming)} incoming", "good"),
                short.proposed > 0 and badge(f"{number(short.proposed)} to approve", "warn"),
            ],
            bar(fill, sum(fill.values())),
        ],
        h.div[short.quantity > short.proposed and _best_source(shelves, short, now)],
        bool(short.needs)
        and controls.button(
            "Sources",
            look_at_item(line.item, line.shop.id),
            look="small",
            aria_label=f"Sources for {line.item.name}" + f" at {line.shop.name}" * name_shop,
        ),
    ]


def _nothing_short(shelves: Shelves, shops: list[Shop], finding: h.Node) -> h.Element:
    when = "An item appears here when it is below its reorder point, oversold, or wanted by a customer. "
    if any(has_reorder_points(shelves, shop) for shop in shops):
        return empty("Nothing is short", [when, finding])
    setting = controls.show_button("Set a usual reorder point", go("shops", edit=shops[0].id), look="link")
    return empty("No reorder points yet", [when, setting, " for the whole shop. ", finding])


def view(screen: View, home: Shop) -> h.Node:
    shelves, own = shelves_of(screen.record), screen.state.own_shops()
    shop = chosen_shop(screen, "shop", own)
    shop_id, name_shop = shop.id if shop else None, shop is None and len(own) > 1
    most_trips = controls.number_param(screen.params, "trips") or None
    shortages, plan = board(shelves, shop_id), current_plan(screen.record, shop_id, most_trips)
    shown, pager = controls.paged(shortages, screen.params, size=SHORTAGES_PER_PAGE)
    planning = controls.button("Plan the cheapest rescue", plan_panel.MakePlan(shop_id=shop_id), look="primary")
    finding: h.Node = [
        controls.show_button("Find an item", go("stock"), look="link"),
        " to note a customer's request, set its reorder point, or fetch it from another shop.",
    ]
    listed = (
        [
            h.ul(".stock-rows.stock-board")[[_row(shelves, short, name_shop, screen.now) for short in shown]],
            pager,
            h.p(".muted")[finding],
        ]
        if shown
        else _nothing_short(shelves, [shop] if shop else own, finding)
    )
    return [
        plan is not None and plan_panel.view(screen, plan, shop, home, most_trips),
        panel(
            f"{count(shortages.uncovered, 'shortage')}" if shortages.uncovered else "Shortages",
            listed,
            actions=[
                shop_chooser("At", "shop", own, shop, everyone="All my shops"),
                shortages.uncovered > 0 and plan is None and planning,
            ],
        ),
    ]
