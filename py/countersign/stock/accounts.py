"""What each neighbour owes and is owed, and the audit trail."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from ..kernel.approval_events import Approved, Committed, Ended, Proposed
from ..kernel.door import Door
from ..kernel.journal import Entry
from ..kernel.memo import remembered
from ..kernel.models import Id
from ..kernel.record import Command, Context, Event, Record, Stamp
from ..ui.replies import Download, Reply
from ..ui.tasks import Task
from .model import Network, Shop, Transfer
from .progress import TransferAdvanced
from .transfers import TransferOpened


@dataclass
class Account:
    """With one neighbour. Only goods that were accepted and kept are charged."""

    neighbour: Shop
    transfers: list[Transfer] = field(default_factory=list)
    balances: dict[str, Decimal] = field(default_factory=dict)
    """By currency: positive where the neighbour owes."""
    unpriced: int = 0

    def owed(self, transfer: Transfer) -> Decimal | None:
        price, sign = transfer.terms.price, 1 if transfer.terms.destination_id == self.neighbour.id else -1
        return None if price is None else sign * price * (transfer.kept - transfer.paid)


@remembered()
def accounts(transfers: Mapping[str, Transfer], shops: Mapping[str, Shop]) -> dict[str, Account]:
    found: dict[str, Account] = {}
    for transfer in transfers.values():
        terms = transfer.terms
        if terms.between_owners and transfer.kept != transfer.paid:
            neighbour = shops[terms.destination_id if shops[terms.source_id].own else terms.source_id]
            account = found.setdefault(neighbour.id, Account(neighbour))
            account.transfers.append(transfer)
            if (owed := account.owed(transfer)) is None:
                account.unpriced += 1
            else:
                account.balances[terms.currency] = account.balances.get(terms.currency, Decimal(0)) + owed
    return found


class AccountSettled(Event[Network]):
    neighbour: str
    paid: dict[str, int]

    def apply(self, state: Network, stamp: Stamp) -> Network:
        paid = {key: state.transfers[key].but(paid=units) for key, units in self.paid.items()}
        return state.but(transfers=state.transfers | paid)

    def describe(self) -> str:
        return f"Recorded what has been paid between you and {self.neighbour}"


class Settle(Command[Network]):
    shop_id: Id
    paid: dict[str, int] | None = None
    """Units, by transfer. Without it, everything on the statement."""

    def decide(self, record: Record[Network], context: Context) -> Iterator[AccountSettled]:
        state = record.state
        account = accounts(state.transfers, state.shops).get(self.shop_id)
        if paid := self.paid or {transfer.id: transfer.kept for transfer in (account.transfers if account else ())}:
            known = {state.transfer(key).id: units for key, units in paid.items()}
            yield AccountSettled(neighbour=state.shop(self.shop_id).name, paid=known)

    def undo(self, before: Record[Network], after: Record[Network]) -> Command[Network]:
        transfers = before.state.transfers
        return self.but(paid={key: t.paid for key, t in transfers.items() if t.paid != after.state.transfers[key].paid})


def _transfer_id(entry: Entry) -> str:
    event = entry.event
    if isinstance(event, TransferOpened):
        return event.transfer.id
    if isinstance(event, TransferAdvanced):
        return event.transfer_id
    return event.id if isinstance(event, Proposed | Approved | Committed | Ended) else ""


def audit_rows(record: Record[Network], entries: Sequence[Entry]) -> Iterator[list[Any]]:
    yield [
        *("Entry", "Time", "Actor", "Event", "What happened", "Transfer", "Item", "SKU"),
        *("Units asked", "From", "To", "Price", "Currency", "Previous entry's hash"),
    ]
    for entry in entries:
        key = _transfer_id(entry)
        holder = record.state.transfers.get(key) or (record.proposals[key].action if key else None)
        about: list[Any] = [None] * 7
        if terms := getattr(holder, "terms", None):
            about = [terms.item.name, terms.item.sku, terms.quantity, terms.source_name, terms.destination_name]
            about += [terms.price, terms.currency]
        happened = [entry.actor.value, type(entry.event).__name__, entry.event.describe()]
        yield [entry.seq, entry.at, *happened, key, *about, entry.previous]


class DownloadAuditTrail(Task[Network]):
    async def run(self, door: Door[Network]) -> Sequence[Reply]:
        from ..formats.writers import CSV_TYPE, write_csv

        record = door.record
        rows = audit_rows(record, await door.session.entries(1, record.seq))
        return [Download("stock-audit-trail.csv", CSV_TYPE, write_csv(rows))]
