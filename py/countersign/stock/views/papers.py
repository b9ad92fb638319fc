"""What goes on paper: a transfer note, a statement, and the list of changes for a till that takes no file."""

from collections.abc import Sequence

import htpy as h

from ...formats.shown import day, number
from ...ui import controls
from ...ui.parts import count, dotted, facts, table
from ...ui.tasks import PrintView
from ..accounts import Account, accounts
from ..adjustments import Change, batches
from ..model import Transfer
from ..money import priced
from ..shelves import shelves_of
from .common import View
from .drawings import route


def changes_table(changes: Sequence[Change], *, name_shop: bool, to_tick: bool = False) -> h.Element:
    rows = [
        h.tr[
            h.td[
                change.line.item.name,
                dotted(name_shop and change.line.shop.name, change.line.item.sku, change.line.item.barcode),
            ],
            h.td(".num")[h.strong["+" * (change.amount >= 0) + number(change.amount)]],
            h.td(".num")[change.line.count_in_words],
            to_tick and h.td["☐"],
        ]
        for change in changes
    ]
    return table(["Item", "#Change", "#Count here", *["Entered"] * to_tick], rows, label="Changes")


def balance(account: Account, our_name: str = "") -> list[str]:
    """Paper is read by both sides, so there it has our name in place of "you"."""
    name, we_owe = account.neighbour.name, f"{our_name} owes" if our_name else "You owe"
    said = [
        f"{name} owes {our_name or 'you'} {priced(amount, currency)}"
        if amount > 0
        else f"{we_owe} {name} {priced(-amount, currency)}"
        for currency, amount in account.balances.items()
        if amount
    ]
    unpriced = [f"{count(account.unpriced, 'transfer')} with {name} at an unknown price"] * bool(account.unpriced)
    return said + unpriced or [f"The transfers with {name} cancel out"]


def _note(transfer: Transfer) -> h.Node:
    terms, intake = transfer.terms, transfer.intake
    stated = [
        ("Item", terms.item.name),
        ("SKU", terms.item.sku or "none"),
        ("Barcode", terms.item.barcode or "none"),
        ("Price each", priced(terms.price, terms.currency)),
        ("Total", priced(terms.total, terms.currency)),
    ]
    units = {"Asked": terms.quantity, "Sent": transfer.sent, "Accepted": intake.accepted, "Rejected": intake.rejected}
    units |= {"Lost": intake.lost, "Returned": intake.returned}
    # What is not known yet is left blank, to be filled in by hand.
    cells = [h.td(".num")[number(many) if many or not transfer.is_open else ""] for many in units.values()]
    return [
        h.h2[f"Transfer note {transfer.reference}"],
        route(terms),
        facts(stated),
        table([f"#{name}" for name in units], h.tr[cells], label="Units"),
        h.ol(".plain")[[h.li[f"{day(note.at.astimezone())}: {note.text}"] for note in transfer.history]],
        h.div(".stock-signatures")[h.p["Handed over by, and date"], h.p["Received by, and date"]],
    ]


def _statement(account: Account, our_name: str) -> h.Node:
    def row(transfer: Transfer) -> h.Element:
        terms, owed = transfer.terms, account.owed(transfer)
        amount = priced(None if owed is None else abs(owed), terms.currency)
        theirs = (terms.destination_id == account.neighbour.id) == (transfer.kept > transfer.paid)
        about = dotted(
            day(transfer.history[0].at.astimezone()),
            transfer.reference,
            f"to {terms.destination_name}",
            transfer.disputed > 0 and f"{number(transfer.disputed)} in dispute",
        )
        figures = (
            number(transfer.kept - transfer.paid),
            priced(terms.price, terms.currency),
            amount * theirs,
            amount * (not theirs),
        )
        return h.tr[h.td[terms.item.name, about], [h.td(".num")[figure] for figure in figures]]

    name = account.neighbour.name
    headings = ["Transfer", "#Units", "#Price", f"#{name} owes", f"#{our_name} owes"]
    return [
        h.h2[f"Statement between {our_name} and {name}"],
        table(headings, [row(transfer) for transfer in account.transfers], label="Unsettled transfers"),
        [h.p[h.strong[line]] for line in balance(account, our_name)],
        h.p(".muted")["Only goods that were accepted and kept are charged: not those rejected, lost or returned."],
    ]


def _contents(screen: View, kind: str, key: str) -> h.Node:
    state = screen.state
    if kind == "note" and key in state.transfers:
        return _note(state.transfers[key])
    if kind == "statement" and (account := accounts(state.transfers, state.shops).get(key)):
        return _statement(account, home.name if (home := state.home()) else screen.record.name)
    batch = next((batch for batch in batches(shelves_of(screen.record)) if batch.key == key), None)
    if kind == "adjustments" and batch:
        return [
            h.h2[f"Stock adjustments for {', '.join(state.shops[shop_id].name for shop_id in batch.shop_ids)}"],
            h.p["Enter each change in the till. “Count here” does not know of sales since the last import."],
            changes_table(batch.by_hand, name_shop=len(batch.shop_ids) > 1, to_tick=True),
        ]
    return None


def view(screen: View) -> h.Node:
    contents = _contents(screen, screen.params.get("paper", ""), screen.params.get("of", ""))
    return contents and [
        h.div("#stock-paper.row.no-print", tabindex="-1")[
            controls.show_button("← Back", {"paper": "", "of": ""}),
            controls.button("Print", PrintView(), look="primary"),
        ],
        h.section(".panel.stock-paper")[contents, h.p(".muted")[f"Printed {day(screen.now.astimezone())}"]],
    ]
