"""The shortage board, and the one plan that covers it."""

from collections.abc import Sequence
from decimal import Decimal

import htpy as h

from ...kernel.door import Door
from ...kernel.models import Id
from ...kernel.record import PERSON_OR_AGENT
from ...ui import controls
from ...ui.parts import badge, callout, count, empty, moment, panel
from ...ui.replies import Reply, Reveal
from ...ui.tasks import Task
from ..model import Network, Shop
from ..money import priced
from ..plan import Plan, Run, current_plan, make_plan
from ..ranking import sources
from ..search import suggestions
from ..shelves import Shelves, shelves_of
from ..shortages import Shortage, board
from ..tools.moving import prepare_plan
from .common import View, chosen_shop, dotted, go, item_link, kilometres, look_at_item, pickup, shop_chooser
from .drawings import bar
from .network_map import network_map

SHORTAGES_PER_PAGE = 10
LINES_UNFOLDED = 6
MOST_GAPS_SHOWN = 100


class MakePlan(Task[Network]):
    by = PERSON_OR_AGENT
    shop_id: Id | None

    async def run(self, door: Door[Network]) -> Sequence[Reply]:
        await make_plan(door, self.shop_id)
        return [Reveal("stock-plan")]


class PreparePlan(Task[Network]):
    by = PERSON_OR_AGENT
    plan_id: Id

    async def run(self, door: Door[Network]) -> Sequence[Reply]:
        await prepare_plan(door, self.plan_id)
        return []


def _best_source(shelves: Shelves, short: Shortage) -> h.Node:
    line = short.line
    found = [source for source in sources(shelves, line.item.id, line.shop, short.quantity) if source.line.available]
    if not found:
        alike = len(suggestions(shelves, line.item))
        return badge(f"{count(alike, 'look-alike')} to check", "warn") if alike else badge("No source", "bad")
    best = found[0].line
    price = "price unknown" if best.price is None else f"{priced(best.price, best.currency)} each"
    return h.div[h.span(".muted")["Best: "], best.shop.name, dotted(f"{best.available:,} to spare", price)]


def _row(shelves: Shelves, short: Shortage, name_shop: bool) -> h.Element:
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
                badge(f"Short {short.quantity:,}", "bad") if short.needs else badge("Covered", "good"),
                short.incoming > 0 and badge(f"{short.incoming:,} incoming", "good"),
                short.proposed > 0 and badge(f"{short.proposed:,} to approve", "warn"),
            ],
            bar(fill, sum(fill.values())),
        ],
        h.div[bool(short.needs) and _best_source(shelves, short)],
        bool(short.needs)
        and controls.button(
            "Sources",
            look_at_item(line.item, line.shop.id),
            look="small",
            aria_label=f"Sources for {line.item.name}" + f" at {line.shop.name}" * name_shop,
        ),
    ]


def _folded(lines: Sequence[h.Element]) -> h.Node:
    rest = lines[LINES_UNFOLDED:]
    return [
        h.ul(".plain")[lines[:LINES_UNFOLDED]],
        bool(rest) and h.details[h.summary[f"{len(rest):,} more"], h.ul(".plain")[rest]],
    ]


def _run(run: Run, name_shop: bool) -> h.Element:
    trip = run.trip
    lines = [
        h.li(".stock-figure")[
            f"{terms.quantity:,} × {terms.item.name}", h.span(".num")[priced(terms.total, terms.currency)]
        ]
        for terms in run.transfers
    ]
    return h.li[
        h.h3[trip.source.name, name_shop and f" to {trip.destination.name}"],
        dotted(kilometres(trip.km), pickup(trip.source.pickup_minutes), f"the trip counts as {priced(trip.cost, '')}"),
        _folded(lines),
    ]


def _comparison(plan: Plan) -> h.Node:
    def row(label: str, cost: Decimal, trips: int, part: str) -> h.Element:
        figure = h.strong(".num")[priced(cost, plan.currency)]
        return h.div[h.div(".stock-figure")[f"{label}, {count(trips, 'trip')}", figure], bar({part: cost}, dearer)]

    dearer = max(plan.cost, plan.one_by_one_cost)
    by_hand = "Best source item by item" + " (covers less)" * plan.one_by_one_covers_less
    proof = f"A better plan could save at most {plan.could_save:.1%}." if plan.could_save else "No plan costs less."
    cautious = plan.unknown and f" Unknown, and so assumed: {', '.join(plan.unknown)}."
    unpriced = "price" in plan.unknown and " Goods that no shop has a price for are left out."
    return [
        row("This plan", plan.cost, len(plan.runs), "accepted"),
        row(by_hand, plan.one_by_one_cost, plan.one_by_one_trips, "trip"),
        h.p(".muted")["Goods plus trips, by your weights. ", proof, cautious or None, unpriced],
    ]


def _plan(screen: View, plan: Plan, centre: Shop, name_shop: bool) -> h.Element:
    routes = [(run.trip.source.id, run.trip.destination.id) for run in plan.runs]
    gaps = [h.li[h.strong[gap.what(centre)], f": {gap.why}"] for gap in plan.gaps[:MOST_GAPS_SHOWN]]
    label = f"Prepare {count(len(plan.transfers), 'transfer')}"
    body = [
        h.div(".stock-beside")[
            h.div(".stack")[_comparison(plan), h.ul(".stock-runs")[[_run(run, name_shop) for run in plan.runs]]],
            network_map(screen.state, centre, routes),
        ]
        if plan.runs
        else h.p["There is nothing more to fetch."],
        bool(gaps)
        and callout(
            [h.strong[f"{count(len(plan.gaps), 'shortage')} cannot be covered in full"], _folded(gaps)], "warn"
        ),
        plan.left_out > 0 and h.p(".muted")[f"{count(plan.left_out, 'more shortage')} must wait for the next plan."],
    ]
    prepare = bool(plan.runs) and controls.button(label, PreparePlan(plan_id=plan.id), look="primary")
    return panel("The cheapest plan", body, actions=prepare, id="stock-plan", tabindex="-1")


def view(screen: View, home: Shop) -> h.Node:
    shelves, own = shelves_of(screen.record), screen.state.own_shops()
    shop = chosen_shop(screen, "shop", own)
    shop_id, name_shop = shop.id if shop else None, shop is None and len(own) > 1
    shortages, plan = board(shelves, shop_id), current_plan(screen.record, shop_id)
    shown, pager = controls.paged(shortages, screen.params, size=SHORTAGES_PER_PAGE)
    planning = controls.button("Plan the cheapest rescue", MakePlan(shop_id=shop_id), look="primary")
    finding: h.Node = [
        controls.show_button("Find an item", go("stock"), look="link"),
        " to note a customer's request, set its reorder point, or fetch it from another shop.",
    ]
    listed = (
        [
            h.ul(".stock-rows.stock-board")[[_row(shelves, short, name_shop) for short in shown]],
            pager,
            h.p(".muted")[finding],
        ]
        if shown
        else empty(
            "Nothing is short",
            ["An item appears here when it is below its reorder point, oversold, or wanted by a customer. ", finding],
        )
    )
    return [
        plan is not None and _plan(screen, plan, shop or home, name_shop),
        panel(
            f"{count(shortages.uncovered, 'shortage')}" if shortages.uncovered else "Shortages",
            listed,
            actions=[
                shop_chooser("At", "shop", own, shop, everyone="All my shops"),
                shortages.uncovered > 0 and plan is None and planning,
            ],
        ),
    ]
