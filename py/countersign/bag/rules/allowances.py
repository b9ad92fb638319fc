"""What each bag is allowed: the person's own figure if they typed one, and otherwise the fare's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..model import Bag, Packing
from .book import OWN_SOURCE, Airline, Allowance, Fare


@dataclass(frozen=True)
class BagAllowance:
    bag: Bag
    grams: float | None
    confirmed: bool
    source: str
    published: Allowance | None = None
    """The airline's terms for this kind of bag, on this fare."""
    in_fare: bool = True

    @property
    def is_unpaid(self) -> bool:
        """A cabin bag that the fare lacks. A typed limit says that the ticket has it after all."""
        return not self.in_fare and self.bag.kind != "checked" and self.bag.limit_grams is None

    @property
    def is_too_big(self) -> bool:
        terms = self.published
        return bool(terms and self.bag.size_cm and not terms.size_unconfirmed and exceeds(self.bag.size_cm, terms))

    @property
    def is_barred(self) -> bool:
        return self.is_unpaid or self.is_too_big


def exceeds(size_cm: Sequence[float], terms: Allowance) -> bool:
    sides = zip(sorted(size_cm), sorted(terms.sides_cm or size_cm), strict=True)
    return any(side > most for side, most in sides) or round(sum(size_cm), 2) > (terms.sum_cm or float("inf"))


def fare_of(packing: Packing, airline: Airline) -> Fare:
    """With no fare chosen, the most that any fare gives: only what is over on every fare blocks."""
    if chosen := airline.fare(packing.trip.fare):
        return chosen
    fares = airline.fares
    if len(fares) == 1:
        return fares[0]
    return Fare(
        id="any",
        name="any fare",
        personal=max(fare.personal for fare in fares),
        cabin=max(fare.cabin for fare in fares),
        checked=None,
        cabin_kg=max(fare.cabin_kg or 0 for fare in fares) or None,
        checked_unconfirmed=True,
    )


def _terms(airline: Airline, fare: Fare, kind: str) -> Allowance:
    if kind == "personal":
        return airline.personal
    terms, kg = (airline.cabin, fare.cabin_kg) if kind == "cabin" else (airline.checked, fare.checked_kg)
    if kg is not None:
        source = terms.source if kind == "checked" else fare.source or terms.source
        terms = terms.but(kg=kg, weight_unconfirmed=False, no_bag_limit=False, source=source)
    return terms.but(weight_unconfirmed=True) if kind == "checked" and fare.checked_unconfirmed else terms


def _published(packing: Packing) -> dict[str, tuple[Allowance, bool]]:
    airline = packing.trip.airline
    if airline is None:
        return {}
    fare, people = fare_of(packing, airline), len(packing.ticket_holders)
    checked = len(packing.bags) if fare.checked is None else fare.checked * people
    left = {"cabin": fare.cabin * people, "personal": fare.personal * people, "checked": checked}
    found = {}
    for kind in left:
        for bag in packing.bags:
            if packing.kind_of(bag) == kind:
                # A small bag may take the place of a cabin bag that nobody brings.
                piece = "cabin" if kind == "personal" and left[kind] <= 0 < left["cabin"] else kind
                found[bag.id] = _terms(airline, fare, piece), left[piece] > 0
                left[piece] -= 1
    return found


def allowances(packing: Packing) -> dict[str, BagAllowance]:
    published, found = _published(packing), {}
    for bag in packing.bags:
        terms, in_fare = published.get(bag.id, (None, True))
        if bag.limit_grams is not None or terms is None:
            found[bag.id] = BagAllowance(bag, bag.limit_grams, bag.limit_grams is not None, OWN_SOURCE, terms, in_fare)
        else:
            grams = None if terms.kg is None else round(terms.kg * 1000, 3)
            confirmed = (grams is not None or terms.no_bag_limit) and not terms.weight_unconfirmed
            found[bag.id] = BagAllowance(bag, grams, confirmed, terms.source, terms, in_fare)
    return found


def carried_by(packing: Packing, kinds: Sequence[str]) -> dict[str, list[Bag]]:
    """Each ticket holder's bags of these kinds. A shared bag goes to whoever has the fewest like it."""
    holders = [member.id for member in packing.ticket_holders]
    bags = [bag for bag in packing.bags if packing.kind_of(bag) in kinds]
    carried: dict[str, list[Bag]] = {}
    held: Counter[tuple[str, str]] = Counter()
    for bag in sorted(bags, key=lambda bag: bag.owner_id not in holders):
        kind = packing.kind_of(bag)
        carrier = bag.owner_id if bag.owner_id in holders else min((held[one, kind], one) for one in holders)[1]
        held[carrier, kind] += 1
        carried.setdefault(carrier, []).append(bag)
    return carried
