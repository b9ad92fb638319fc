"""Small pieces that look the same in every workspace."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Literal

import htpy as h

from ..formats import shown
from ..kernel.record import Actor

Tone = Literal["plain", "good", "warn", "bad", "person", "agent"]

_ACTOR_LABELS = {Actor.PERSON: "You", Actor.AGENT: "Agent", Actor.SYSTEM: "System"}


def badge(text: h.Node, tone: Tone = "plain") -> h.Element:
    return h.span(class_=f"badge {tone}")[text]


def actor_badge(actor: Actor) -> h.Element:
    return h.span(class_=f"badge {actor}")[_ACTOR_LABELS[actor]]


def callout(content: h.Node, tone: Tone = "plain") -> h.Element:
    return h.div(class_=f"callout {tone}")[content]


def panel(heading: h.Node, content: h.Node, *, actions: h.Node = None, **attributes: h.Attribute) -> h.Element:
    return h.section(".panel", **attributes)[
        h.header[h.h2[heading], h.div(".row.no-print")[actions] if actions else None], content
    ]


def empty(heading: str, next_step: h.Node) -> h.Element:
    return h.div(".empty")[h.strong[heading], h.p[next_step]]


def facts(pairs: Iterable[tuple[str, h.Node]]) -> h.Element:
    return h.dl(".facts")[[h.div[h.dt[name], h.dd[value]] for name, value in pairs]]


def table(headings: Sequence[str], rows: h.Node, *, label: str) -> h.Element:
    """`rows` are `tr` elements. A heading that starts with `#` is of a numeric column, whose cells take class `num`."""
    heads = [h.th(scope="col", class_="num" if text.startswith("#") else None)[text.lstrip("#")] for text in headings]
    return h.div(".scroll", tabindex="0", role="group", aria_label=label)[h.table[h.thead[h.tr[heads]], h.tbody[rows]]]


def quoted(actor: Actor, words: str) -> h.Element:
    """Someone's own words, which must never pass for the page's."""
    who = "The agent says" if actor is Actor.AGENT else "Your note"
    return h.figure(class_=f"quote {actor}")[h.figcaption[who], h.blockquote[words]]


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{shown.number(number)} {noun if number == 1 else plural or noun + 's'}"


def day(value: date) -> str:
    return shown.day(value)


def moment(at: datetime) -> h.Element:
    return h.time(datetime=at.isoformat(timespec="seconds"))[shown.moment(at)]
