"""Remembering work on immutable values, so that a redraw or a query pays only for what changed."""

from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple

P = TypeVarTuple("P")
R = TypeVar("R")

_BY_VALUE = (int, float, bool, type(None))
_LONGEST_TEXT_BY_VALUE = 500


def _key(argument: object) -> object:
    if isinstance(argument, _BY_VALUE) or (isinstance(argument, str) and len(argument) <= _LONGEST_TEXT_BY_VALUE):
        return type(argument), argument
    return id(argument)


def remembered(most: int = 1) -> Callable[[Callable[[*P], R]], Callable[[*P], R]]:
    """Like `lru_cache`, but compares models and collections by identity, which costs nothing at any size."""

    def decorate(function: Callable[[*P], R]) -> Callable[[*P], R]:
        # The arguments are kept, so that their ids are not reused while the result is.
        results: OrderedDict[object, tuple[object, R]] = OrderedDict()

        @wraps(function)
        def remembering(*arguments: *P) -> R:
            key = tuple(map(_key, arguments))
            if key not in results:
                results[key] = arguments, function(*arguments)
                if len(results) > most:
                    results.popitem(last=False)
            results.move_to_end(key)
            return results[key][1]

        return remembering

    return decorate
