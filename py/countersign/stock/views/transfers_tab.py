"""Each committed transfer: its route, where every unit is, and the next step."""

import htpy as h

from ...formats.shown import number
from ...ui import controls
from ...ui.parts import Tone, badge, callout, dotted, empty, kept, moment, panel
from ...ui.tasks import ShowAndReveal
from ..exchange.posting import MarkSent
from ..lateness import due
from ..model import Transfer
from ..money import each
from ..progress import Cancel, ConfirmSent, CorrectReceipt, Dispatch, Receive, ReceiveBack, RecordAnswer, Return
from ..shelves import shelves_of
from .common import View, go, paper_button, units_field
from .drawings import route, steps, whereabouts

OPEN_PER_PAGE = 5
CLOSED_PER_PAGE = 8
_TONES: dict[str, Tone] = {
    "received": "good",
    "declined": "bad",
    "disputed": "bad",
    "cancelled": "plain",
    "expired": "plain",
}


def _stage(transfer: Transfer) -> h.Element:
    words = {"accepted": "agreed", "dispatched": "in transit"}.get(transfer.stage, transfer.stage)
    if transfer.stage == "accepted" and not transfer.terms.between_owners:
        words = "ready to send"
    if transfer.stage == "received" and not transfer.kept:
        return badge("Closed, none kept")
    return badge(words.capitalize(), _TONES.get(transfer.stage, "warn"))


def _hand_over(screen: View, transfer: Transfer) -> h.Node:
    if transfer.side == "both":
        return None
    from ...ui.sharing import hand_over

    other = screen.state.shops[transfer.other_shop_id]
    first = "request" if transfer.stage == "requested" else "receipt" if transfer.accounted else "update"
    noun = first if transfer.side == "buyer" else "answer"
    ways = transfer.token and hand_over(screen, transfer.token, page="stock/", name=f"{noun} {transfer.reference}")
    if not transfer.untold:
        return ways and h.details[h.summary[f"Send your {noun} again"], ways]
    return callout(
        [
            h.strong[f"Send this {noun} to {other.name}", other.contact and f" ({other.contact})"],
            h.div(".row.spread")[
                ways or h.p["Signing…"],
                controls.button("I have sent it", MarkSent(transfer_id=transfer.id), look="quiet"),
            ],
        ],
        "warn",
    )


def _awaited_answer(screen: View, transfer: Transfer) -> h.Node:
    source, until = screen.state.shops[transfer.terms.source_id], [" by ", moment(transfer.answer_by), "."]
    if transfer.side == "supplier":
        return h.p(".muted")["Approve or reject it on its card above,", until]
    if transfer.side == "buyer":
        return h.p(".muted")["Open their answer here, as a link or a file,", until]
    return [
        h.p[f"Ask {source.name}", source.contact and f" ({source.contact})", ", and record their answer", until],
        h.div(".row")[
            controls.careful_button(
                "Agreed by phone", RecordAnswer(transfer_id=transfer.id, agreed=True), look="primary"
            ),
            controls.careful_button("They declined", RecordAnswer(transfer_id=transfer.id, agreed=False)),
        ],
    ]


def _dispute(transfer: Transfer) -> h.Node:
    terms, bound, disputed = transfer.terms, {"transfer_id": transfer.id}, transfer.disputed
    accepted, lost = min(disputed, transfer.kept), min(disputed, transfer.intake.lost)
    confirming = transfer.side != "buyer" and [
        h.p["If the other goods did leave, confirm it, and they come off your count. If not, ask for a correction."],
        controls.form(ConfirmSent, bound)[
            units_field("Also left", "quantity", disputed, least=1, max=disputed, required=True),
            controls.submit("They did leave", look=""),
        ],
    ]
    correcting = transfer.side != "supplier" and [
        h.p["If you did get them, send your receipt and ask them to confirm it. If not, take off what was a mistake."],
        accepted + lost > 0
        and controls.form(CorrectReceipt, bound)[
            accepted > 0 and units_field("Not accepted", "accepted", min(accepted, disputed - lost), max=accepted),
            lost > 0 and units_field("Not lost", "lost", lost, max=lost),
            controls.submit("Correct receipt", look=""),
        ],
    ]
    said = (
        f"{terms.source_name} sent {number(transfer.sent)} and cancelled the rest, "
        f"but {terms.destination_name} recorded {number(transfer.accounted)}."
    )
    return callout(h.div(".stack.stock-dispute")[h.strong[said], confirming, correcting], "bad")


