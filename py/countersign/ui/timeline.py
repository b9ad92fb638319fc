"""The journal, newest first, with who did what and what was refused."""

from collections.abc import Mapping, Sequence

import htpy as h
from markupsafe import Markup

from ..kernel.journal import Entry
from ..kernel.lifecycle import AttemptRefused
from ..kernel.memo import remembered
from .controls import number_param, show_button, span_of
from .parts import actor_badge, moment

ENTRIES_PER_PAGE = 12


def span_shown(params: Mapping[str, str], newest: int) -> tuple[int, int]:
    last = min(number_param(params, "until") or newest, newest)
    return max(last - ENTRIES_PER_PAGE + 1, 1), last


@remembered(2 * ENTRIES_PER_PAGE)
def _line(entry: Entry) -> Markup:
    refused = isinstance(entry.event, AttemptRefused)
    return Markup(
        h.li(id=f"entry-{entry.seq}", class_={entry.actor.value: True, "refused": refused})[
            h.div(".row")[actor_badge(entry.actor), moment(entry.at)], h.p[entry.event.describe()]
        ]
    )


def timeline(entries: Sequence[Entry], newest: int) -> h.Node:
    if not entries:
        return None
    first, last = entries[0].seq, entries[-1].seq
    newer = last + ENTRIES_PER_PAGE
    return [
        h.ol(".timeline", aria_label="Timeline")[[_line(entry) for entry in reversed(entries)]],
        newest > ENTRIES_PER_PAGE
        and h.div(".pager")[
            show_button(
                "Newer", {"until": str(newer) if newer < newest else ""}, look="small", disabled=last == newest
            ),
            span_of(first, last, newest),
            show_button("Older", {"until": str(first - 1)}, look="small", disabled=first == 1),
        ],
    ]
