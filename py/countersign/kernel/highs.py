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
        self, program: Program, *, seconds: float, start: Mapping[Variable, float] | None = None, gap: float = 0
    ) -> Solution:
        search = _Search(self.engine, program, gap, seconds)
        if start is not None or not program.whole:
            search.offer([(start or {}).get(Variable(at), lower) for at, lower in enumerate(program.lower)], {})
        if not program.whole and search.best is None:
            return Solution("infeasible")
        objectives = program.objectives or [({}, 0)]
        bounds = []
        for number, (terms, constant) in enumerate(objectives, 1):
            share = 1 if number == len(objectives) else _SHARE_BEFORE_TIE_BREAKS
            bound = await search.minimise(terms, constant, share)
            if search.best is None:
                return Solution("infeasible" if bound == math.inf else "no_answer")
            bounds.append(bound)
            search.held.append((terms, evaluate(terms, search.best)))
        assert search.best is not None
        levels = []
        for (terms, constant), bound in zip(objectives, bounds, strict=True):
            value = evaluate(terms, search.best)  # a tie-break may have improved an objective that was not proven
            levels.append(Level(value + constant, min(bound, value) + constant))
        return Solution("optimal" if all(level.proven for level in levels) else "feasible", search.best, tuple(levels))


@dataclass
class _Search:
    engine: Engine
    program: Program
    gap: float
    seconds_left: float
    best: tuple[float, ...] | None = None
    held: list[tuple[Terms, float]] = field(default_factory=list)
    """The earlier objectives, each with the value that it must not exceed."""

    def offer(self, values: Sequence[float], terms: Terms) -> bool:
        """Keep the values if they are legal and no worse. Returns whether they are legal."""
        if not self.program.allows(values):
            return False
        if any(evaluate(earlier, values) > most + 2 * TOLERANCE for earlier, most in self.held):
            return False
        if self.best is None or evaluate(terms, values) <= evaluate(terms, self.best):
            self.best = tuple(values)
        return True

    async def minimise(self, terms: Terms, constant: float, share: float) -> float:
        """Improve `best`, and return a bound on the terms' sum: infinity once nothing better exists."""
        program = self.program
        bound = sum(factor * (program.lower if factor > 0 else program.upper)[at] for at, factor in terms.items())
        whole = all(program.whole[at] and factor == round(factor) for at, factor in terms.items())
        for tolerance in _INTEGER_TOLERANCES:
            if self.seconds_left <= 0 or self._reaches(bound, terms):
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
                bound = max(bound, math.ceil(proven - _slack(proven)) if whole else proven)
            elif run.status == _OPTIMAL and run.values:  # a pure LP, for which HiGHS gives no bound
                bound = max(bound, evaluate(terms, run.values))
            if legal and (run.status == _TIME_LIMIT or self.gap):
                break
        return math.inf if self._reaches(bound, terms) else bound

    def _reaches(self, bound: float, terms: Terms) -> bool:
        return self.best is not None and evaluate(terms, self.best) <= bound + 2 * _slack(bound)

    def _rounded(self, values: Sequence[float]) -> list[float]:
        columns = zip(values, self.program.lower, self.program.upper, self.program.whole, strict=True)
        return [round(value) if whole else min(max(value, lower), upper) for value, lower, upper, whole in columns]

    def _job(self, terms: Terms, constant: float, seconds: float, tolerance: float) -> str:
        program = self.program
        cost = [0.0] * len(program.whole)
        for variable, factor in terms.items():
            cost[variable] = factor
        starts, indices, coefficients = list(program.starts), list(program.indices), list(program.coefficients)
        for earlier, _ in self.held:
            indices.extend(earlier)
            coefficients.extend(earlier.values())
            starts.append(len(indices))
        job = {
            "cost": cost,
            "offset": constant,
            "lower": program.lower,
            "upper": program.upper,
            "whole": program.whole,
            "rowLower": program.row_lower + [None] * len(self.held),
            "rowUpper": program.row_upper + [most for _, most in self.held],
            "starts": starts,
            "indices": indices,
            "coefficients": coefficients,
            "start": self.best,
            "options": {
                "output_flag": False,
                "time_limit": float(seconds),
                "mip_rel_gap": float(self.gap),  # the default calls an answer within 0.01% optimal
                "mip_feasibility_tolerance": tolerance,
            },
        }
        return to_json(job).decode()


def _slack(amount: float) -> float:
    """What floating point may have added to an objective's value."""
    return TOLERANCE + 1e-12 * abs(amount)
