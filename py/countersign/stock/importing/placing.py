"""Which shop each of a file's locations is, and what its prices are in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import PurePosixPath

from ...formats.money import CURRENCIES, currencies_of
from ...formats.text_column import TextColumn
from ...kernel.record import new_id
from ...ui.importing import Interview
from ..counts import Counts
from ..model import Shop
from ..shelves import Shelves
from ..tills import TILLS
from .reading import Location

NEW = {"own": "Mine (new)", "neighbour": "Neighbour (new)", "out": "Leave out"}
NOT_STATED = "none"
KEYS_COMPARED = 500
DUMMY_COUNT = "9999"
SHOPS_GROUP = "Shops"


def overlap(lines: Counts, other: Counts) -> float:
    """The share of the first lines that the other has too."""
    if lines.keys and lines.keys == other.keys:
        return 1
    some = set(lines.keys[:KEYS_COMPARED])
    return len(some.intersection(other.keys)) / max(min(len(some), len(other.keys)), 1)


def unused_name(name: str, taken: Sequence[Shop]) -> str:
    names = {shop.name.casefold() for shop in taken}
    numbered = (name[:190] + f" ({number})" * (number > 1) for number in range(1, len(names) + 2))
    return next(candidate for candidate in numbered if candidate.casefold() not in names)


def _likeliest(shelves: Shelves, location: Location, till: str, file_name: str, free: list[Shop]) -> Shop | None:
    files, family, name = shelves.state.files, TILLS[till].family, location.name.casefold()
    alike = [shop for shop in free if shop.id in files and TILLS[files[shop.id].layout].family == family]

    @cache
    def shared(shop_id: str) -> float:
        return overlap(location.lines, shelves.listings[shop_id].columns)

    def closest_first(shops: Iterable[Shop]) -> list[Shop]:
        return sorted(shops, key=lambda shop: -shared(shop.id))

    same_location = closest_first(shop for shop in alike if files[shop.id].location.casefold() == name)
    if name:
        named = same_location + [shop for shop in free if shop.name.casefold() == name]
        # A product file's counts had no location, so the inventory file takes them over.
        from_products = [shop for shop in alike if files[shop.id].layout == "shopify-products"]
        named += closest_first(shop for shop in from_products if shared(shop.id))
        return next(iter(named), None)
    likely = [shop for shop in same_location if files[shop.id].name == file_name and shared(shop.id)]
    likely += [shop for shop in same_location if shared(shop.id) > 0.5]
    home = shelves.state.home()
    return next(iter(likely), home if home and home.id not in files else None)


def place(
    shelves: Shelves, locations: Sequence[Location], till: str, file_name: str, interview: Interview
) -> list[Shop]:
    state = shelves.state
    existing = [shop for shop in state.shops.values() if shop.peer is None]
    options = [*NEW.items(), *((shop.id, shop.name) for shop in existing)]
    shops: list[Shop] = []
    for location in locations:
        taken = {shop.id for shop in shops}
        likeliest = _likeliest(shelves, location, till, file_name, [shop for shop in existing if shop.id not in taken])
        key, label = f"shop:{location.name}", location.name or "These counts are for"
        answer = interview.ask(key, label, options, likeliest.id if likeliest else "own", group=SHOPS_GROUP)
        if answer in NEW:
            suggested = PurePosixPath(file_name).stem if state.shops or answer != "own" else "My shop"
            name = location.name or interview.ask("shop-name", "Its name", (), suggested, group=SHOPS_GROUP).strip()
            name = unused_name(name, [*state.shops.values(), *shops])
            shop = Shop(id=new_id("s"), name=name, own=answer != "neighbour", active=answer != "out")
        else:
            shop = state.shops[answer]
            if shop.id in taken:
                interview.block(f"Two locations are both set to {shop.name}. Choose another for one.")
            if shop.id in shelves.listings and not overlap(location.lines, shelves.listings[shop.id].columns):
                interview.note(f"These items are not the ones that {shop.name} has now. Is this another shop's file?")
        if shop.active and TextColumn.of(location.lines.counts).tally[DUMMY_COUNT] > len(location.lines.counts) / 2:
            interview.note(
                f"{shop.name} counts {DUMMY_COUNT} of most things, as fulfilment apps do. You can leave it out."
            )
        shops.append(shop)
    return shops


def _commonest_sign(lines: Counts) -> str:
    signs = Counter(price.partition(" ")[2] for price in lines.prices[:KEYS_COMPARED] if " " in price)
    return signs.most_common(1)[0][0] if signs else ""


def with_currencies(
    shelves: Shelves, shops: Sequence[Shop], files: Sequence[Counts], interview: Interview
) -> list[Shop]:
    """A currency that the cells state stands. Otherwise it is the merchant's answer, or what it was."""
    signs = [_commonest_sign(lines) for lines in files]
    unsure = [at for at, lines in enumerate(files) if any(lines.prices) and signs[at] not in CURRENCIES]
    answer = ""
    if unsure:
        sign, known = signs[unsure[0]], shelves.currency_of(shops[unsure[0]])
        allowed = currencies_of(sign) or CURRENCIES
        options = [
            (NOT_STATED, f"{sign}, not said which" if sign else "Not stated"),
            *((c, c) for c in sorted(allowed)),
        ]
        answer = interview.ask(
            "currency", "Prices are in", options, known if known in allowed else NOT_STATED, group=SHOPS_GROUP
        )

    def currency(at: int, shop: Shop) -> str:
        chosen = answer in CURRENCIES and at in unsure and ("currency" in interview.answers or not shop.currency)
        fits = not signs[at] or shop.currency in currencies_of(signs[at])
        return answer if chosen else shop.currency if fits else signs[at]

    return [shop.but(currency=currency(at, shop)) for at, shop in enumerate(shops)]
