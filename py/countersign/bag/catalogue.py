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
