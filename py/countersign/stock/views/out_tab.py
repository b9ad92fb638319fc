"""Stock out: adjustments for each till, what neighbours owe, the audit trail, and the files that are kept."""

from collections.abc import Mapping

import htpy as h

from ...formats.shown import number
from ...kernel.lifecycle import ErasePayload
from ...kernel.record import StoredPayload
from ...ui import controls
from ...ui.parts import badge, callout, count, dotted, drawn_once, moment, panel
from ..accounts import Account, Settle, accounts
from ..adjustments import Batch, ConfirmWritten, DownloadAdjustments, PrintAdjustments, batches
from ..audit import DownloadAuditTrail
from ..shelves import shelves_of
from ..tills import TILLS
from .common import View, paper_button
from .papers import balance, changes_table

ROWS_PER_PAGE = 8


def _batch(screen: View, batch: Batch, place: int) -> h.Element:
    names = ", ".join(screen.state.shops[shop_id].name for shop_id in batch.shop_ids)
    file = screen.state.files.get(batch.shop_ids[0])
    shown, pager = controls.paged(batch.changes, screen.params, param=f"changes{place}", size=ROWS_PER_PAGE)
    taken_out = any(movement.stage == "downloaded" for change in batch.changes for movement in change.movements)
    by_hand = f"{count(len(batch.by_hand), 'line')} cannot go in the file, being uncounted or not in the till."
    confirming = h.div(".row.spread")[
        h.p["Once the till has these changes, say so, and they will not be sent again."],
        controls.button("The till has them", ConfirmWritten(key=batch.key)),
    ]
    return panel(
        f"For the till at {names}",
        [
            file and dotted(TILLS[file.layout].title, TILLS[file.layout].advice),
            changes_table(shown, name_shop=len(batch.shop_ids) > 1),
            pager,
            bool(batch.in_file and batch.by_hand) and h.p(".muted")[by_hand, " Print the list for those."],
            taken_out and callout(confirming, "warn"),
        ],
        actions=[
            bool(batch.in_file)
            and controls.button("Download adjustment file", DownloadAdjustments(key=batch.key), look="primary"),
            bool(batch.by_hand) and controls.button("Print adjustment list", PrintAdjustments(key=batch.key)),
        ],
    )


def _account(account: Account) -> h.Element:
    shop = account.neighbour
    return h.li[
        h.div[[h.div[line] for line in balance(account)], dotted(count(len(account.transfers), "transfer"))],
        h.div(".row")[
            paper_button(
                "Statement",
                "statement",
                shop.id,
                aria_label=f"Statement for {shop.name}",
            ),
            controls.button("Mark paid", Settle(shop_id=shop.id), look="small", aria_label=f"Mark paid: {shop.name}"),
        ],
    ]


@drawn_once
def _kept_files(files: Mapping[str, StoredPayload], in_use: Mapping[str, str], page: str) -> h.Node:
    held = [(key, stored) for key, stored in reversed(dict(files).items()) if not stored.erased]
    shown, pager = controls.paged(held, {"files": page}, param="files", size=ROWS_PER_PAGE)
    rows = [
        h.li[
            h.div[
                stored.label[0].upper() + stored.label[1:],
                dotted(moment(stored.at), f"{number(stored.size // 1000 + 1)} kB"),
            ],
            badge("In use")
            if key in in_use
            else controls.careful_button(
                "Erase", ErasePayload(hash=key), look="small danger", aria_label=f"Erase {stored.label}"
            ),
        ]
        for key, stored in shown
    ]
    return bool(rows) and h.details[h.summary[f"{count(len(held), 'stored file')}"], h.ul(".stock-rows")[rows], pager]


def view(screen: View) -> h.Node:
    found, owing = batches(shelves_of(screen.record)), accounts(screen.state.transfers, screen.state.shops)
    up_to_date = h.p(".muted")[
        "Your tills are up to date. Transfers and typed counts will appear here to be written back."
    ]
    return [
        [_batch(screen, batch, place) for place, batch in enumerate(found)] or panel("For your till", up_to_date),
        panel(
            "Who owes what",
            h.ul(".stock-rows")[[_account(account) for account in owing.values()]]
            if owing
            else h.p(".muted")["Nothing is owed between you and any neighbour."],
        ),
        panel(
            "Records",
            [
                h.p(".muted")["The audit trail has every step, who took it, and each refused attempt."],
                _kept_files(screen.record.stored, screen.record.payloads, screen.params.get("files", "")),
            ],
            actions=controls.button("Download audit trail", DownloadAuditTrail()),
        ),
    ]
