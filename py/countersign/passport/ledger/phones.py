"""A business may have a landline and a mobile. A number that is known as its mobile contests no other phone."""

from collections.abc import Mapping

from ..facts.values import agree
from .model import Decision
from .standing import Support

PHONES = frozenset({"phone", "mobile"})


def by_line(
    supports: Mapping[str, tuple[Support, ...]], decisions: Mapping[str, Decision]
) -> dict[str, tuple[Support, ...]]:
    """The claims of the two fields, once those that only say "phone" of the mobile are counted as its."""
    phones, mobiles = supports.get("phone", ()), supports.get("mobile", ())
    known = {support.claim.value for support in mobiles}
    if decision := decisions.get("mobile"):
        known |= {*decision.seen, *([decision.fact.value] if decision.fact else [])}
    accepted = decisions["phone"].fact if "phone" in decisions else None
    moving = {
        number
        for number in {support.claim.value for support in phones}
        if any(agree("phone", number, mobile) for mobile in known)
        and not (accepted and agree("phone", number, accepted.value))
    }
    return {
        "phone": tuple(support for support in phones if support.claim.value not in moving),
        "mobile": (*mobiles, *(support for support in phones if support.claim.value in moving)),
    }
