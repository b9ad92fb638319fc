"""Pages of a tool's result that are cut by length, since one value may be a hundred times as long as another."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pydantic_core import to_json

from ..kernel.tools import page_of

T = TypeVar("T")
R = TypeVar("R")
TEXT_PER_PAGE = 1200
_AROUND = 120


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


def excerpts(text: str, query: str, cursor: str | None) -> tuple[list[tuple[int, int]], dict[str, Any]]:
    """Where one page of a text starts and ends or, with a query, the passages that have any of its words."""
    page, more = page_of(range(len(text)), cursor, TEXT_PER_PAGE)
    start, words = int(cursor or 0), re.findall(r"[^\s,;]+", query)
    if not words:
        return [(start, start + len(page))], more
    spans: list[tuple[int, int]] = []
    wanted, room = re.compile("|".join(map(re.escape, words)), re.IGNORECASE), TEXT_PER_PAGE
    while match := wanted.search(text, start):
        if room < 2 * _AROUND:
            return spans, {"nextCursor": str(start)}
        first = max(match.start() - _AROUND, start)
        before, after = text[first : match.start()], text[match.end() : match.end() + _AROUND]
        # Within its own line, and in whole words, since a quote cannot start or end within one.
        first += before.rfind("\n") + 1 or (before.find(" ") + 1 if first > start else 0)
        ends = after.find("\n") if "\n" in after else after.rfind(" ") if len(after) == _AROUND else -1
        last = match.end() + (ends if ends >= 0 else len(after))
        spans.append((first, last))
        start, room = last, room - (last - first) - 10
    return spans, {}
