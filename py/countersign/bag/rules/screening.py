"""Security and dangerous-goods rules about one thing in one place. They follow each departure airport."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..kinds import Kind
from ..model import WORN, Item, Packing
from .airports import airport
from .book import OTHER_REGION, Restriction, Scope, Zone, book

_ZONES: dict[str, Zone] = {"personal": "cabin", "cabin": "cabin", "checked": "checked"}


@dataclass(frozen=True)
class Leg:
    name: str
    """Such as "outbound from London Stansted". Empty if no airport is set."""
    region: str


def legs(packing: Packing) -> list[Leg]:
    trip, found = packing.trip, []
    for direction, typed in (("outbound", trip.departure_airport), ("return", trip.return_airport)):
        if typed:
            _, name, region = airport(typed)
            found.append(Leg(f"{direction} from {name}", region))
    return found if trip.departure_airport else [Leg("", OTHER_REGION), *found]


def _airlines_own(packing: Packing) -> Iterator[Restriction]:
    airline = packing.trip.airline
    if airline and airline.power_banks and airline.power_banks.watt_hours:
        yield Restriction(
            code="LITHIUM_TOO_LARGE",
            kinds=frozenset({"power-bank"}),
            places=frozenset({"cabin", "worn", "checked"}),
            measure="watt_hours",
            over=airline.power_banks.watt_hours,
            says=f"{airline.name} allows a power bank {airline.power_banks.watt_hours:g} Wh at most",
            way_out="Take a smaller one.",
            source=airline.power_banks.source,
        )


class Screening:
    def __init__(self, packing: Packing) -> None:
        self.legs = legs(packing) if packing.flies else []
        self.zones = {bag.id: _ZONES.get(packing.kind_of(bag)) for bag in packing.bags}
        has_child = any(member.kind in ("child", "infant") for member in packing.members)
        self._rules: dict[Kind, list[Restriction]] = {}
        for rule in (*book().restrictions, *_airlines_own(packing)):
            if self.legs_of(rule) and not (rule.without_child and has_child):
                for kind in rule.kinds:
                    self._rules.setdefault(kind, []).append(rule)

    def legs_of(self, rule: Scope) -> list[Leg]:
        return [leg for leg in self.legs if rule.regions is None or leg.region in rule.regions]

    def zone(self, item: Item, place: str) -> Zone | None:
        """None where flight rules do not apply, as in a go-bag."""
        if place == WORN:
            return "worn" if self.zones[item.bag_id] else None
        return self.zones.get(place)

    def rules_for(self, item: Item, place: str) -> list[Restriction]:
        rules = self._rules.get(item.kind)
        return [rule for rule in rules if self.zone(item, place) in rule.places] if rules else []

    def broken(self, item: Item, place: str) -> list[Restriction]:
        return [rule for rule in self.rules_for(item, place) if reaches(item, rule)]

    def ban(self, item: Item, place: str) -> Restriction | None:
        return next((rule for rule in self.broken(item, place) if rule.blocks), None)


def reaches(item: Item, rule: Scope) -> bool:
    return rule.measure is None or (item.measured(rule.measure) or 0) > rule.over
