from countersign.passport.ledger.decisions import AcceptValue, KeepAsMobile
from countersign.ui.records import Undo
from tests.passport.ledgers import accepted, add_note, ledger, review, state, status

LANDLINE, MOBILE = "0113 496 0000", "07700 900123"


async def test_a_number_that_one_source_calls_the_mobile_contests_no_other_phone():
    v = await ledger(f"Tel: {LANDLINE}", "Tel: +44 7700 900123", f"Out on the van? Try {MOBILE}")
    assert status(v, "phone") == "conflict"
    await v.data("stage_claims", claims=[{"sourceId": "s3", "field": "cell", "value": MOBILE, "quote": MOBILE}])
    assert (status(v, "phone"), status(v, "mobile")) == ("uncontested", "uncontested")
    await v.do(AcceptValue(field="mobile", value="+44 7700 900123"))
    assert review(v).standing("mobile").fact.grade == "CORROBORATED"


async def test_the_person_keeps_both_numbers_with_one_click_and_can_take_it_back():
    v = await ledger(f"Tel: {LANDLINE}", f"Tel: {MOBILE}")
    assert f"Keep {MOBILE} as the mobile" in await v.html(stage="reconcile")
    await v.do(KeepAsMobile(value=MOBILE))
    assert (status(v, "phone"), status(v, "mobile"), accepted(v, "mobile")) == ("uncontested", "accepted", MOBILE)
    await v.do(Undo())
    assert (status(v, "phone"), accepted(v, "mobile")) == ("conflict", None)


async def test_an_accepted_phone_keeps_its_evidence_and_a_third_number_is_still_news():
    v = await ledger(f"Tel: {MOBILE}")
    await v.do(AcceptValue(field="phone", value=MOBILE))
    await state(v, {"mobile": MOBILE})
    assert status(v, "phone") == "accepted"
    await add_note(v, f"Tel: {LANDLINE}")
    assert status(v, "phone") == "new_evidence"
