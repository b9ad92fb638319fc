import asyncio
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countersign.bag.repack.checking import repacked
from countersign.bag.repack.solving import repack
from countersign.bag.rules.violations import repackable
from countersign.kernel.errors import Refusal
from countersign.kernel.solver import Level
from tests.bag.packings import bag, blocks, item, packing, party
from tests.support.hosts import make_host

SOLVER = make_host().solver
PROPERTIES = [
    {},
    {},
    {},
    {"kind": "liquid", "ml": 150},
    {"kind": "liquid", "ml": 100},
    {"kind": "power-bank", "watt_hours": 37},
    {"kind": "knife", "blade_cm": 9},
    {"kind": "document"},
    {"kind": "medicine"},
    {"kind": "fuel"},
]


@st.composite
def packings(draw, kinds, most_items, most_units, worn=False):
    chosen = draw(kinds)
    limits = st.integers(5, 25 * most_items).map(lambda hundreds: hundreds * 100)
    bags = tuple(bag(kind, draw(limits), empty_grams=draw(st.sampled_from([0, 400]))) for kind in chosen)
    items = []
    for number in range(draw(st.integers(2, most_items))):
        quantity = draw(st.integers(1, most_units))
        fields = {
            "bag": draw(st.sampled_from(chosen)),
            "quantity": quantity,
            "minimum": draw(st.sampled_from([0, 0, 0, 1])),
            "worn": draw(st.sampled_from([0, 0, 1])) if worn else 0,
            "value": draw(st.sampled_from([10, 20, 30, 50, 97])),
        }
        grams = draw(st.sampled_from([None, 90.5, 300, 700, 1250, 2400, 5000]))
        items.append(item(f"i{number}", grams, **fields, **draw(st.sampled_from(PROPERTIES))))
    pins = [one.id for one in items if draw(st.sampled_from([False, False, False, True]))]
    airline = draw(st.sampled_from(["", "ana", "emirates"]))
    return packing(*items, bags=bags, pins=pins, airline_id=airline, departure_airport="STN")


def solved(packed):
    try:
        return asyncio.run(repack(packed, SOLVER))
    except Refusal as refusal:
        assert refusal.code in ("PINS_BLOCK", "LIMITS_BLOCK"), refusal.message
        return None


def ways_to_pack(packed, thing):
    """Written from the manual's wording, and not from the model."""
    precious = thing.kind in ("document", "medicine")
    bags = [one.id for one in packed.bags if not (precious and one.kind == "checked" and one.id != thing.bag_id)]
    least = thing.quantity if precious or thing.id in packed.pins else thing.minimum
    for counts in product(range(thing.quantity + 1), repeat=len(bags)):
        places = {bag_id: count for bag_id, count in zip(bags, counts, strict=True) if count}
        if least <= sum(counts) <= thing.quantity and not (thing.id in packed.pins and len(places) > 1):
            rows = [thing.but(id=f"{thing.id}@{key}", bag_id=key, quantity=count) for key, count in places.items()]
            yield rows, thing.value * (thing.quantity - sum(counts)), thing.quantity - places.get(thing.bag_id, 0)


def brute_force(packed):
    choices = product(*(list(ways_to_pack(packed, thing)) for thing in packed.items.values()))
    ranked = sorted(choices, key=lambda choice: (sum(way[1] for way in choice), sum(way[2] for way in choice)))
    for choice in ranked:
        if not repackable(packed.but(items={row.id: row for way in choice for row in way[0]}, pins={})):
            return sum(way[1] for way in choice), sum(way[2] for way in choice)
    return None


@settings(max_examples=200)
@given(packings(st.sampled_from([("cabin",), ("cabin", "checked"), ("cabin", "personal")]), 4, 2))
def test_the_result_equals_brute_force(packed):
    plan = solved(packed)
    changes = plan and sum(step.dropped + sum(step.moves.values()) for step in plan.steps)
    assert (plan and (plan.value_lost, changes)) == brute_force(packed)
    assert plan is None or plan.optimal


