"""From a packing to its repack: solve, give each change its reason, and check the answer against the rules."""

from collections.abc import Collection, Sequence

from ...kernel.errors import Refusal
from ...kernel.solver import Solution, Solver
from ..kinds import EVACUATION
from ..model import Item, Packing
from ..rules.caps import Cap
from ..rules.survey import Survey, survey
from ..rules.violations import repackable
from . import obstacles
from .checking import check_repack
from .plan import Repack, Step
from .program import RepackProgram

SECONDS = 1.7  # so that the answer is on the page in two


def _reason(seen: Survey, over: Sequence[Cap], item: Item, places: dict[str, int]) -> str:
    left = [place for place, count in item.places.items() if places.get(place, 0) < count]
    for place in left:
        if ban := seen.screening.ban(item, place):
            return f"{ban.says[0].upper()}{ban.says[1:]}."
        if place in seen.allowances and seen.allowances[place].is_barred:
            return f"{seen.packing.place_name(place)} may not come on this flight."
    for cap in sorted(over, key=lambda cap: cap.unit == "g"):
        if cap.per_unit.get(item.id) and cap.places.intersection(left):
            return f"{cap.what} is over its limit."
    short = any(covered.short for covered in seen.coverage)
    return "Makes room for what is missing." if short else "Makes room for something that matters more."


def _read(model: RepackProgram, solution: Solution) -> Repack:
    seen = model.seen
    over = [cap for cap in seen.caps if cap.confirmed and seen.used[cap] > cap.limit]
    placed = [(item, model.places(item, solution)) for item in seen.taken]
    steps = [
        Step(item=item, places=places, reason=_reason(seen, over, item, places))
        for item, places in placed
        if places != item.places
    ]
    adds = model.bought(solution)
    used = {place for step in steps for place in step.places} | {item.bag_id for item in adds}
    lost = sum(model.value(step.item) * step.dropped for step in steps)
    return Repack(
        steps=tuple(steps),
        adds=tuple(adds),
        container=model.container if model.container and model.container.id in used else None,
        value_lost=lost,
        least_loss=min(lost, int(max(0, solution.bound) // model.price)),
        optimal=solution.status == "optimal",
    )


def _require_a_bag(packing: Packing) -> None:
    """Leaving everything at home would be legal, and useless."""
    flying = [one for one in survey(packing).allowances.values() if one.bag.kind not in EVACUATION]
    problem = next((found for found in repackable(packing) if found.code in ("BAG_NOT_IN_FARE", "BAG_TOO_BIG")), None)
    if problem and all(one.is_barred for one in flying):
        raise Refusal("LIMITS_BLOCK", f"No repack is possible. {problem.message} {problem.way_out}")


async def repack(
    packing: Packing, solver: Solver, treasured: Collection[str] = (), *, imperial: bool = False
) -> Repack:
    """`treasured` has the keys of what the person has refused to drop before, which count at the highest value."""
    if not repackable(packing):
        return Repack()
    _require_a_bag(packing)
    model = RepackProgram(packing, treasured)
    if model.stranded:
        raise obstacles.refusal(list(obstacles.stranded(packing, model.stranded)))
    solution = await solver.solve(model.keep_caps(), seconds=SECONDS)
    if solution.status == "infeasible":
        raise obstacles.refusal(await obstacles.overloads(packing, solver, imperial))
    if not solution.found:
        raise Refusal("SOLVER_TIMEOUT", "No repack was found in time. Take some things out by hand, then try again.")
    plan = _read(model, solution)
    check_repack(packing, plan)
    return plan
