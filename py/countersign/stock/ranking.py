"""One cost for a source: the goods, the trip, the distance, the wait and the risk, each in money."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from math import asin, cos, radians, sin, sqrt

from ..kernel.memo import remembered
from .flows import TrackRecord
from .model import Network, Shop, pair
from .money import priced
from .shelves import Line, Shelves

EARTH_RADIUS_KM = 6371
KM_PER_HOUR = 30

# What is unknown is costed above the worst that is known, so that it never wins by being unknown.
CAUTION = 1.25
ASSUMED_KM = 10
ASSUMED_MINUTES = 60
ASSUMED_RELIABILITY = 0.75

_CENT = Decimal("0.01")


def distance_km(state: Network, one: Shop, other: Shop) -> float | None:
    """What the merchant typed, or else the straight line."""
    if (typed := state.distances.get(pair(one.id, other.id))) is not None:
        return typed
    if one.latitude is None or one.longitude is None or other.latitude is None or other.longitude is None:
        return None
    north, east = radians(other.latitude - one.latitude), radians(other.longitude - one.longitude)
    chord = sin(north / 2) ** 2 + cos(radians(one.latitude)) * cos(radians(other.latitude)) * sin(east / 2) ** 2
    return round(2 * EARTH_RADIUS_KM * asin(min(sqrt(chord), 1)), 1)


def _times(weight: Decimal, amount: float) -> Decimal:
    return (weight * Decimal(str(round(amount, 6)))).quantize(_CENT)


@dataclass(frozen=True, slots=True)
class Trip:
    source: Shop
    destination: Shop
    km: float | None
    track_record: TrackRecord
    minutes_to_arrive: float | None
    parts: dict[str, Decimal]
    cost: Decimal

    @property
    def unknown(self) -> list[str]:
        facts = {
            "distance": self.km,
            "pickup time": self.source.pickup_minutes,
            "reliability": self.track_record.reliability,
        }
        return [name for name, value in facts.items() if value is None]


@remembered(8)
def trips_to(shelves: Shelves, destination_id: str) -> dict[str, Trip]:
    """By source. A shop is never its own, and one end is always the merchant's."""
    state, weights = shelves.state, shelves.state.weights
    destination = state.shop(destination_id)
    sources = [shop for shop in state.shops.values() if shop.active and shop is not destination]
    sources = [shop for shop in sources if shop.own or destination.own]
    distances = {shop.id: distance_km(state, shop, destination) for shop in sources}
    assumed_km = max([ASSUMED_KM, *(CAUTION * km for km in distances.values() if km)])
    assumed_minutes = max([ASSUMED_MINUTES, *(CAUTION * s.pickup_minutes for s in sources if s.pickup_minutes)])

    def trip(source: Shop) -> Trip:
        km, minutes = distances[source.id], source.pickup_minutes
        record = shelves.flows.track_records.get(source.id, TrackRecord())
        costed_km = assumed_km if km is None else km
        reliability = ASSUMED_RELIABILITY if record.reliability is None else record.reliability
        parts = {
            "trip": weights.per_trip,
            "distance": _times(weights.per_km, costed_km),
            "waiting": _times(weights.per_hour, (assumed_minutes if minutes is None else minutes) / 60),
            "risk": _times(weights.per_failure, 1 - reliability),
        }
        arrives = None if minutes is None else minutes + 60 * costed_km / KM_PER_HOUR
        return Trip(source, destination, km, record, arrives, parts, sum(parts.values(), Decimal(0)))

    return {source.id: trip(source) for source in sources}


def common_currency(shelves: Shelves, destination: Shop, lines: Iterable[Line]) -> str:
    """The destination's. If it has none, the one that all these prices share."""
    used = {line.currency for line in lines if line.price is not None}
    return destination.currency or shelves.currency or (used.pop() if len(used) == 1 else "")


def unit_costs(shelves: Shelves, lines: list[Line], currency: str) -> dict[str, Decimal]:
    """By shop, for one product. A price in another currency has none: two currencies are never compared."""
    known = [line.price for line in lines if line.price is not None and line.currency == currency]
    assumed = _times(max(known, default=Decimal(0)), CAUTION)
    weight = Decimal(shelves.state.weights.price_percent) / 100
    return {
        line.shop.id: weight * (assumed if line.price is None else line.price)
        for line in lines
        if line.price is None or line.currency == currency
    }


@dataclass(frozen=True, slots=True)
class Source:
    line: Line
    trip: Trip
    quantity: int
    goods: Decimal | None
    """None if the price is in another currency."""
    currency: str

    @property
    def covers(self) -> bool:
        return self.line.available >= self.quantity

    @property
    def cost(self) -> Decimal | None:
        return None if self.goods is None else self.goods + self.trip.cost

    @property
    def lacks_goods(self) -> bool:
        """No shop has a price to assume one from, so the cost is the trip's alone, as it is for every rival."""
        return self.line.price is None and not self.goods

    @property
    def parts(self) -> dict[str, Decimal]:
        if self.goods is None:
            return {}
        return self.trip.parts if self.lacks_goods else {"goods": self.goods, **self.trip.parts}

    @property
    def assumed_parts(self) -> list[str]:
        parts = {"price": "goods", "distance": "distance", "pickup time": "waiting", "reliability": "risk"}
        return [parts[fact] for fact in self.unknown]

    @property
    def unknown(self) -> list[str]:
        return ["price"] * (self.line.price is None) + self.trip.unknown


def sources(shelves: Shelves, item_id: str, destination: Shop, quantity: int) -> list[Source]:
    """Every other shop that lists the product, best first. Those that can give the whole quantity come first."""
    trips, lines = trips_to(shelves, destination.id), shelves.lines_like(item_id)
    others = [line for line in lines if line.shop.id in trips]
    currency = common_currency(shelves, destination, others)
    costs = unit_costs(shelves, lines, currency)

    def source(line: Line) -> Source:
        unit = costs.get(line.shop.id)
        goods = None if unit is None else (unit * quantity).quantize(_CENT)
        return Source(line, trips[line.shop.id], quantity, goods, currency)

    def order(source: Source) -> tuple[object, ...]:
        line = source.line
        worth = ("", source.cost) if source.cost is not None else (f"~{line.currency}", line.price)
        return not line.available, not source.covers, *worth, len(source.unknown)

    return sorted(map(source, others), key=order)


def reasons(source: Source, rivals: list[Source]) -> list[str]:
    """Why it stands where it does, in fixed words."""
    said = []
    if source.cost is None:
        said.append("priced in another currency, so not compared")
    elif not source.covers:
        said.append(f"has only {source.line.available:,} of {source.quantity:,}")
    if source.lacks_goods:
        said.append("no price is known, so the cost leaves out the goods")
    comparable = [rival for rival in rivals if rival.line.available and rival.cost is not None]
    measured = [_measures(rival) for rival in comparable]
    for praise, value in _measures(source).items() if source in comparable else ():
        known = {found for other in measured if (found := other[praise]) is not None}
        if len(known) > 1 and value == min(known):
            said.append(praise)
    if len(comparable) > 1 and source.cost is not None and source.covers and (best := comparable[0].cost) is not None:
        more = source.cost - best
        said.insert(0, f"{priced(more, source.currency)} more than the best" if more else "lowest overall cost")
    return said


def _measures(source: Source) -> dict[str, float | Decimal | None]:
    reliability = source.trip.track_record.reliability
    return {
        "lowest price": source.line.price,
        "nearest": source.trip.km,
        "ready soonest": source.line.shop.pickup_minutes,
        "most reliable": None if reliability is None else -reliability,
    }
