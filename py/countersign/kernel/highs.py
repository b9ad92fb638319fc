"""The `Solver` on top of HiGHS. An engine only runs one job; what counts as legal and as proven is decided here."""

import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from pydantic_core import to_json

from .errors import Refusal
from .models import Wire
from .programs import TOLERANCE, Program, Terms, Variable, evaluate
from .solver import Level, Solution

# HiGHS's model statuses. Every variable is bounded, so "unbounded or infeasible" is infeasible.
_OPTIMAL = 7
_INFEASIBLE = (8, 9)
_TIME_LIMIT = 13

# HiGHS takes 0.999999 for 1, which a coefficient of millions turns into whole units. Such a run is repeated.
_INTEGER_TOLERANCES = (1e-6, 1e-9)
_SHARE_BEFORE_TIE_BREAKS = 0.8
_LARGEST_PRICE = 10**6


class Run(Wire):
    """An engine's answer to one job."""

    status: int
    values: list[float] | None
    bound: float | None
    seconds: float


Engine = Callable[[str, float], Awaitable[str]]
"""From a job and its time limit to a `Run`. The job and the run are JSON."""


@dataclass(frozen=True)
class HighsSolver:
    engine: Engine

    async def solve(
        self, program: Program, *, seconds: float, start: Mapping[Variable, float] | None = None
    ) -> Solution:
        search = _Search(self.engine, program, seconds)
        if start is not None or not program.whole:
            search.offer([(start or {}).get(Variable(at), lower) for at, lower in enumerate(program.lower)], {})
        if not program.whole and search.best is None:
            return Solution("infeasible")
        objectives = program.objectives or [({}, 0)]
        for number, (terms, constant) in enumerate(objectives, 1):
            share = 1 if number == len(objectives) else _SHARE_BEFORE_TIE_BREAKS
            bound = await search.minimise(terms, constant, share)
            if search.best is None:
                return Solution("infeasible" if bound == math.inf else "no_answer")
            search.earlier.append((terms, min(bound, evaluate(terms, search.best))))
        assert search.best is not None
        levels = []
        for (terms, constant), (_, bound) in zip(objectives, search.earlier, strict=True):
            value = evaluate(terms, search.best)  # a tie-break may have improved an objective that was not proven
            levels.append(Level(value + constant, (value if _meets(value, bound) else bound) + constant))
        return Solution("optimal" if all(level.proven for level in levels) else "feasible", search.best, tuple(levels))


@dataclass
class _Search:
    engine: Engine
    program: Program
    seconds_left: float
    best: tuple[float, ...] | None = None
    earlier: list[tuple[Terms, float]] = field(default_factory=list)
    """The objectives that are done, each with its bound."""

    def offer(self, values: Sequence[float], terms: Terms) -> bool:
        """Keep the values if they are legal and no worse. Returns whether they are legal."""
        if not self.program.allows(values):
            return False
        if self.best is not None:
            for objective in [*(earlier for earlier, _ in self.earlier), terms]:
                new, old = evaluate(objective, values), evaluate(objective, self.best)
                if not _meets(new, old):
                    return True
                if not _meets(old, new):
                    break
        self.best = tuple(values)
        return True

    async def minimise(self, terms: Terms, constant: float, share: float) -> float:
        """Improve `best`, and return a bound on the terms' sum, which is infinite if there is no answer."""
        program = self.program
        bound, _ = program.extremes(terms)
        for tolerance in _INTEGER_TOLERANCES:
            if self.seconds_left <= 0 or (self.best is not None and _meets(evaluate(terms, self.best), bound)):
                break
            seconds = self.seconds_left * share
            run = Run.model_validate_json(await self.engine(self._job(terms, constant, seconds, tolerance), seconds))
            self.seconds_left -= run.seconds
            if run.status in _INFEASIBLE:
                if self.best is None:
                    return math.inf
                continue
            if run.status not in (_OPTIMAL, _TIME_LIMIT):
                raise Refusal("SOLVER_FAILED", f"The solver gave up (HiGHS status {run.status}). Nothing was changed.")
            legal = run.values is None or self.offer(self._rounded(run.values), terms)
            if any(program.whole) and run.bound is not None:
                proven = run.bound - constant
                bound = max(bound, math.ceil(proven - _slack(proven)) if program.is_whole(terms) else proven)
            elif run.status == _OPTIMAL and run.values:  # a pure LP, for which HiGHS gives no bound
                bound = max(bound, evaluate(terms, run.values))
            if legal and run.status == _TIME_LIMIT:
                break
        return bound

    def _rounded(self, values: Sequence[float]) -> list[float]:
        columns = zip(values, self.program.lower, self.program.upper, self.program.whole, strict=True)
        return [round(value) if whole else min(max(value, lower), upper) for value, lower, upper, whole in columns]

    def _price(self, earlier: Terms, terms: Terms) -> int | None:
        """What one unit of the earlier objective must cost to outweigh all of this one, if that can be exact."""
        least, most = self.program.extremes(terms)
        price = math.ceil(most - least) + 1
        dearest = price * max(map(abs, earlier.values()), default=1)
        return price if self.program.is_whole(earlier) and dearest <= _LARGEST_PRICE else None

    def _job(self, terms: Terms, constant: float, seconds: float, tolerance: float) -> str:
        program = self.program.copy()
        cost = [0.0] * len(program.whole)
        for variable, factor in terms.items():
            cost[variable] = factor
        for number, (earlier, bound) in enumerate(self.earlier, 1):
            assert self.best is not None
            reached = evaluate(earlier, self.best)
            # Held at its optimum by a row, an objective leaves HiGHS's heuristics no room to move. A price does.
            if number == len(self.earlier) and (price := self._price(earlier, terms)):
                for variable, factor in earlier.items():
                    cost[variable] += price * factor
                constant -= price * reached
                program.at_least(earlier, bound)
            else:
                program.at_most(earlier, reached)
        job = {
            "cost": cost,
            "offset": constant,
            "lower": program.lower,
            "upper": program.upper,
            "whole": program.whole,
            "rowLower": program.row_lower,
            "rowUpper": program.row_upper,
            "starts": program.starts,
            "indices": program.indices,
            "coefficients": program.coefficients,
            "start": self.best,
            "options": {
                "output_flag": False,
                "time_limit": float(seconds),
                "mip_rel_gap": 0.0,  # the default calls an answer within 0.01% optimal
                "mip_feasibility_tolerance": tolerance,
            },
        }
        return to_json(job).decode()


def _slack(amount: float) -> float:
    """What floating point may have added to an objective's value."""
    return TOLERANCE + 1e-12 * abs(amount)


def _meets(value: float, limit: float) -> bool:
    return value <= limit + 2 * _slack(limit)
