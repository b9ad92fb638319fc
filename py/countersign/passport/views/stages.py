"""The five stages, each with how far it has got, then what waits for the person, then the open stage."""

from collections.abc import Callable

import htpy as h

from ...ui import controls, parts
from ...ui.page import Screen
from ..ledger.model import Ledger
from ..ledger.products import suggested_pairs
from ..ledger.review import Review, review_of
from ..ledger.versions import endpoint_changed
from . import approve, publish, reconcile, recover, transact
from .common import stage_link
from .field_cards import field_card

PROPOSALS_PER_PAGE = 5

_STAGES: dict[str, Callable[[Screen[Ledger], Review], h.Node]] = {
    "recover": recover.view,
    "reconcile": reconcile.view,
    "approve": approve.view,
    "publish": publish.view,
    "transact": transact.view,
}


def _progress(screen: Screen[Ledger], review: Review) -> dict[str, tuple[str, str]]:
    """Each stage's line, and its tone: `warn` if it waits for the person, `good` if it is done."""
    state = screen.state
    offered = sum(not source.admitted for source in state.sources.values())
    flagged = review.count("new_evidence", "conflict", "unsupported", "expired", "stale") + len(suggested_pairs(review))
    ready, accepted = review.count("uncontested", "stale"), review.count("accepted")
    changes = len(review.unpublished) + endpoint_changed(screen.record)
    unanswered = sum(not received.answered for received in state.inbox.values())

    def line(waiting: int, waits: str, done: int, is_done: str, idle: str) -> tuple[str, str]:
        return (waits, "warn") if waiting else (is_done, "good") if done else (idle, "plain")

    return {
        "recover": line(
            offered,
            f"{offered:,} to admit",
            len(state.sources),
            parts.count(len(state.sources), "source"),
            "No sources",
        ),
        "reconcile": line(flagged, f"{flagged:,} flagged", len(review.standings), "All clear", "No claims"),
        "approve": line(ready, f"{ready:,} ready", accepted, f"{accepted:,} accepted", "No facts"),
        "publish": line(
            changes, parts.count(changes, "change"), len(state.versions), f"Version {len(state.versions)}", "Not yet"
        ),
        "transact": line(unanswered, f"{unanswered:,} to answer", len(state.inbox), "All answered", "No inquiries"),
    }


def _next_step(screen: Screen[Ledger], progress: dict[str, tuple[str, str]], stage: str) -> h.Node:
    steps = {
        "recover": "Look at the source that your agent offers",
        "reconcile": "Settle what is in conflict or out of date",
        "approve": "Accept the facts that nothing contests",
        "publish": "Review the changes and publish",
        "transact": "Read your inquiries",
    }
    waiting = next((name for name in steps if progress[name][1] == "warn"), None)
    if waiting is None or progress[stage][1] == "warn":
        return None
    return h.p(".next-step.no-print")[stage_link(screen, f"Next: {steps[waiting].lower()} →", waiting)]


def _proposals(screen: Screen[Ledger], review: Review) -> h.Node:
    fields = [f for f, proposal in screen.state.resolutions.items() if not proposal.declined and f in review.standings]
    listed, pager = controls.paged(fields, screen.params, param="proposals", size=PROPOSALS_PER_PAGE)
    heading = f"Your agent proposes {parts.count(len(fields), 'resolution')}"
    waiting = h.div(".row")[parts.badge("Waiting for you", "warn"), h.h2[heading]]
    # Someone who has gone to another stage is told of them, and not shown them all again.
    if fields and screen.params.get("stage") in ("recover", "publish", "transact"):
        link = stage_link(screen, "Review them", "reconcile", class_="button primary")
        return parts.callout(h.div(".row.spread", role="status")[waiting, link], "warn")
    return [
        h.p(".unseen", role="status", id="proposals-waiting")[heading if fields else ""],
        fields
        and h.section(".stack.proposals", id="proposals", aria_label="Proposals")[
            waiting,
            [field_card(screen, review, review.standings[field]) for field in listed],
            pager,
        ],
    ]


def view(screen: Screen[Ledger]) -> h.Node:
    review = review_of(screen.record, screen.now)
    stage = screen.params["stage"] if screen.params.get("stage") in _STAGES else "recover"
    progress = _progress(screen, review)
    links = [
        h.li(class_=tone)[
            stage_link(
                screen, [h.strong[name.title()], " ", h.small[line]], name, aria_current=name == stage and "step"
            )
        ]
        for name, (line, tone) in progress.items()
    ]
    return [
        h.nav(".no-print", id="stages", aria_label="Stages")[h.ol(".stages")[links]],
        _proposals(screen, review),
        _next_step(screen, progress, stage),
        h.div(".stack", id=f"stage-{stage}")[_STAGES[stage](screen, review)],
    ]
