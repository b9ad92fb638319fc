"""How things look in a tool's result. What says nothing is left out; an unknown weight is null."""

from typing import Any

from pydantic.alias_generators import to_camel

from ...kernel.record import Record
from ..differences import differences
from ..kinds import MEASURES, USUAL_VALUE
from ..model import Gear, Item, Packing
from ..proposals import pending
from ..repack.plan import Repack
from ..rules.book import OWN_SOURCE, book
from ..rules.findings import Violation
from ..rules.survey import survey
from ..rules.violations import blocking

_MOST_IDS = 8
_MOST_EDITS = 8
_MOST_STEPS_EXPLAINED = 10


def said(**fields: object) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def figure(number: float | None) -> float | None:
    """Without a needless `.0`."""
    return int(number) if number is not None and number == int(number) else number


def gear_shape(gear: Gear) -> dict[str, Any]:
    measures = {to_camel(measure): figure(gear.measured(measure)) for measure in MEASURES}
    kind, value = gear.kind != "ordinary" and gear.kind, gear.value != USUAL_VALUE and gear.value
    optional = said(estimated=gear.estimated, kind=kind, value=value, covers=gear.covers, **measures)
    return {"itemId": gear.id, "name": gear.name, "grams": figure(gear.grams), **optional}


def item_shape(packing: Packing, item: Item) -> dict[str, Any]:
    pinners = packing.pins.get(item.id, ())
    optional = said(
        bagId=len(packing.bags) > 1 and item.bag_id,
        worn=item.worn,
        minimum=item.minimum,
        ownerId=item.owner_id,
        pinnedBy=len(packing.members) > 1 and pinners,
        packed=item.id in packing.ticked,
        toGet=item.to_get and item.id not in packing.ticked,
    )
    return {**gear_shape(item), "quantity": item.quantity, "pinned": bool(pinners), **optional}


def violation_shape(found: Violation) -> dict[str, Any]:
    source = book().source(found.source)
    return {
        "code": found.code,
        "severity": "blocking" if found.blocks else "warning",
        "message": found.message,
        "itemIds": list(found.item_ids[:_MOST_IDS]),
        **said(
            moreItems=max(0, len(found.item_ids) - _MOST_IDS),
            amount=figure(found.amount),
            unit=found.unit,
            wayOut=found.way_out,
            source=(found.blocks or found.source != OWN_SOURCE) and f"{source.title}, {source.date or 'undated'}",
        ),
    }


def repack_shape(plan: Repack) -> dict[str, Any]:
    """Every change is listed. Past a few, the names and reasons are left to the card."""
    explained = len(plan.steps) <= _MOST_STEPS_EXPLAINED
    drops, moves = [], []
    for step in plan.steps:
        about = {"itemId": step.item.id} | ({"name": step.item.name, "reason": step.reason} if explained else {})
        drops += [about | {"quantity": step.dropped}] * bool(step.dropped)
        moves += [about | {"quantity": count, "toBagId": place} for place, count in step.moves.items()]
    adds = [{"itemId": i.id, "name": i.name, "quantity": i.quantity, "bagId": i.bag_id} for i in plan.adds]
    unproven = {} if plan.optimal else {"leastPossibleLoss": plan.least_loss, "gap": round(plan.gap, 4)}
    return {
        "drops": drops,
        "moves": moves,
        "adds": adds,
        "valueLost": plan.value_lost,
        "optimal": plan.optimal,
    } | unproven


def proposal_shape(record: Record[Packing]) -> dict[str, Any] | None:
    found = pending(record)
    if found is None:
        return None
    (proposal, amend), packing = found, record.state
    edits, after, plan = differences(packing, amend.edits, amend.edited(packing)), amend.outcome(packing), amend.repack
    return {
        "proposalId": proposal.id,
        "totalGramsAfter": figure(survey(after).total_grams),
        "blockingAfter": len(blocking(after)),
        **said(
            edits=[f"{one.verb} {one.subject}{one.detail and ': '}{one.detail}" for one in edits[-_MOST_EDITS:]],
            earlierEdits=max(0, len(edits) - _MOST_EDITS),
            repack=plan and {"itemsChanged": len(plan.steps) + len(plan.adds), "valueLost": plan.value_lost},
            repackIsOutOfDate=plan and not plan.current,
        ),
    }
