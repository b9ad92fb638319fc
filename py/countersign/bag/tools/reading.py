"""The tools that only look."""

from collections.abc import Mapping
from itertools import islice
from typing import Annotated, Any

from pydantic import Field

from ...kernel.door import Door
from ...kernel.memo import remembered
from ...kernel.record import Record
from ...kernel.tools import Cursor, Data, Spec, Tool, page_of
from ..catalogue import matching, search
from ..gear import GEAR_RULES
from ..model import Item, Packing
from ..proposals import pending
from ..rules.allowances import BagAllowance
from ..rules.book import book
from ..rules.findings import size_allowed
from ..rules.survey import survey
from ..rules.violations import violations
from .shapes import figure, gear_shape, item_shape, proposal_shape, said, violation_shape

ITEMS_PER_PAGE = 20
PRODUCTS_PER_PAGE = 10
VIOLATIONS_PER_PAGE = 8
_OUTCOMES_TOLD = 3


def _bag_shape(packing: Packing, allowed: BagAllowance) -> dict[str, Any]:
    bag, seen, source = allowed.bag, survey(packing), book().source(allowed.source)
    return {
        "bagId": bag.id,
        "name": bag.name,
        "kind": packing.kind_of(bag),
        "grams": figure(seen.grams[bag.id]),
        "emptyGrams": figure(bag.empty_grams),
        "limitGrams": figure(allowed.grams),
        "status": seen.verdicts[bag.id],
        **said(
            limitSource=allowed.grams and f"{source.title}, {source.date or 'undated'}",
            limitUnconfirmed=allowed.grams and not allowed.confirmed,
            sizeAllowed=allowed.published and size_allowed(allowed.published, False),
            notInFare=not allowed.in_fare,
            ownerId=bag.owner_id,
        ),
    }


def bags_shape(packing: Packing) -> list[dict[str, Any]]:
    return [_bag_shape(packing, allowed) for allowed in survey(packing).allowances.values()]


def members_shape(packing: Packing) -> list[dict[str, Any]]:
    return [{"memberId": member.id, "name": member.name, "kind": member.kind} for member in packing.members]


class GetTrip(Tool[Packing]):
    spec = Spec(
        "get_trip",
        "Read the trip",
        "The trip, its travellers, and its bags with their weights and allowances. Also each airline id with its "
        "fare ids, for set_trip. Start here. A bag's status is over, check (something is unknown) or passes.",
        read_only=True,
    )

    async def run(self, door: Door[Packing]) -> Data:
        packing, trip, airline = door.state, door.state.trip, door.state.trip.airline
        own = door.beside(GEAR_RULES).state.airlines.values()
        seen = survey(packing)
        combined = [cap for cap in seen.caps if cap.code == "COMBINED_OVERWEIGHT"]
        return {
            "trip": said(
                destination=trip.destination,
                start=trip.start,
                end=trip.end,
                airlineId=trip.airline_id,
                fare=trip.fare,
                departureAirport=trip.departure_airport,
                returnAirport=trip.return_airport,
                days=packing.evacuates and trip.days,
            ),
            "sealed": packing.sealed,
            "members": members_shape(packing),
            "bags": bags_shape(packing),
            "allowances": [
                {"bagIds": sorted(cap.places), "limitGrams": figure(cap.limit), "confirmed": cap.confirmed}
                for cap in (*(cap for cap in seen.caps if cap.code == "OVERWEIGHT"), *combined)
            ],
            "airlines": {one.id: [fare.id for fare in one.fares] for one in (*book().airlines, *own)},
            **said(
                fares=airline and {fare.id: fare.name for fare in airline.fares},
                ownAirlines={one.id: one.name for one in own},
                goBagNeeds={
                    one.need.id: f"{one.have:g}/{one.wanted:g} {one.need.unit}".strip() for one in seen.coverage
                },
            ),
        }


def _outcomes(record: Record[Packing]) -> list[dict[str, Any]]:
    ended = (proposal for proposal in reversed(dict(record.proposals).values()) if proposal.id not in record.live_ids)
    return [
        {"proposalId": proposal.id, "what": proposal.action.describe(), "status": proposal.status}
        for proposal in islice(ended, _OUTCOMES_TOLD)
    ]