@settings(max_examples=100)
@given(packings(st.sampled_from([("cabin",), ("personal", "cabin", "checked"), ("go-bag", "water")]), 12, 4, worn=True))
def test_every_proposal_is_legal_and_keeps_what_must_be_kept(packed):
    if (plan := solved(packed)) is None:
        return
    after = repacked(packed, plan)
    assert set(blocks(after)) <= {"TO_GET"}
    for thing in packed.items.values():
        rows = [row for row in after.items.values() if row.name == thing.name]
        kept = sum(row.quantity for row in rows)
        assert thing.minimum == sum(row.minimum for row in rows) <= kept <= thing.quantity
        if thing.kind in ("document", "medicine"):
            assert kept == thing.quantity
        if thing.id in packed.pins:
            assert after.items[thing.id].quantity == thing.quantity


async def refusal_of(packed, solver=SOLVER):
    with pytest.raises(Refusal) as caught:
        await repack(packed, solver)
    return caught.value


async def test_pins_that_are_too_heavy_are_named_with_the_excess_and_what_would_help():
    things = item("Anvil", 6000), item("Books", 1500), item("Socks")
    refusal = await refusal_of(packing(*things, bags=(bag("cabin", 7000, empty_grams=200),), pins=["Anvil", "Books"]))
    assert (refusal.code, refusal.details) == ("PINS_BLOCK", {"itemIds": ["Anvil", "Books"], "overGrams": 700})
    assert "unpin Books, or raise the limit to 7.7 kg" in refusal.message


async def test_a_pinned_lotion_needs_a_checked_bag():
    lotion = item("Lotion", kind="liquid", ml=150)
    refusal = await refusal_of(packing(lotion, pins=["Lotion"]))
    assert (refusal.code, refusal.details["itemIds"]) == ("PINS_BLOCK", ["Lotion"])
    assert "50 ml over" in refusal.message
    assert "checked bag" in refusal.message
    plan = await repack(packing(lotion, pins=["Lotion"], bags=(bag("cabin"), bag("checked"))), SOLVER)
    assert [step.moves for step in plan.steps] == [{"checked": 1}]


async def test_it_does_not_leave_everything_because_the_only_bag_is_not_in_the_fare():
    assert (await refusal_of(packing(item("a"), airline_id="ryanair", fare="basic"))).code == "LIMITS_BLOCK"


async def test_a_lighter_goes_into_a_pocket_where_no_bag_may_hold_it():
    packed = packing(item("a", kind="lighter", quantity=3), departure_airport="MAN")
    lighter = repacked(packed, await repack(packed, SOLVER)).items["a"]
    assert (lighter.quantity, lighter.worn) == (1, 1)


async def test_an_empty_go_bag_gets_its_supplies_with_the_water_in_a_container_of_its_own():
    packed = packing(bags=(bag("go-bag", 5000),), members=party("adult", "adult"))
    after = repacked(packed, await repack(packed, SOLVER))
    [water] = [thing for thing in after.items.values() if thing.kind == "water"]
    assert (water.quantity, after.bag(water.bag_id).kind) == (6, "water")
    assert blocks(after) == ["TO_GET"]


async def test_water_is_never_dropped_to_save_weight():
    water = item("Water", 4000, bag="go-bag", kind="water", ml=4000, quantity=3, value=1)
    packed = packing(water, bags=(bag("go-bag", 3000),))
    assert (await repack(packed, SOLVER)).value_lost == 0


class Altering:
    def __init__(self, alter):
        self.alter = alter

    async def solve(self, program, **options):
        return self.alter(await SOLVER.solve(program, **options))


OVERWEIGHT = packing(item("a", 600), item("b", 600, value=20), bags=(bag("cabin", 1000),), pins=["a"])


@pytest.mark.parametrize(("answer", "code"), [((1, 1, 0, 0), "REPACK_UNSOUND"), ((0, 1, 1, 0), "ITEM_PINNED")])
async def test_a_wrong_answer_from_the_solver_is_not_shown(answer, code):
    assert (await refusal_of(OVERWEIGHT, Altering(lambda solution: replace(solution, values=answer)))).code == code


async def test_what_is_not_proven_is_not_called_optimal():
    unproven = Altering(lambda solution: replace(solution, status="feasible", levels=(Level(61, 46),)))
    plan = await repack(OVERWEIGHT, unproven)
    assert (plan.optimal, plan.least_loss, plan.gap) == (False, 15, 0.25)
