"""Asking which of the transfers since the last import a new file already includes."""

from ...formats import shown
from ...ui.importing import Interview
from ..model import Movement, Network
from ..shelves import count_after
from .carrying import Moved, still_to_write

MOST_QUESTIONS = 24
_GROUP = "Are the transfers since the last import already in this file?"


def carried_over(
    state: Network, interview: Interview, moved: list[Moved], *, same_counts: bool
) -> dict[str, dict[str, tuple[Movement, ...]]]:
    """By shop and item, the transfers to add to the file's count."""
    keyed_in = any(line.was_keyed_in for line in moved)
    lines = [
        (line, line.likely_taken(same_counts=same_counts, keyed_in=keyed_in)) for line in moved if line.has_transfers
    ]
    lines.sort(key=lambda each: each[1] is not None)
    for_all = ""
    if sum(taken is None for _, taken in lines) > 1:
        options = [("all", "Already in"), ("none", "Not yet in")]
        for_all = interview.ask("in-doubt", "For every line in doubt", options, group=_GROUP)
    carried: dict[str, dict[str, tuple[Movement, ...]]] = {}
    for at, (line, taken) in enumerate(lines):
        if taken is None and for_all:
            taken = len(line.movements) if for_all == "all" else line.written
        where = f"{line.item.name} at {state.shops[line.shop_id].name}"
        if at < MOST_QUESTIONS:
            options = _options(line, taken)
            answer = interview.ask(
                f"taken:{line.shop_id}:{line.item.id}",
                where,
                options,
                "" if taken is None else str(taken),
                group=_GROUP,
            )
            taken = int(answer) if answer else None
        if taken is None:
            interview.block(f"{where}: the file may or may not include its transfers. Say which, below.")
        movements = line.carried(taken or 0)
        if state.shops[line.shop_id].own and not same_counts:
            movements = still_to_write(movements)
        carried.setdefault(line.shop_id, {})[line.item.id] = movements
    return carried


def _options(line: Moved, likely: int | None) -> list[tuple[str, str]]:
    """Readings that differ only in typed counts, which are replaced anyway, are offered once."""
    readings: dict[str, int] = {}
    for taken in line.possibilities:
        words = _option(line, taken)
        if words not in readings or taken == likely:
            readings[words] = taken
    return [(str(taken), words) for words, taken in readings.items()]


def _option(line: Moved, taken: int) -> str:
    carried = line.carried(taken)
    result = count_after(line.now, carried)
    makes = "" if result is None else f" = {shown.number(result)}"
    change = sum(movement.change for movement in carried)
    return f"File {'+' * (change >= 0)}{shown.number(change)}{makes}" if carried else f"Already in{makes}"