@remembered()
def _left_at_home(items: Mapping[str, Item]) -> list[Item]:
    return [item for item in items.values() if not item.quantity]


class GetManifest(Tool[Packing]):
    spec = Spec(
        "get_manifest",
        "List what is packed",
        "What is packed: each item with its id, quantity, grams per unit (null if unknown), value (50 unless given) "
        "and pin. totalGrams is what the scale shows: empty bags included, worn things not. Also whether the trip is "
        "sealed, the pending proposal, and how recent requests ended.",
        read_only=True,
    )
    query: Annotated[
        str, Field(max_length=200, description="Only items with these words in their name or category.")
    ] = ""
    left_at_home: Annotated[bool, Field(description="List instead what is on the trip's list and not taken.")] = False
    cursor: Cursor = None

    async def run(self, door: Door[Packing]) -> Data:
        packing, seen = door.state, survey(door.state)
        items = _left_at_home(packing.items) if self.left_at_home else seen.taken
        if self.query:
            wanted = {found.id for found in matching(packing.items, self.query)}
            items = [item for item in items if item.id in wanted]
        shown, more = page_of(items, self.cursor, ITEMS_PER_PAGE)
        asked = [p.action.describe() for p in door.record.live()]
        return {
            "totalGrams": figure(seen.total_grams),
            "sealed": packing.sealed,
            "itemCount": len(items),
            "items": [item_shape(packing, item) for item in shown],
            "proposal": proposal_shape(door.record),
            **said(
                wornGrams=figure(round(seen.worn_grams, 3)),
                itemsOfUnknownWeight=len(seen.unweighed),
                leftAtHome=len(_left_at_home(packing.items)),
                waitingForPerson=asked[:_OUTCOMES_TOLD],
                recentOutcomes=_outcomes(door.record),
            ),
            **more,
        }


class SearchProducts(Tool[Packing]):
    spec = Spec(
        "search_products",
        "Search gear and the catalogue",
        "Finds things to pack: the person's own gear first, then a catalogue of common items whose weights are "
        "estimates. Pass a result's itemId to add_to_bag.",
        read_only=True,
    )
    query: Annotated[str, Field(max_length=200, description="A few words, such as 'rain jacket' or 'toiletries'.")]
    cursor: Cursor = None

    async def run(self, door: Door[Packing]) -> Data:
        cupboard = door.beside(GEAR_RULES).state
        shown, more = page_of(search(cupboard, self.query), self.cursor, PRODUCTS_PER_PAGE)
        origins = ["gear" if gear.id in cupboard.gear else "catalogue" for gear in shown]
        products = [gear_shape(gear) | {"from": origin} for gear, origin in zip(shown, origins, strict=True)]
        hint = not shown and "Nothing matches. Try one word, or give add_to_bag a name."
        return {"products": products, **said(hint=hint), **more}


class ExplainViolations(Tool[Packing]):
    spec = Spec(
        "explain_violations",
        "Check the rules",
        "What breaks an airline, security or go-bag rule (severity blocking), and what is unknown or unconfirmed "
        "(warning, which is never a pass). Each has its items, amount, source and a way out. With a proposal "
        "pending, `proposed` says what would remain and what would be new.",
        read_only=True,
    )
    cursor: Cursor = None

    async def run(self, door: Door[Packing]) -> Data:
        now, found = violations(door.state), pending(door.record)
        after = violations(found[1].outcome(door.state)) if found else []
        start = int(self.cursor or 0)
        _, more = page_of(max(now, after, key=len), self.cursor, VIOLATIONS_PER_PAGE)
        page = slice(start, start + VIOLATIONS_PER_PAGE)
        data = {"blocking": sum(one.blocks for one in now), "violations": list(map(violation_shape, now[page])), **more}
        if found:
            shapes = [violation_shape(one) for one in after[page]]
            # What stays as it is has been explained above.
            brief = ("code", "severity", "message", "itemIds")
            shapes = [{k: s[k] for k in brief} if one in now else s for one, s in zip(after[page], shapes, strict=True)]
            data["proposed"] = {"blocking": sum(one.blocks for one in after), "violations": shapes}
        return data
