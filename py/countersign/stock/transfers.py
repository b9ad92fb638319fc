"""Proposing a transfer. Approval reserves the stock; the commit checks it again and opens the transfer."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from ..kernel.approval import MOST_LIVE_PROPOSALS, propose
from ..kernel.errors import Denied, Refusal, invalid
from ..kernel.models import Id
from ..kernel.record import PERSON_OR_AGENT, Command, Context, Effects, Event, Proposal, Record, RecordEvent, Stamp
from .model import Network, Note, Quantity, Supply, Terms, Transfer
from .money import units
from .shelves import Line, Reserving, Shelves, shelves_of

TIME_TO_ANSWER = timedelta(days=3)


def source_line(shelves: Shelves, source_id: str, item_id: str) -> Line:
    source, item = shelves.state.shop(source_id), shelves.item(item_id)
    line = shelves.line_like(source.id, item.id)
    if line is None or not source.active:
        raise Refusal("NOT_FOUND", "That shop does not list this product. Search for the shops that do.")
    return line


def terms_for(shelves: Shelves, source_id: str, destination_id: str, item_id: str, quantity: int) -> Terms:
    source, destination = shelves.state.shop(source_id), shelves.state.shop(destination_id)
    if source is destination:
        raise invalid("A shop is never its own source. Choose another source or destination.")
    if not (source.own or destination.own):
        raise invalid("One end of a transfer must be the merchant's own shop.")
    if not destination.active:
        raise invalid("That destination is left out of the network. Choose another.")
    line = source_line(shelves, source_id, item_id)
    return Terms(
        source_id=source.id,
        source_name=source.name,
        destination_id=destination.id,
        destination_name=destination.name,
        item=line.item,
        quantity=quantity,
        price=line.price,
        currency="" if line.price is None else line.currency,
        between_owners=not (source.own and destination.own),
    )


def too_few(line: Line, quantity: int) -> str:
    if line.count is None:
        return f"The source has no count for this: it is {line.count_in_words}."
    spoken_for = {"kept back": line.keep_back, "for customers": line.requested, "reserved": line.held + line.reserved}
    reasons = "".join(f", {units(many)} {reason}" for reason, many in spoken_for.items() if many)
    spare = f"The source can spare {units(line.available)}, not {units(quantity)}"
    return f"{spare}: it counts {line.count_in_words}{reasons}."


class BusinessIdMade(Event[Network]):
    business: str
    record_id: str

    def apply(self, state: Network, stamp: Stamp) -> Network:
        return state.but(business=self.business, business_of=self.record_id)

    def describe(self) -> str:
        return "Made the id that this network signs with"


def signing_identity(record: Record[Network], context: Context) -> list[BusinessIdMade]:
    if record.state.business:
        return []
    return [BusinessIdMade(business=context.new_id("b") + context.new_id(""), record_id=record.id)]


class TransferOpened(Event[Network]):
    transfer: Transfer
    words: str

    def apply(self, state: Network, stamp: Stamp) -> Network:
        transfer = self.transfer.but(history=(Note(at=stamp.at, text=self.words),))
        return state.but(transfers={**state.transfers, transfer.id: transfer}).remembering(transfer.terms.item)

    def describe(self) -> str:
        return f"{self.words}: {self.transfer.terms}"


class MoveStock(Reserving):
    commits_on_approval = False
    approval_lasts = timedelta(hours=2)
    commit_label = "Commit transfer"
    receipt_prefix = "TX"
    stale_code = "STALE_STOCK"

    def describe(self) -> str:
        return f"Move {self.terms}"

    def _line(self, record: Record[Network]) -> Line | None:
        """The source's line, if it would still give these very terms."""
        shelves, terms = shelves_of(record), self.terms
        try:
            same = terms == terms_for(shelves, terms.source_id, terms.destination_id, terms.item.id, terms.quantity)
        except Refusal:
            return None
        return shelves.line(terms.source_id, terms.item.id) if same else None

    def basis(self, record: Record[Network]) -> object:
        # Only whether the stock covers it, and not the count, so that one transfer does not void the next.
        line = self._line(record)
        return line is not None and line.uncommitted >= self.terms.quantity

    def check(self, record: Record[Network], now: datetime) -> None:
        line = self._line(record)
        if line is None:
            raise Refusal("STALE_STOCK", "The source's details have changed. Look again and prepare a new transfer.")
        if line.available < self.terms.quantity:
            raise Refusal("INSUFFICIENT_STOCK", f"{too_few(line, self.terms.quantity)} Ask for fewer, or elsewhere.")

    def commit(
        self, record: Record[Network], context: Context, proposal: Proposal, receipt_id: str
    ) -> Effects[Network]:
        if not self.basis(record):
            raise Denied("STALE_STOCK", "The source no longer has this stock. Look again and prepare a new transfer.")
        shelves, terms = shelves_of(record), self.terms
        source = record.state.shops[terms.source_id]
        transfer = Transfer(
            id=proposal.id, reference=receipt_id, terms=terms, side="both", answer_by=context.now + TIME_TO_ANSWER
        )
        events: list[RecordEvent[Any]] = []
        if source.peer:
            position = shelves.position(source.id, terms.item.id)
            assert position is not None  # such a shop's lines come from its sheet alone
            their_id = shelves.listings[source.id].columns.keys[position]
            transfer, words = transfer.but(side="buyer", their_id=their_id, untold=True), "Requested"
            events += signing_identity(record, context)
        elif source.own or record.sample:
            words = "Ready to send" if source.own else "The sample's neighbour agreed at once"
            transfer = transfer.but(supply=Supply(answer="agreed"))
        else:
            words = "Requested"
        outcome = "accepted" if source.own else "requested"
        return Effects([*events, TransferOpened(transfer=transfer, words=words)], {"outcome": outcome})


class PrepareTransfer(Command[Network]):
    by = PERSON_OR_AGENT
    source_id: Id
    destination_id: Id
    item_id: Id
    quantity: Quantity

    def decide(self, record: Record[Network], context: Context) -> Iterator[RecordEvent[Any]]:
        terms = terms_for(shelves_of(record), self.source_id, self.destination_id, self.item_id, self.quantity)
        yield propose(MoveStock(terms=terms), record, context)


class PrepareTransfers(Command[Network]):
    """All of a plan's, or none."""

    by = PERSON_OR_AGENT
    transfers: list[Terms]
    live_ids: tuple[str, ...]
    """The proposals that the plan allowed for. Two calls that overlap must not both prepare it."""

    def decide(self, record: Record[Network], context: Context) -> Iterator[RecordEvent[Any]]:
        if self.live_ids != record.live_ids:
            raise Refusal("STALE_STOCK", "Other transfers have been prepared meanwhile. Plan again.")
        if len(record.live_ids) + len(self.transfers) > MOST_LIVE_PROPOSALS:
            raise Refusal(
                "TOO_MANY_PROPOSALS",
                f"At most {MOST_LIVE_PROPOSALS} transfers can wait at once. Decide some, or plan for one shop.",
            )
        for terms in self.transfers:
            yield propose(MoveStock(terms=terms), record, context)
