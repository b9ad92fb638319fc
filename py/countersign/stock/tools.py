"""The five tools. None of them approves, answers for a neighbour or changes a count."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from ..kernel.approval_events import Proposed
from ..kernel.door import Door
from ..kernel.errors import Refusal, invalid
from ..kernel.models import Id
from ..kernel.record import Proposal, Record
from ..kernel.tools import Cursor, Data, Spec, Tool, page_of
from .model import Network, Quantity, Shop, Terms, Transfer
from .money import priced
from .plan import Plan, make_plan, plan_named
from .ranking import Source, reasons, sources
from .search import search, suggestions
from .shelves import Line, Shelves, shelves_of
from .shortages import Shortage, board, shortage
from .transfers import MoveStock, PrepareTransfer, PrepareTransfers, source_line

PER_PAGE = 4
SHORTAGES_PER_PAGE = 6
MOST_SHOPS_NAMED = 12
LONGEST_HISTORY = 8

_Merchant = Annotated[Id, Field(description="A merchantId from inventory.search_network_stock.")]
_Product = Annotated[Id, Field(description="A productId from inventory.search_network_stock.")]
_TransferId = Annotated[Id, Field(description="From inventory.prepare_transfer or inventory.get_transfer_status.")]


def _said(**facts: object) -> dict[str, Any]:
    """Leaves out what is empty or false, to keep results short."""
    return {key: value for key, value in facts.items() if value}


def _destination(state: Network, shop_id: str | None) -> Shop:
    shop = state.shop(shop_id) if shop_id else state.home()
    if shop is None:
        raise Refusal("NOT_FOUND", "There is no shop yet. Ask the merchant to import a stock file or add their shop.")
    return shop


def _price(line: Line | Terms) -> dict[str, Any]:
    return {"price": line.price, **_said(currency=line.price is not None and line.currency)}


def _candidate(source: Source, rivals: list[Source], product_id: str) -> dict[str, Any]:
    line, reliability = source.line, source.trip.track_record.reliability
    return {
        "merchantId": line.shop.id,
        "merchant": line.shop.name,
        "productId": product_id,
        "product": line.item.name,
        "availableQuantity": line.available,
        **_price(line),
        "distanceKm": source.trip.km,
        "pickupMinutes": line.shop.pickup_minutes,
        "reliability": None if reliability is None else round(reliability, 2),
        "cost": source.cost,
        "reasons": reasons(source, rivals),
    }


def _shortage(found: Shortage, destination: Shop) -> dict[str, Any]:
    line = found.line
    return {"productId": line.item.id, "product": line.item.name, "quantity": found.quantity} | _said(
        merchantId=line.shop is not destination and line.shop.id,
        needBy=found.need_by,
        incoming=found.incoming,
        awaitingApproval=found.proposed,
    )


def _plan(plan: Plan, start: int, destination: Shop) -> dict[str, Any]:
    """The totals, and as much of its lists as goes with this page of shortages."""
    page = slice(start, start + SHORTAGES_PER_PAGE)
    transfers = [str(terms).removesuffix(f" to {destination.name}") for terms in plan.transfers[page]]
    gaps = [f"{gap.what(destination)}: {gap.why}" for gap in plan.gaps[page]]
    return {
        **_said(planId=plan.runs and plan.id, transfers=transfers, uncovered=gaps),
        "transferCount": len(plan.transfers),
        "uncoveredCount": len(plan.gaps),
        "trips": len(plan.runs),
        "cost": priced(plan.cost, plan.currency),
        "costItemByItem": priced(plan.one_by_one_cost, plan.currency),
        "optimal": not plan.could_save,
        **_said(costedCautiously=plan.unknown, shortagesLeftForNextPlan=plan.left_out),
    }


class SearchNetworkStock(Tool[Network]):
    spec = Spec(
        "inventory.search_network_stock",
        "Search the network's stock",
        "Finds shops that can spare a product, best first, with reasons. cost adds goods, trip, distance, waiting and "
        "risk by the merchant's weights. null means unknown, which is costed cautiously. With no query: the "
        "shortages, and the cheapest plan for all of them, whose planId inventory.prepare_transfer takes.",
        read_only=True,
    )
    query: Annotated[str, Field(max_length=200, description="A name, SKU, barcode or productId.")] = ""
    quantity: Annotated[Quantity | None, Field(description="Units wanted. Default: the shortage, or 1.")] = None
    destination_merchant_id: Annotated[
        Id | None, Field(description="The shop that needs it. Default: the main shop, or all own shops for a plan.")
    ] = None
    cursor: Cursor = None

    async def run(self, door: Door[Network]) -> Data:
        shelves = shelves_of(door.record)
        destination = _destination(door.state, self.destination_merchant_id)
        found = self._search(shelves, destination) if self.query.strip() else await self._shortages(door, destination)
        named = {destination.id, *(candidate["merchantId"] for candidate in found["candidates"])}
        others = {shop.id: shop.name for shop in door.state.own_shops()[:MOST_SHOPS_NAMED] if shop.id not in named}
        return {
            "destinationMerchantId": destination.id,
            "destination": destination.name,
            **found,
            **_said(otherOwnShops=not self.cursor and others),
        }

    def _search(self, shelves: Shelves, destination: Shop) -> dict[str, Any]:
        found = search(shelves, self.query, destination)
        ranked: dict[tuple[str, str], tuple[Source, list[Source], str]] = {}
        without = []
        for item in found.items:
            if len(ranked) > int(self.cursor or 0) + PER_PAGE:
                break
            short = shortage(shelves, destination.id, item.id)
            quantity = self.quantity or (short.quantity if short else 0) or 1
            rivals = [source for source in sources(shelves, item.id, destination, quantity) if source.line.available]
            for source in rivals:  # one line can serve two of ours that share a barcode
                ranked.setdefault((source.line.shop.id, source.line.item.id), (source, rivals, item.id))
            without += [] if rivals else [item]
        shown, more = page_of(list(ranked.values()), self.cursor, PER_PAGE)
        lacking = [
            {"productId": item.id, "product": item.name}
            | _said(lookAlikesForTheMerchantToConfirm=len(suggestions(shelves, item)))
            for item in ([] if self.cursor else without[:PER_PAGE])
        ]
        return {
            **_said(quantity=shown and shown[0][0].quantity),
            "candidates": [_candidate(*each) for each in shown],
            **more,
            **_said(
                noOtherShopCanSpare=lacking,
                typoForgiven=found.forgave_typo,
                note="Nothing matches. Try fewer words, a SKU or a barcode." * (not found.items)
                or "More products match. Add a word to narrow it." * found.more,
            ),
        }

    async def _shortages(self, door: Door[Network], destination: Shop) -> dict[str, Any]:
        if not destination.own:
            raise invalid("Shortages are kept for the merchant's own shops only. Give a query, or one of those.")
        shortages = board(shelves_of(door.record), self.destination_merchant_id)
        plan = await make_plan(door, self.destination_merchant_id)
        longest = max(len(shortages), len(plan.transfers), len(plan.gaps))
        _, more = page_of(range(longest), self.cursor, SHORTAGES_PER_PAGE)
        start = int(self.cursor or 0)
        return {
            "candidates": [],
            "shortageCount": shortages.uncovered,
            "shortages": [_shortage(found, destination) for found in shortages[start : start + SHORTAGES_PER_PAGE]],
            "plan": _plan(plan, start, destination),
            **more,
        }


def _consent(record: Record[Network], shop: Shop) -> str:
    if shop.own:
        return "the merchant's own shop"
    if shop.peer:
        return "its owner approves a signed request on their own device"
    return "a sample neighbour, who agrees at once" if record.sample else "the merchant agrees it by phone"


class GetSourceDetails(Tool[Network]):
    spec = Spec(
        "inventory.get_source_details",
        "Look at one source",
        "One shop's stock of one product: what it can spare and why, price, distance from the main shop, pickup time, "
        "reliability from past transfers, the count's age, and the parts of its cost. null means unknown.",
        read_only=True,
    )
    merchant_id: _Merchant
    product_id: _Product

    async def run(self, door: Door[Network]) -> Data:
        shelves, home = shelves_of(door.record), _destination(door.state, None)
        line = source_line(shelves, self.merchant_id, self.product_id)
        source = next((found for found in sources(shelves, line.item.id, home, 1) if found.line is line), None)
        record = shelves.flows.track_records.get(line.shop.id)
        age = door.host.now() - line.counted_at if line.counted_at else None
        return {
            "merchantId": line.shop.id,
            "merchant": line.shop.name,
            "productId": self.product_id,
            "product": line.item.name,
            **_said(sku=line.item.sku, barcode=line.item.barcode),
            "availableQuantity": line.available,
            "count": line.count_in_words,
            **_said(keptBack=line.keep_back, reserved=line.held + line.reserved, forCustomers=line.requested),
            "countAgeHours": None if age is None else round(max(age.total_seconds(), 0) / 3600, 1),
            **_price(line),
            "distanceKm": source and source.trip.km,
            "pickupMinutes": line.shop.pickup_minutes,
            "reliability": round(record.delivered / record.asked, 2) if record else None,
            "pastTransfers": record.transfers if record else 0,
            **_said(costOfOneUnit=source and source.parts, costedCautiously=source and source.unknown),
            "consent": _consent(door.record, line.shop),
        }


def _terms(terms: Terms) -> dict[str, Any]:
    return {
        "product": terms.item.name,
        "quantity": terms.quantity,
        "source": terms.source_name,
        "destination": terms.destination_name,
        **_price(terms),
        "total": terms.total,
    }


class PrepareTransferTool(Tool[Network]):
    spec = Spec(
        "inventory.prepare_transfer",
        "Prepare a transfer",
        "Puts a transfer before the merchant as a card. It reserves and moves nothing. Give the source, destination, "
        "product and quantity; or only a planId, for a card for each of the plan's transfers. Then ask the merchant to "
        "choose Approve on the page, and call inventory.commit_transfer.",
    )
    source_merchant_id: _Merchant | None = None
    destination_merchant_id: Annotated[Id | None, Field(description="The search's destinationMerchantId.")] = None
    product_id: _Product | None = None
    quantity: Annotated[Quantity | None, Field(description="Whole units, at most the availableQuantity.")] = None
    plan_id: Annotated[Id | None, Field(description="From a search with no query. Give nothing else with it.")] = None

    async def run(self, door: Door[Network]) -> Data:
        parts = self.source_merchant_id, self.destination_merchant_id, self.product_id, self.quantity
        source_id, destination_id, item_id, quantity = parts
        pending = {"status": "pending", "next": "Ask the merchant to choose Approve on the page, then commit."}
        if self.plan_id and not any(parts):
            return {"transferIds": await prepare_plan(door, self.plan_id), **pending}
        if self.plan_id or not (source_id and destination_id and item_id and quantity):
            raise invalid("Give sourceMerchantId, destinationMerchantId, productId and quantity; or planId alone.")
        command = PrepareTransfer(
            source_id=source_id, destination_id=destination_id, item_id=item_id, quantity=quantity
        )
        proposed = (await door.execute(command)).event(Proposed)
        assert isinstance(proposed.action, MoveStock)
        return {"transferId": proposed.id, **_terms(proposed.action.terms), **pending}


async def prepare_plan(door: Door[Network], plan_id: str) -> list[str]:
    live_ids = door.record.live_ids
    plan = await plan_named(door, plan_id)
    outcome = await door.execute(PrepareTransfers(transfers=plan.transfers, live_ids=live_ids))
    return [event.id for event in outcome.events if isinstance(event, Proposed)]


def _proposal(record: Record[Network], transfer_id: str) -> tuple[Proposal, Terms]:
    proposal = record.proposals.get(transfer_id)
    if proposal is None or not isinstance(proposal.action, MoveStock):
        raise Refusal(
            "NOT_FOUND", "No such transfer was prepared here. Call inventory.get_transfer_status for the ids."
        )
    return proposal, proposal.action.terms


def _next_step(transfer: Transfer) -> str | None:
    if transfer.untold:
        return "The merchant must send the signed link, on the Transfers tab, to the other shop."
    if transfer.stage == "requested":
        return {
            "both": "The merchant must ask the neighbour, and record their answer on the Transfers tab.",
            "buyer": "The neighbour's signed answer has yet to be opened here.",
            "supplier": "The merchant must approve or reject this request on the page.",
        }[transfer.side]
    return "The merchant records dispatch and receipt on the Transfers tab." if transfer.is_open else None


class CommitTransfer(Tool[Network]):
    spec = Spec(
        "inventory.commit_transfer",
        "Commit an approved transfer",
        "Carries out a transfer that the merchant has approved on the page, after checking the stock again. It takes "
        "effect once: a repeat returns the same transactionId with duplicate true. From a neighbour it makes only a "
        "request, which their owner answers. Fails with HUMAN_APPROVAL_REQUIRED, PROPOSAL_REJECTED or STALE_STOCK.",
        consequential=True,
    )
    transfer_id: _TransferId

    async def run(self, door: Door[Network]) -> Data:
        proposal, terms = _proposal(door.record, self.transfer_id)
        receipt, duplicate = await door.commit(proposal.id)
        transfer = door.state.transfers[proposal.id]
        return {
            "transferId": proposal.id,
            "transactionId": receipt.id,
            "duplicate": duplicate,
            "status": "committed",
            "stage": transfer.stage,
            "receipt": receipt,
            **_terms(terms),
            **_said(next=_next_step(transfer)),
        }


def _minute(at: datetime) -> str:
    return f"{at:%Y-%m-%dT%H:%MZ}"


def _progress(transfer: Transfer) -> dict[str, Any]:
    intake = transfer.intake
    units = {"sent": transfer.sent, "accepted": intake.accepted, "rejected": intake.rejected, "lost": intake.lost}
    units |= {"inTransit": transfer.in_transit, "notYetSent": transfer.unsent}
    units |= _said(returned=intake.returned, goingBack=transfer.going_back)
    return {"stage": transfer.stage, "open": transfer.is_open, "units": units, **_said(next=_next_step(transfer))}


class GetTransferStatus(Tool[Network]):
    spec = Spec(
        "inventory.get_transfer_status",
        "Check transfers",
        "One transfer's status (pending, approved, committed, rejected, withdrawn, stale or expired), history and "
        "receipt; once committed, also its stage (requested, accepted, dispatched, received and so on) and where every "
        "unit is. With no transferId: the open transfers.",
        read_only=True,
    )
    transfer_id: _TransferId | None = None
    cursor: Cursor = None

    async def run(self, door: Door[Network]) -> Data:
        record = door.record
        if self.transfer_id is None:
            return self._open(record)
        transfer = record.state.transfers.get(self.transfer_id)
        later = [{"at": _minute(note.at), "event": note.text} for note in transfer.history] if transfer else []
        if transfer and transfer.id not in record.proposals:  # a neighbour's request, which was committed on their side
            found = {"status": "committed", "transactionId": transfer.reference, "history": later[-LONGEST_HISTORY:]}
            return {"transferId": transfer.id, **_terms(transfer.terms), **found, **_progress(transfer)}
        proposal, terms = _proposal(record, self.transfer_id)
        steps = [{"at": _minute(step.at), "status": step.status, "actor": step.actor} for step in proposal.history]
        return {
            "transferId": proposal.id,
            "status": proposal.status,
            **_terms(terms),
            **(_progress(transfer) if transfer else {}),
            **_said(approvedUntil=proposal.status == "approved" and proposal.expires_at),
            **_said(transactionId=transfer and transfer.reference),
            "history": [*steps, *later[-LONGEST_HISTORY:]],
            "receipt": proposal.receipt,
        }

    def _open(self, record: Record[Network]) -> Data:
        waiting: list[tuple[str, Terms, dict[str, str]]] = [
            (p.id, action.terms, {"status": p.status}) for p, action in record.live_of(MoveStock)
        ]
        moving = [
            (t.id, t.terms, {"status": "committed", "stage": str(t.stage)}) for t in shelves_of(record).flows.open
        ]
        shown, more = page_of([*waiting, *moving], self.cursor, 2 * PER_PAGE)
        transfers = [{"transferId": key, **status, "what": str(terms)} for key, terms, status in shown]
        return {"openCount": len(waiting) + len(moving), "transfers": transfers, **more}


TOOLS = (SearchNetworkStock, GetSourceDetails, PrepareTransferTool, CommitTransfer, GetTransferStatus)
