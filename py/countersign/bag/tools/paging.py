"""Lists cut to the room that a result has left, since their entries differ tenfold in length."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from pydantic_core import to_json

from ...kernel.tools import page_of

T = TypeVar("T")
U = TypeVar("U")

#: In characters. With its wrapper and the record's name, a result then comes to about 1,500.
ROOM = 1350
_LEAST_ROOM = 500
_MOST_ON_A_PAGE = 100


def fitting(entries: Iterable[T], room: int) -> list[T]:
    """As many of the first as fit, and at least one."""
    taken: list[T] = []
    for entry in entries:
        room -= len(to_json(entry)) + 1
        if room < 0 and taken:
            break
        taken.append(entry)
    return taken


def page_beside(
    rest: object, things: Sequence[T], cursor: str | None, shape: Callable[[T], U], room: int = ROOM
) -> tuple[list[U], dict[str, Any]]:
    """The page that fits beside the `rest` of a result, and `nextCursor` if there is more."""
    candidates, _ = page_of(things, cursor, _MOST_ON_A_PAGE)
    shaped = fitting(map(shape, candidates), max(room - len(to_json(rest)), _LEAST_ROOM))
    return shaped, page_of(things, cursor, len(shaped))[1]
