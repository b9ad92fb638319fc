"""What a Passport offers, product by product, and on what terms."""

from dataclasses import dataclass

from ...kernel.memo import remembered
from ..facts.amounts import ON_REQUEST, Price, Quantity
from ..facts.fields import TERMS, field_of, in_order, product_name
from ..facts.places import breadth, narrowest
from ..facts.values import split_expiry
from ..facts.words import folded, singular, words
from .passport import Fact, Passport

_MOST_CAUTIOUS_FIRST = ("UNSUPPORTED", "UNKNOWN", "AVAILABLE_BY_INQUIRY", "SUPPORTED")


@dataclass(frozen=True, eq=False)
class Offering:
    id: str
    name: str
    facts: dict[str, Fact]
    """By key, with the business's general terms where the product has none of its own."""
    own_places: dict[str, Fact]
    general_places: dict[str, Fact]

    def value(self, key: str) -> str | None:
        return self.facts[key].value if key in self.facts else None

    @property
    def minimum(self) -> Quantity | None:
        return Quantity.of(value) if (value := self.value("minimum_order")) else None

    @property
    def unit(self) -> str:
        """What an inquiry's quantity counts."""
        if self.minimum:
            return self.minimum.unit
        price = split_expiry("price", self.value("price") or ON_REQUEST)[0]
        per = "" if price == ON_REQUEST else Price.of(price).per
        return per if per.isalpha() else ""

    def destination(self, country: str) -> tuple[str, str | None]:
        """The status, and the place whose fact gives it. The narrowest place decides."""
        own, general = narrowest(self.own_places, country), narrowest(self.general_places, country)
        answers = [(self.own_places[own].value, own)] if own else []
        if general and (not own or breadth(general) < breadth(own)):
            answers.append((self.general_places[general].value, general))
        if not answers:
            return "UNKNOWN", None
        return min(answers, key=lambda answer: _MOST_CAUTIOUS_FIRST.index(answer[0]))


@remembered(4)
def offerings(passport: Passport) -> dict[str, Offering]:
    general = {key: passport.facts[key] for key in TERMS if key in passport.facts}
    general_places: dict[str, Fact] = {}
    found: dict[str, Offering] = {}
    for field_id in sorted(passport.facts, key=in_order):
        (product, key, place), fact = field_of(field_id), passport.facts[field_id]
        if product and product not in found:
            found[product] = Offering(product, product_name(product, passport.names), dict(general), {}, general_places)
        if key == "destination":
            (found[product].own_places if product else general_places)[place] = fact
        elif product:
            found[product].facts[key] = fact
    return found


@remembered(2)
def _search_texts(passport: Passport) -> list[tuple[Offering, str]]:
    return [
        (
            offering,
            folded(" ".join([offering.name, *(offering.value(k) or "" for k in ("description", "sku", "packaging"))])),
        )
        for offering in offerings(passport).values()
        if offering.value("status") != "DISCONTINUED"
    ]


@remembered()
def discontinued(passport: Passport) -> list[str]:
    return [offering.name for offering in offerings(passport).values() if offering.value("status") == "DISCONTINUED"]


@remembered(8)
def _eligible(passport: Passport, country: str | None, private_label: bool) -> list[tuple[Offering, str]]:
    found = _search_texts(passport)
    if private_label:
        found = [match for match in found if match[0].value("private_label") in ("YES", "BY_INQUIRY")]
    if country is None:
        return found
    ranked = [(_MOST_CAUTIOUS_FIRST.index(match[0].destination(country)[0]), match) for match in found]
    return [match for rank, match in sorted(ranked, key=lambda pair: -pair[0]) if rank]


@remembered(4)
def search(passport: Passport, query: str, country: str | None, private_label: bool) -> list[Offering]:
    """Current offerings, the surest destination first. One that is not known to offer private label does not."""
    matches = _eligible(passport, country, private_label)
    for word in words(query):
        stem = singular(word).removesuffix("y") or word
        matches = [match for match in matches if stem in match[1]]
    return [offering for offering, _ in matches]
