"""One plan for all shortages: which shops to visit, and what to take from each."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from ..kernel.digests import digest
from ..kernel.door import Door
from ..kernel.errors import Refusal
from ..kernel.memo import remembered
from ..kernel.record import Record
from . import allocation
from .allocation import Demand, Option, Problem
from .model import MOST_UNITS, Network, Shop, Terms
from .ranking import Trip, common_currency, trips_to, unit_costs
from .shelves import Line, Shelves, shelves_of
from .shortages import Need, Shortage, board
from .transfers import terms_for

MOST_SHORTAGES = 120
"""Each transfer gets a card, and a record holds 200."""
MOST_LOOKED_AT = 1000
_ALL = "all"


@dataclass(frozen=True)
class Run:
    trip: Trip
    transfers: list[Terms]


@dataclass(frozen=True)
class Gap:
    line: Line
    quantity: int
    why: str

    def what(self, home: Shop) -> str:
        line = self.line
        return f"{self.quantity:,} × {line.item.name}" + f" at {line.shop.name}" * (line.shop.id != home.id)


@dataclass(frozen=True)
class Plan:
    id: str
    runs: list[Run]
    gaps: list[Gap]
    left_out: int
    """Shortages beyond what one plan takes on."""
    currency: str
    cost: Decimal
    one_by_one_cost: Decimal
    one_by_one_trips: int
    one_by_one_covers_less: bool
    could_save: float
    """The share of the cost that a better plan could save at most, if the solver ran out of time."""

    @property
    def transfers(self) -> list[Terms]:
        return [terms for run in self.runs for terms in run.transfers]

    @property
    def unknown(self) -> list[str]:
        unpriced = ["price"] * any(terms.price is None for terms in self.transfers)
        return list(dict.fromkeys(unpriced + [name for run in self.runs for name in run.trip.unknown]))


@dataclass(frozen=True)
class _Want:
    shortage: Shortage
    need: Need
    lines: list[Line]
    """The other shops' lines that have any to spare."""


def _wants(shelves: Shelves, shortage: Shortage) -> Iterator[_Want]:
    line, asked_for = shortage.line, shortage.proposed
    lines = [other for other in shelves.lines_like(line.item.id) if other.available and other.shop is not line.shop]
    for need in shortage.needs:
        met = min(asked_for, need.quantity)
        asked_for -= met
        if need.quantity > met:
            yield _Want(shortage, Need(min(need.quantity - met, MOST_UNITS), need.need_by, need.for_customer), lines)


def _gather(shelves: Shelves, shop_id: str | None) -> tuple[list[_Want], int]:
    shortages = board(shelves, shop_id)
    wants: list[_Want] = []
    looked_at = with_sources = 0
    while looked_at < min(shortages.uncovered, MOST_LOOKED_AT) and with_sources < MOST_SHORTAGES:
        found = list(_wants(shelves, shortages[looked_at]))
        wants += found
        looked_at += 1
        with_sources += bool(found and found[0].lines)
    return sorted(wants, key=lambda want: want.need.urgency), shortages.uncovered - looked_at


def _obstacle(trip: Trip, need: Need, now: datetime) -> str | None:
    if need.need_by is None:
        return None
    if trip.minutes_to_arrive is None:
        return "a source's pickup time is unknown, so it may be late"
    return (
        "a source cannot get it here in time"
        if trip.minutes_to_arrive * 60 > (need.need_by - now).total_seconds()
        else None
    )


