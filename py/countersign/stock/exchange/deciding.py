"""What a merchant must decide about something that has come in: a neighbour's request, or a sender's new key."""

from collections.abc import Iterator
from typing import Any

from ...kernel.approval import MOST_LIVE_PROPOSALS, propose
from ...kernel.errors import Denied
from ...kernel.models import Id, patched
from ...kernel.record import SYSTEM_ONLY, Action, Command, Context, Effects, Event, Proposal, Record, RecordEvent, Stamp
from ..model import Network, Supply, Terms, Transfer
from ..money import units
from ..progress import advanced
from ..shelves import shelves_of
from ..transfers import too_few


class SupplyNeighbour(Action[Network]):
    """Approving it reserves the stock. Rejecting it declines the request."""

    receipt_prefix = "SU"
    stale_code = "STALE_STOCK"

    transfer_id: str
    terms: Terms

    def describe(self) -> str:
        return f"Supply {units(self.terms.quantity)} × {self.terms.item.name} to {self.terms.destination_name}"

    def basis(self, record: Record[Network]) -> object:
        # Not the stock: a request that cannot be met must stay on the page, to be declined or met after a recount.
        return record.state.transfers[self.transfer_id].stage

    def commit(
        self, record: Record[Network], context: Context, proposal: Proposal, receipt_id: str
    ) -> Effects[Network]:
        line = shelves_of(record).line(self.terms.source_id, self.terms.item.id)
        transfer = record.state.transfers[self.transfer_id]
        if transfer.answer_by <= context.now:
            raise Denied("APPROVAL_EXPIRED", "The time to answer this request has run out.")
        if line is None or line.available < self.terms.quantity:
            lack = too_few(line, self.terms.quantity) if line else "Your shop no longer lists this item."
            raise Denied("STALE_STOCK", f"{lack} Reject the request, or correct the count first.")
        supply = Supply(answer="agreed", version=record.seq)
        return Effects([advanced(record, transfer, "Agreed, and reserved", supply)], {"outcome": "accepted"})


def unanswered(record: Record[Network]) -> list[Transfer]:
    """Requests from neighbours that have no card on the page."""
    waiting = [t for t in shelves_of(record).flows.open if t.side == "supplier" and t.stage == "requested"]
    shown = {action.transfer_id for _, action in record.live_of(SupplyNeighbour)} if waiting else set()
    return [transfer for transfer in waiting if transfer.id not in shown]


class AttendToRequests(Command[Network]):
    """Gives each new request its card, and declines each whose card the merchant has rejected."""

    by = SYSTEM_ONLY

    def decide(self, record: Record[Network], context: Context) -> Iterator[RecordEvent[Any]]:
        rejected = [p.action for p in record.proposals.values() if p.status == "rejected"]
        declined = {action.transfer_id for action in rejected if isinstance(action, SupplyNeighbour)}
        room = MOST_LIVE_PROPOSALS - len(record.live_ids)
        for transfer in unanswered(record):
            if transfer.id in declined:
                yield advanced(record, transfer, "Declined", Supply(answer="declined"))
            elif (room := room - 1) >= 0:
                yield propose(SupplyNeighbour(transfer_id=transfer.id, terms=transfer.terms), record, context)


class KeyTrusted(Event[Network]):
    receipt_id: str
    envelope: str | None
    """None once the envelope has been opened."""

    def apply(self, state: Network, stamp: Stamp) -> Network:
        return state.but(trusted=patched(state.trusted, {self.receipt_id: self.envelope}))

    def describe(self) -> str:
        return "Trusted a sender's new key" if self.envelope else "Opened the envelope that came with the new key"


class TrustKey(Action[Network]):
    receipt_prefix = "KY"

    sender_name: str
    known_key: str
    key: str
    envelope: str
    """The hash of a payload. Nothing in it counts until the key is trusted."""

    def describe(self) -> str:
        return f"Trust a new key for {self.sender_name}"

    def basis(self, record: Record[Network]) -> object:
        return record.stored[self.envelope].erased if self.envelope in record.stored else False

    def commit(
        self, record: Record[Network], context: Context, proposal: Proposal, receipt_id: str
    ) -> Effects[Network]:
        return Effects([KeyTrusted(receipt_id=receipt_id, envelope=self.envelope)])


class ForgetTrusted(Command[Network]):
    by = SYSTEM_ONLY
    receipt_id: Id

    def decide(self, record: Record[Network], context: Context) -> Iterator[KeyTrusted]:
        if self.receipt_id in record.state.trusted:
            yield KeyTrusted(receipt_id=self.receipt_id, envelope=None)