@kept(2 * OPEN_PER_PAGE)
def _next_steps(transfer: Transfer) -> h.Node:
    if transfer.disputed:
        return _dispute(transfer)
    bound, agreed = {"transfer_id": transfer.id}, transfer.supply.answer == "agreed"
    sends, receives = transfer.side != "buyer", transfer.side != "supplier"
    to_come = transfer.in_transit or transfer.unsent
    return h.div(".stock-next")[
        agreed
        and sends
        and transfer.unsent > 0
        and controls.form(Dispatch, bound)[
            units_field("Leaving", "quantity", transfer.unsent, least=1, max=transfer.unsent, required=True),
            controls.submit("Dispatch", look="" if transfer.in_transit else "primary"),
        ],
        agreed
        and receives
        and to_come > 0
        and controls.form(Receive, bound)[
            units_field("Accepted", "accepted", to_come, max=to_come),
            units_field("Rejected", "rejected", max=to_come),
            units_field("Lost", "lost", max=to_come),
            controls.submit("Receive", look="primary" if transfer.in_transit else ""),
        ],
        agreed
        and receives
        and transfer.unsent > 0
        and not transfer.in_transit
        and h.p(".muted.wide")["Collected in person? Receive it straight away: it needs no dispatch."],
        sends
        and transfer.going_back > 0
        and controls.form(ReceiveBack, bound)[
            units_field("Restocked", "restocked", transfer.going_back, max=transfer.going_back),
            units_field("Written off", "scrapped", max=transfer.going_back),
            controls.submit("Back at the source", look=""),
        ],
    ]


@kept(2 * OPEN_PER_PAGE)
def _progress(transfer: Transfer) -> h.Node:
    return [h.div(".grid")[route(transfer.terms), steps(transfer)], h.div[whereabouts(transfer)]]


@kept(2 * OPEN_PER_PAGE)
def _footer(transfer: Transfer) -> h.Node:
    returning = (
        transfer.kept > 0
        and transfer.side != "supplier"
        and controls.form(Return, {"transfer_id": transfer.id})[
            units_field("Going back", "quantity", transfer.kept, least=1, max=transfer.kept, required=True),
            controls.submit("Return", look=""),
        ]
    )
    history = h.ol(".plain")[[h.li[moment(note.at), " ", note.text] for note in transfer.history[-30:]]]
    can_cancel = transfer.unsent > 0 and (transfer.side, transfer.stage) != ("supplier", "requested")
    return h.footer(".stock-footer")[
        h.details[h.summary["History"], history],
        returning and h.details[h.summary["Return goods"], returning],
        h.div(".row")[
            paper_button("Transfer note", "note", transfer.id),
            can_cancel
            and controls.careful_button(
                "Cancel the rest" if transfer.sent else "Cancel transfer",
                Cancel(transfer_id=transfer.id),
                look="small danger",
            ),
        ],
    ]


def _transfer(screen: View, transfer: Transfer) -> h.Element:
    terms, heading_id = transfer.terms, f"transfer-heading-{transfer.id}"
    when = due(shelves_of(screen.record), transfer)
    return h.section(".panel.stock-transfer", id=f"transfer-{transfer.id}", aria_labelledby=heading_id, tabindex="-1")[
        h.header[
            h.div[
                h.h2(id=heading_id)[f"{number(terms.quantity)} × {terms.item.name}"],
                dotted(
                    transfer.reference,
                    terms.between_owners and each(terms.price, terms.currency),
                    when is not None
                    and ["a customer needs it by " if when.for_customer else "due by ", moment(when.at)],
                ),
            ],
            h.div(".row")[when is not None and when.at < screen.now and badge("Late", "bad"), _stage(transfer)],
        ],
        _progress(transfer),
        _hand_over(screen, transfer),
        _awaited_answer(screen, transfer) if transfer.stage == "requested" else _next_steps(transfer),
        _footer(transfer),
    ]


@kept(2 * CLOSED_PER_PAGE)
def _closed(transfer: Transfer) -> h.Element:
    terms = transfer.terms
    look = ShowAndReveal(params={"transfer": transfer.id, "page": ""}, element_id=f"transfer-{transfer.id}")
    return h.li[
        h.div[
            controls.button(f"{number(terms.quantity)} × {terms.item.name}", look, look="link"),
            dotted(
                f"{terms.source_name} → {terms.destination_name}",
                0 < transfer.kept < terms.quantity and f"{number(transfer.kept)} kept",
                transfer.reference,
                moment(transfer.history[-1].at),
            ),
        ],
        _stage(transfer),
    ]


def view(screen: View) -> h.Node:
    flows, transfers = shelves_of(screen.record).flows, screen.state.transfers
    if not transfers:
        finding = controls.show_button("Find an item", go("stock"), look="link")
        return empty(
            "No transfers yet", [finding, " and prepare one. It comes here once it is approved and committed."]
        )
    picked = transfers.get(screen.params.get("transfer", ""))
    active = {transfer.id: transfer for transfer in (*filter(None, [picked]), *flows.untold[::-1], *flows.open[::-1])}
    shown, pager = controls.paged(list(active.values()), screen.params, size=OPEN_PER_PAGE)
    past = [key for key in reversed(transfers) if key not in active]
    closed, closed_pager = controls.paged(past, screen.params, param="closed", size=CLOSED_PER_PAGE)
    return [
        [_transfer(screen, transfer) for transfer in shown],
        pager,
        bool(closed)
        and panel("Finished", [h.ul(".stock-rows")[[_closed(transfers[key]) for key in closed]], closed_pager]),
    ]
