"""Common things with typical weights, all marked as estimates, and the search over them and the person's own gear."""

import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from ..kernel.errors import Refusal
from ..kernel.memo import remembered
from .gear import Cupboard
from .model import Gear

_ALSO_CALLED = {
    "Trousers": ["chinos", "pants", "slacks"],
    "Underwear": ["briefs", "boxers", "knickers"],
    "Long-sleeved shirt": ["shirt", "henley"],
    "Sweater": ["jumper", "pullover", "cardigan"],
    "Trainers": ["sneakers", "running shoes"],
    "Smart shoes": ["shoes", "oxfords"],
    "Walking boots": ["boots"],
    "Winter coat": ["coat", "overcoat"],
    "Rain jacket": ["jacket", "raincoat"],
    "Swimsuit": ["bathing suit", "swim suit"],
    "Pyjamas": ["pajamas"],
    "Paperback": ["book", "novel"],
    "Phone charger": ["charger"],
    "Charging cable": ["cable"],
    "Deodorant stick": ["deodorant"],
    "Torch": ["flashlight"],
    "Head torch": ["headlamp"],
    "Bath towel": ["towel"],
}


@cache
def catalogue() -> dict[str, Gear]:
    rows = json.loads(files(__package__).joinpath("catalogue.json").read_text("utf-8"))
    things = [Gear(id="c-" + re.sub(r"\W+", "-", row["name"].lower()), estimated=True, **row) for row in rows]
    return {thing.id: thing for thing in things}


@remembered(2)
def _index(things: Mapping[str, Gear]) -> list[tuple[str, Gear]]:
    return [(f"{thing.name} {thing.category} {thing.note}".casefold(), thing) for thing in things.values()]


def matching(things: Mapping[str, Gear], query: str) -> list[Gear]:
    """What holds every word of the query, singular or plural. Matches in the name come first."""
    words = [word.removesuffix("s") or word for word in query.casefold().split()]
    found = [thing for text, thing in _index(things) if all(word in text for word in words)]
    return sorted(found, key=lambda thing: words[0] not in thing.name.casefold()) if words else found


def search(cupboard: Cupboard, query: str) -> list[Gear]:
    return matching(cupboard.gear, query) + matching(catalogue(), query)


def find(cupboard: Cupboard, gear_id: str) -> Gear:
    if found := cupboard.gear.get(gear_id) or catalogue().get(gear_id):
        return found
    raise Refusal("NOT_FOUND", "No item has that id. get_manifest and search_products give ids; or give a name.")


def _words(name: str) -> tuple[str, ...]:
    return tuple(word.removesuffix("s") for word in re.findall(r"[\w-]+", name.casefold()))


@cache
def _by_ending() -> dict[tuple[str, ...], Gear]:
    things = reversed(catalogue().values())
    return {
        _words(name): thing
        for thing in things
        for name in (thing.name.partition(",")[0], *_ALSO_CALLED.get(thing.name, ()))
    }


def typical(name: str) -> Gear | None:
    """The entry for what a name ends in: "blue wool socks" are wool socks, and a "laptop case" is no laptop."""
    words = _words(name)
    return next((found for start in range(len(words)) if (found := _by_ending().get(words[start:]))), None)
