"""The plan as arithmetic: cover all that can be covered, most urgent first, at the least cost in goods and trips."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..kernel.errors import Refusal
from ..kernel.solver import Program, Solver, Variable

SECONDS = 3
_DUST = 1e-5


@dataclass(frozen=True, slots=True)
class Option:
    lot: Hashable
    """The stock that it draws on, which other demands may draw on too."""
    trip: Hashable
    unit_cost: Decimal


@dataclass(frozen=True, slots=True)
class Demand:
    quantity: int
    options: Sequence[Option]


Allocation = list[Counter[Option]]
"""The units that each demand takes."""


@dataclass(frozen=True)
class Problem:
    demands: Sequence[Demand]
    """The most urgent first."""
    lots: Mapping[Hashable, int]
    trips: Mapping[Hashable, Decimal]

    def cost(self, allocation: Allocation) -> Decimal:
        taken = [(option, units) for takes in allocation for option, units in takes.items() if units]
        goods = sum((option.unit_cost * units for option, units in taken), Decimal(0))
        return goods + sum(self.trips[trip] for trip in {option.trip for option, _ in taken})


def one_by_one(problem: Problem) -> Allocation:
    """What a merchant would do by hand: for each item in turn, the source that is best for that item alone."""
    left = dict(problem.lots)
    allocation: Allocation = []
    for demand in problem.demands:
        takes: Counter[Option] = Counter()
        while (wanted := demand.quantity - takes.total()) and (open_ := [o for o in demand.options if left[o.lot]]):
            best = min(open_, key=lambda o: (left[o.lot] < wanted, o.unit_cost * wanted + problem.trips[o.trip]))
            takes[best] = min(wanted, left[best.lot])
            left[best.lot] -= takes[best]
        allocation.append(takes)
    return allocation


def fullest(problem: Problem) -> Allocation:
    """Covers each demand as far as it can without taking from a more urgent one, which may be moved to another lot."""
    left = dict(problem.lots)
    allocation: Allocation = [Counter() for _ in problem.demands]
    users: dict[Hashable, dict[int, Option]] = {lot: {} for lot in left}

    def find(at: int, wanted: int, tried: set[Hashable]) -> int:
        options = problem.demands[at].options
        for option in sorted(options, key=lambda option: not left[option.lot]):
            if option.lot in tried:
                continue
            tried.add(option.lot)
            units = min(wanted, left[option.lot])
            left[option.lot] -= units
            for other, theirs in users[option.lot].items():
                if not units and allocation[other][theirs]:
                    units = find(other, min(wanted, allocation[other][theirs]), tried)
                    allocation[other][theirs] -= units
            if units:
                allocation[at][option] += units
                users[option.lot][at] = option
                return units
        return 0

    for at, demand in enumerate(problem.demands):
        while (wanted := demand.quantity - allocation[at].total()) and find(at, wanted, set()):
            pass
    return allocation


async def _solve(
    problem: Problem, start: Allocation, trips: Collection[Hashable], solver: Solver, *, whole_units: bool
) -> tuple[list[dict[Option, float]], float]:
    """The cheapest way to cover what `start` covers, using only these trips."""
    program = Program()
    made = {trip: program.binary() for trip in trips}
    costs = {made[trip]: float(problem.trips[trip]) for trip in trips}
    drawn: dict[Hashable, dict[Variable, float]] = {}
    hint: dict[Variable, float] = {}
    chosen: list[dict[Option, Variable]] = []
    for demand, takes in zip(problem.demands, start, strict=True):
        variables = {}
        for option in (option for option in demand.options if option.trip in made):
            most = min(takes.total(), problem.lots[option.lot])
            variable = variables[option] = program.integer(0, most) if whole_units else program.continuous(0, most)
            program.at_most({variable: 1, made[option.trip]: -most}, 0)
            costs[variable] = float(option.unit_cost)
            drawn.setdefault(option.lot, {})[variable] = 1
            if takes[option]:
                hint |= {variable: takes[option], made[option.trip]: 1}
        if variables:
            program.exactly(dict.fromkeys(variables.values(), 1), takes.total())
        chosen.append(variables)
    for lot, terms in drawn.items():
        if len(terms) > 1:
            program.at_most(terms, problem.lots[lot])
    program.minimise(costs)
    solution = await solver.solve(program, seconds=SECONDS, start=hint)
    if not solution.found:
        raise Refusal("SOLVER_FAILED", "The solver ran out of time. Try again, or plan for one shop.")
    taken = [{option: solution.values[variable] for option, variable in each.items()} for each in chosen]
    return [{option: units for option, units in each.items() if units > _DUST} for each in taken], solution.gap


async def cheapest(problem: Problem, solver: Solver) -> tuple[Allocation, float]:
    """The allocation, and the share of its cost that a better one could save at most: 0 once it is proven best."""
    start, by_hand = fullest(problem), one_by_one(problem)
    if not any(map(Counter.total, start)):
        return start, 0
    if list(map(Counter.total, start)) == list(map(Counter.total, by_hand)):
        start = by_hand
    # Once the trips are chosen, whole units cost no more than fractions (it is a transportation problem).
    # Choosing them with fractions allowed is several times faster.
    shares, could_save = await _solve(problem, start, problem.trips, solver, whole_units=False)
    trips = dict.fromkeys(option.trip for each in shares for option in each)
    found, _ = await _solve(problem, start, trips, solver, whole_units=True)
    return [Counter({option: round(units) for option, units in each.items()}) for each in found], could_save
