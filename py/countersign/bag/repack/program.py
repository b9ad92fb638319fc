"""The repack as one integer program, read straight from the survey that the checker reads."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ...kernel.record import new_id
from ...kernel.solver import Program, Solution, Variable
from ..kinds import EVACUATION, HIGHEST_VALUE, KEPT_AT_HAND, NEVER_DROPPED, Kind
from ..model import MOST_BAGS, MOST_UNITS, WORN, Bag, Item, Packing
from ..rules.allowances import exceeds
from ..rules.book import Allowance
from ..rules.caps import Cap
from ..rules.coverage import Coverage, need_id_of
from ..rules.survey import survey

_FITS_A_POCKET: frozenset[Kind] = frozenset({"lighter", "matches"})
_KIND_BOUGHT: dict[str, Kind] = {"documents": "document", "medicines": "medicine", "water": "water"}


@dataclass(frozen=True, slots=True)
class Slot:
    """One place that an item's units may end up in."""

    item: Item
    place: str
    variable: Variable
    step: int = 1
    """Units for each 1 of the variable: more than one for a row that moves only as a whole."""


def never_dropped(packing: Packing, item: Item) -> bool:
    """Go-bag water of unknown volume too: it covers nothing that can be counted, and may be all that there is."""
    unmeasured_water = need_id_of(item) == "water" and item.ml is None and item.provides is None
    return item.kind in NEVER_DROPPED or (unmeasured_water and packing.bag(item.bag_id).kind in EVACUATION)


def must_keep(packing: Packing, item: Item) -> int:
    return item.quantity if item.id in packing.pins or never_dropped(packing, item) else item.minimum