def _pose(shelves: Shelves, wants: list[_Want], currency: str, now: datetime) -> tuple[Problem, list[str]]:
    """The problem, and for each want why it would fall short."""
    proposed: Counter[Hashable] = Counter()
    for terms in shelves.pending:
        proposed[terms.source_id, terms.item.id] += terms.quantity
    demands, excuses = [], []
    lots: dict[Hashable, int] = {}
    trip_costs: dict[Hashable, Decimal] = {}
    for want in wants:
        line = want.shortage.line
        trips = trips_to(shelves, line.shop.id)
        alike = shelves.lines_like(line.item.id)
        costs, options = unit_costs(shelves, alike, currency), []
        uncounted = any(other.count is None and other.stocked and other.shop is not line.shop for other in alike)
        obstacles = ["a shop that lists it has not counted it"] * uncounted
        for source in want.lines:
            trip, lot, route = trips[source.shop.id], (source.shop.id, source.item.id), (source.shop.id, line.shop.id)
            if source.shop.id not in costs:
                obstacles.append("a source's price is in another currency")
            elif obstacle := _obstacle(trip, want.need, now):
                obstacles.append(obstacle)
            else:
                lots[lot], trip_costs[route] = max(source.available - proposed[lot], 0), trip.cost
                options.append(Option(lot, route, costs[source.shop.id]))
        demands.append(Demand(want.need.quantity, options))
        excuses.append("; ".join(dict.fromkeys(obstacles)) or f"no shop has any {'more ' * bool(options)}to spare")
    return Problem(demands, lots, trip_costs), excuses


@remembered(4)
def _made(shelves: Shelves, shop_id: str | None) -> dict[str, Plan]:
    """Holds the plan for this very state, once there is one. Solving waits, so a view can only look here."""
    return {}


def current_plan(record: Record[Network], shop_id: str | None) -> Plan | None:
    return _made(shelves_of(record), shop_id).get("plan")


async def make_plan(door: Door[Network], shop_id: str | None) -> Plan:
    shelves = shelves_of(door.record)
    home = shelves.state.shop(shop_id) if shop_id else shelves.state.home()
    if home is None:
        raise Refusal("NOT_FOUND", "There is no shop yet. The merchant must import a stock file or add a shop.")
    wants, left_out = _gather(shelves, shop_id)
    currency = common_currency(shelves, home, (line for want in wants for line in want.lines))
    problem, excuses = _pose(shelves, wants, currency, door.host.now())
    if not (_last_solved and _last_solved[0][0] == problem):
        _last_solved[:] = [(problem, *await allocation.cheapest(problem, door.host.solver))]
    _, best, could_save = _last_solved[0]

    takes: Counter[tuple[str, str, str]] = Counter()
    gaps = []
    for want, taken, excuse in zip(wants, best, excuses, strict=True):
        sources = {(line.shop.id, line.item.id): line for line in want.lines}
        for lot, line in sources.items():
            if units := sum(units for option, units in taken.items() if option.lot == lot):
                takes[line.shop.id, want.shortage.line.shop.id, line.item.id] += units
        if missing := want.need.quantity - taken.total():
            gaps.append(Gap(want.shortage.line, missing, excuse))
    runs: dict[tuple[str, str], Run] = {}
    for (source_id, destination_id, item_id), units in takes.items():
        run = runs.setdefault((source_id, destination_id), Run(trips_to(shelves, destination_id)[source_id], []))
        run.transfers.append(terms_for(shelves, source_id, destination_id, item_id, units))
    by_hand = allocation.one_by_one(problem)
    plan = _made(shelves, shop_id)["plan"] = Plan(
        id=f"plan.{shop_id or _ALL}.{digest([run.transfers for run in runs.values()])[:10]}",
        runs=list(runs.values()),
        gaps=gaps,
        left_out=left_out,
        currency=currency,
        cost=round(problem.cost(best), 2),
        one_by_one_cost=round(problem.cost(by_hand), 2),
        one_by_one_trips=len({option.trip for taken in by_hand for option in taken}),
        one_by_one_covers_less=sum(map(Counter.total, by_hand)) < takes.total(),
        could_save=could_save,
    )
    return plan


# The solver may break ties differently each time. Keeping its last answer keeps a plan's id good until it is used.
_last_solved: list[tuple[Problem, allocation.Allocation, float]] = []


async def plan_named(door: Door[Network], plan_id: str) -> Plan:
    """The plan, if it is still the best one."""
    scope = plan_id.removeprefix("plan.").partition(".")[0]
    if scope != _ALL and scope not in door.state.shops:
        raise Refusal("NOT_FOUND", "There is no such plan. Search with no query for the current one.")
    plan = await make_plan(door, None if scope == _ALL else scope)
    if plan.id != plan_id or not plan.runs:
        raise Refusal("STALE_STOCK", "This plan has been prepared already, or the stock has changed. Plan again.")
    return plan
