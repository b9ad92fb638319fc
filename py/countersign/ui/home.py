"""The home page. The build draws the introduction; Python adds the person's records once it has started."""

from collections.abc import Mapping, Sequence
from typing import Any

import htpy as h

from ..kernel.lock_state import LockState
from ..kernel.record import Actor
from ..kernel.store import Listing
from .lock_views import reset_banner
from .page import Page
from .parts import actor_badge
from .record_list import record_links

TAGLINE = "Your agent does the legwork. You keep the authority."

_STEPS = (
    (Actor.AGENT, "Reads your records through this page's WebMCP tools, and proposes a change."),
    (Actor.PERSON, "See exactly what would happen, and approve or reject it. No tool can do that for you."),
    (Actor.SYSTEM, "Commits it once, gives a receipt, and keeps the history on this device, online or not."),
)


def _slot(page: Page[Any]) -> h.Element:
    return h.div(".region", id=f"records-{page.rules.kind}", data_address=page.address, data_noun=page.noun)


def _workspace(page: Page[Any], pages: Sequence[Page[Any]]) -> h.Element:
    samples = [
        h.li[h.a(href=f"{page.address}#sample={sample.slug}")[sample.name], h.span(".muted")[sample.blurb]]
        for sample in page.samples
    ]
    return h.section(".panel")[
        h.h2[page.title],
        h.p[page.blurb],
        h.div(".row")[
            h.a(".button.primary", href=page.address)[f"Open {page.title}"],
            h.a(".button", href=f"{page.address}#new")[f"New {page.noun}"],
        ],
        [_slot(inner) for inner in pages if inner.address.startswith(page.address)],
        bool(samples) and [h.h3["Try a sample"], h.ul(".records.samples")[samples]],
    ]


def introduction(pages: Sequence[Page[Any]]) -> h.Node:
    return [
        h.div("#warning.region"),
        h.div(".hero")[
            h.h1[TAGLINE],
            h.p["Bring your own files. There is no account and no server, and everything also works without an agent."],
        ],
        h.ol(".steps.grid")[[h.li(class_=actor.value)[actor_badge(actor), text] for actor, text in _STEPS]],
        h.div(".stack")[
            h.div(".grid")[[_workspace(page, pages) for page in pages if not page.received]],
            h.p[h.a(href=f"{pages[0].address}#menu=safety")["Back up, restore, or set the approval lock"]],
            h.div("#connecting.region"),
        ],
    ]


def own_records(slot: Mapping[str, str], listings: Sequence[Listing]) -> h.Node:
    own = [listing for listing in listings if slot["id"] == f"records-{listing.kind}" and not listing.sample]
    return bool(own) and [h.h3[f"Your {slot['noun']}s"], h.ul(".records")[record_links("", slot["address"], own)]]


def reset_warning(lock: LockState, address: str) -> h.Node:
    return reset_banner(lock, h.a(".button.small", href=address)["Go and cancel it"])