class RepackProgram:
    """Variables, and every constraint but the caps. `keep_caps` or `stretch_caps` completes it."""

    def __init__(self, packing: Packing, treasured: Collection[str] = ()) -> None:
        self.packing, self.seen, self.treasured = packing, survey(packing), treasured
        self.program = Program()
        self.container = self._new_container()
        self.bags = [*packing.bags, *filter(None, [self.container])]
        self._stored = {covered.need.id for covered in self.seen.coverage if covered.need.stored}
        self.slots = {item.id: list(self._slots(item)) for item in self.seen.taken}
        self._drops: list[tuple[Item, Variable]] = []
        self.stranded = [item for item in self.seen.taken if not self._conserve(item)]
        """What must be kept and has nowhere to go."""
        self.purchases: list[Slot] = []
        for covered in self.seen.coverage:
            if not covered.waived:
                self._cover(covered)
        most_bought = sum(int(self.program.upper[slot.variable]) for slot in self.purchases)
        self.price = sum(item.quantity for item in self.seen.taken) + most_bought + 1

    def value(self, item: Item) -> int:
        return HIGHEST_VALUE if self.treasured and item.key in self.treasured else item.value

    def keep_caps(self) -> Program:
        """Lose the least value; then drop, move or add the fewest units.

        Both are one objective, with `price` above any number of changes. Solved one after the other, a search that
        runs out of time leaves a near-best answer that shuffles nearly everything between the bags.
        """
        for cap in self.seen.caps:
            self.program.at_most(self._load(cap), round(self.limit(cap) - cap.base, 3))
        costs = {dropped: self.price * self.value(item) + 1 for item, dropped in self._drops}
        for slots in self.slots.values():
            costs |= {slot.variable: slot.step for slot in slots if slot.place not in slot.item.places}
        self.program.minimise(costs | {slot.variable: 1 for slot in self.purchases})
        return self.program

    def limit(self, cap: Cap) -> float:
        """An unconfirmed limit blocks nothing, yet a repack does not go further past it."""
        return cap.limit if cap.confirmed else max(cap.limit, self.seen.used[cap])

    def stretch_caps(self) -> Program:
        """Go over the caps by as little as can be, which shows what makes a repack impossible."""
        excesses = {}
        for cap in self.seen.caps:
            load = self._load(cap)
            most = cap.base + sum(each * self.program.upper[variable] for variable, each in load.items())
            excess = self.program.continuous(0, most)
            self.program.at_most(load | {excess: -1}, self.limit(cap) - cap.base)
            excesses[excess] = 1 if cap.unit in ("g", "ml") else 1000
        self.program.minimise(excesses)
        return self.program

    def places(self, item: Item, solution: Solution) -> dict[str, int]:
        return {slot.place: count for slot in self.slots[item.id] if (count := solution[slot.variable] * slot.step)}

    def bought(self, solution: Solution) -> list[Item]:
        return [slot.item.but(quantity=count) for slot in self.purchases if (count := solution[slot.variable])]

    def _new_container(self) -> Bag | None:
        bags = self.packing.bags
        if not self.packing.evacuates or len(bags) >= MOST_BAGS or any(bag.kind == "water" for bag in bags):
            return None
        return Bag(id=new_id("b"), name="Water container", kind="water")

    def _room_in(self, bag: Bag) -> Allowance:
        allowed = self.seen.allowances.get(bag.id)
        return Allowance(sides_cm=bag.size_cm) if bag.size_cm else (allowed and allowed.published) or Allowance()

    def _may_go(self, item: Item, bag: Bag) -> bool:
        allowed = self.seen.allowances.get(bag.id)
        if (allowed and allowed.is_barred) or self.seen.screening.ban(item, bag.id):
            return False
        if bag.id == item.bag_id:
            return True
        if (bag.kind in EVACUATION) != (self.packing.bag(item.bag_id).kind in EVACUATION):
            return False
        if item.size_cm and exceeds(item.size_cm, self._room_in(bag)):
            return False
        if bag.kind == "water":
            return need_id_of(item) in self._stored
        return not (bag.kind == "checked" and item.kind in KEPT_AT_HAND)

    def _slots(self, item: Item) -> Iterator[Slot]:
        ban, whole = self.seen.screening.ban, must_keep(self.packing, item) == item.quantity
        may_wear = not ban(item, WORN)
        packed = item.quantity - item.worn * may_wear
        pocketed = may_wear and item.kind in _FITS_A_POCKET and ban(item, item.bag_id)
        if may_wear and (item.worn or pocketed):
            # What is worn weighs nothing on the scale, so only a quota can be a reason to leave it.
            least = item.worn if whole or item.kind == "ordinary" else 0
            yield Slot(item, WORN, self.program.integer(least, item.quantity if pocketed else item.worn))
        for bag in self.bags if packed else ():
            if self._may_go(item, bag):
                pinned = item.id in self.packing.pins
                variable = self.program.binary() if pinned else self.program.integer(0, packed)
                yield Slot(item, bag.id, variable, packed if pinned else 1)

    def _conserve(self, item: Item) -> bool:
        slots, least = self.slots[item.id], must_keep(self.packing, item)
        if sum(self.program.upper[slot.variable] * slot.step for slot in slots) < least:
            return False
        # A variable of its own for what is dropped lets HiGHS close several bags many times sooner.
        dropped = self.program.integer(0, item.quantity - least)
        self._drops.append((item, dropped))
        self.program.exactly({dropped: 1} | {slot.variable: slot.step for slot in slots}, item.quantity)
        return True

    def _cover(self, covered: Coverage) -> None:
        need, buy = covered.need, covered.need.buy
        terms = {slot.variable: each * slot.step for key, each in covered.per_unit.items() for slot in self.slots[key]}
        if covered.short:
            most = min(math.ceil(round(covered.short / buy.provides, 6)), MOST_UNITS)
            packs = [bag for bag in self.bags if bag.kind == "go-bag"]
            containers = [bag for bag in self.bags if bag.kind == "water"]
            shopping = {}
            for bag in (containers if need.stored else packs) or packs or containers:
                item = Item(
                    id=new_id("i"),
                    name=buy.name,
                    category="Emergency",
                    grams=buy.grams,
                    estimated=True,
                    value=HIGHEST_VALUE,
                    kind=_KIND_BOUGHT.get(need.id, "ordinary"),
                    covers=need.id,
                    provides=buy.provides,
                    bag_id=bag.id,
                    to_get=True,
                )
                slot = Slot(item, bag.id, self.program.integer(0, most))
                self.purchases.append(slot)
                shopping[slot.variable] = 1
            # Only what is missing is bought: nothing is thrown out to be replaced.
            self.program.at_most(shopping, most)
            terms |= dict.fromkeys(shopping, buy.provides)
        self.program.at_least(terms, covered.wanted - 0.0004)  # as the checker rounds it

    def _load(self, cap: Cap) -> dict[Variable, float]:
        load = {
            slot.variable: each * slot.step
            for item_id, each in cap.per_unit.items()
            for slot in self.slots.get(item_id, ())
            if slot.place in cap.places
        }
        if cap.unit == "g":
            load |= {slot.variable: slot.item.grams or 0 for slot in self.purchases if slot.place in cap.places}
        return load
