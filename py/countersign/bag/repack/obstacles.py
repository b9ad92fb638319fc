"""Why no repack exists: which pins, by how much, and what would help."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...kernel.errors import Refusal
from ...kernel.solver import Solver
from ..amounts import amount, some
from ..kinds import KEPT_AT_HAND
from ..model import Item, Packing
from ..rules.caps import Cap
from ..rules.violations import blocking
from .program import RepackProgram, must_keep, never_dropped

_SECONDS = 2
_MOST_TOLD = 3
_MOST_IDS = 15


@dataclass(frozen=True)
class Obstacle:
    message: str
    items: Sequence[Item]
    over_grams: float = 0


def _held(packing: Packing, item: Item) -> str:
    if item.id in packing.pins:
        return "pinned"
    return "never dropped" if never_dropped(packing, item) else f"kept at {item.minimum} or more"


def _release(packing: Packing, item: Item) -> str:
    if item.id in packing.pins:
        return f"unpin {item.name}"
    return f"take {item.name} out yourself" if never_dropped(packing, item) else f"lower the minimum of {item.name}"


def stranded(packing: Packing, items: Sequence[Item]) -> Iterator[Obstacle]:
    problems = blocking(packing)
    for item in items:
        reason = next((p for p in problems if item.id in p.item_ids and p.unit != "g"), problems[0])
        message = f"{item.name} is {_held(packing, item)}, and no bag here may take it. {reason.message}"
        if reason.amount and reason.unit in ("ml", "Wh", "cm"):
            message += f" It is {amount(reason.amount, reason.unit)} over."
        yield Obstacle(f"{message} {reason.way_out} To leave it, {_release(packing, item)}.", [item])


def _too_much(packing: Packing, cap: Cap, shares: dict[str, float], excess: float, imperial: bool) -> Obstacle:
    items = sorted((packing.items[key] for key in shares if key in packing.items), key=lambda item: -shares[item.id])
    held = [item for item in items if must_keep(packing, item)]
    staying = [f"{item.name} ({_held(packing, item)})" for item in held]
    staying += ["the go-bag's supplies"] * (len(held) < len(shares)) + ["the empty bag"] * bool(cap.base)
    helps = [_release(packing, item) for item in reversed(held) if shares[item.id] >= excess][:1]
    helps = helps or ["unpin or reduce several of them"] * bool(held)
    if cap.unit in ("g", "L"):
        helps += [f"raise the limit to {amount(cap.limit + excess, cap.unit, imperial)}", "add a bag"]
    if any(item.kind in KEPT_AT_HAND for item in held) and any(bag.kind == "checked" for bag in packing.bags):
        helps += ["move an instrument, document or medicine to the hold yourself, which a repack never does"]
    message = (
        f"{cap.what} is still {amount(excess, cap.unit, imperial)} over its limit of "
        f"{amount(cap.limit, cap.unit, imperial)} with only {some(staying)}. What would help: {', or '.join(helps)}."
    )
    return Obstacle(message, held, excess if cap.unit == "g" else 0)


async def overloads(packing: Packing, solver: Solver, imperial: bool) -> list[Obstacle]:
    model = RepackProgram(packing)
    solution = await solver.solve(model.stretch_caps(), seconds=_SECONDS)
    if not solution.found:
        return []
    contents: dict[str, dict[str, int]] = {}
    for item in model.seen.taken:
        for place, count in model.places(item, solution).items():
            contents.setdefault(place, {})[item.id] = count
    found = []
    for cap in model.seen.caps:
        shares = cap.shares(contents)
        if cap.unit == "g":
            shares |= {item.id: item.grams_on_scale for item in model.bought(solution) if item.bag_id in cap.places}
        if (used := round(cap.base + sum(shares.values()), 3)) > model.limit(cap):
            found.append(_too_much(packing, cap, shares, round(used - cap.limit, 3), imperial))
    return found


def refusal(obstacles: Sequence[Obstacle]) -> Refusal:
    held = list(dict.fromkeys(item.id for obstacle in obstacles for item in obstacle.items))
    told = [obstacle.message for obstacle in obstacles[:_MOST_TOLD]] or ["What must be kept does not fit the limits."]
    if len(obstacles) > _MOST_TOLD:
        told.append(f"There are {len(obstacles) - _MOST_TOLD} more such problems.")
    over_grams = max((obstacle.over_grams for obstacle in obstacles), default=0)
    return Refusal(
        "PINS_BLOCK" if held else "LIMITS_BLOCK",
        " ".join(["No repack is possible.", *told]),
        itemIds=held[:_MOST_IDS],
        **({"overGrams": over_grams} if over_grams else {}),
    )
