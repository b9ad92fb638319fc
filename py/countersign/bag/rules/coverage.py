"""What a household's go-bags must cover, and how much of it they do."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from ..kinds import EVACUATION
from ..model import Gear, Packing
from .book import Need, book

_NEED_OF_KIND = {"document": "documents", "medicine": "medicines", "water": "water"}


@dataclass(frozen=True, eq=False)
class Coverage:
    need: Need
    wanted: float
    per_unit: Mapping[str, float]
    """What one unit of each item provides. 0 where that is unknown."""
    have: float
    waived: bool

    @property
    def short(self) -> float:
        return 0 if self.waived else max(0, round(self.wanted - self.have, 3))


def need_id_of(gear: Gear) -> str:
    return gear.covers or _NEED_OF_KIND.get(gear.kind, "")


def provided(gear: Gear, need: Need) -> float:
    if gear.provides is not None:
        return gear.provides
    if need.unit == "L":
        return (gear.ml or 0) / 1000
    return 0 if need.daily else 1


def coverage(packing: Packing) -> list[Coverage]:
    if not packing.evacuates:
        return []
    go_bags = {bag.id for bag in packing.bags if bag.kind in EVACUATION}
    kinds = Counter(member.kind for member in packing.members)
    eaters = kinds["adult"] + kinds["child"]
    heads = {
        "household": 1,
        "person": eaters + kinds["infant"],
        "eater": eaters,
        "infant": kinds["infant"],
        "pet": kinds["pet"],
    }
    covering = [(its, item) for item in packing.items.values() if (its := need_id_of(item)) and item.bag_id in go_bags]
    found = []
    for need in book().needs:
        if wanted := round(need.amount * heads[need.per] * (packing.trip.days if need.daily else 1), 3):
            per_unit = {item.id: provided(item, need) for its, item in covering if its == need.id and item.quantity}
            have = round(sum(each * packing.items[item_id].quantity for item_id, each in per_unit.items()), 3)
            found.append(Coverage(need, wanted, per_unit, have, need.id in packing.waived))
    return found
