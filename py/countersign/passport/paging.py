"""Pages of a tool's result that are cut by length, since one value may be a hundred times as long as another."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pydantic_core import to_json

from ..kernel.tools import page_of

T = TypeVar("T")
R = TypeVar("R")


def page_within(
    items: Sequence[T], cursor: str | None, spelt: Callable[[T], R], *, characters: int, most: int = 50
) -> tuple[list[R], dict[str, Any]]:
    """As many as fit, and at least one."""
    page: list[R] = []
    for item in page_of(items, cursor, most)[0]:
        characters -= len(to_json(entry := spelt(item)))
        if page and characters < 0:
            break
        page.append(entry)
    return page, page_of(items, cursor, len(page))[1]
