"""Whether an order is large enough. A supplier may set a least quantity, a least value, or both."""

from datetime import date
from decimal import ROUND_CEILING, Decimal

from ...kernel.errors import Refusal
from ..facts.amounts import Price, Quantity, comparable_units, is_measure, is_one_piece, plural
from ..facts.values import is_expired
from ..publishing.offerings import Offering

_PIECES = ("", "unit")


def _counted_in(asked: Quantity, unit: str) -> Decimal | None:
    """A figure with no unit, or in "units", counts single pieces, whatever the other side calls them."""
    return asked.amount if asked.unit in _PIECES and is_one_piece(unit) else asked.measured_in(unit)


def require_quantity(asked: Quantity, minimum: Quantity) -> None:
    amount, least = _counted_in(asked, minimum.unit), f"The minimum order is {minimum.shown()}"
    if amount is None:
        units = " or ".join([plural(minimum.unit), *comparable_units(minimum.unit)])
        advice = f"Give the quantity in {units}" if units else "Give the quantity with no unit"
        raise Refusal("UNIT_NOT_COMPARABLE", f"{least}. {advice}, and put any other measure in the questions.")
    if amount < minimum.amount:
        raise Refusal("BELOW_MINIMUM_ORDER", f"{least}. Ask for at least that.")


def _worth(asked: Quantity, price: Price) -> Decimal | None:
    per_piece = price.per in _PIECES and is_one_piece(asked.unit)
    amount = asked.amount if per_piece else _counted_in(asked, price.per)
    return None if amount is None else amount * price.amount


def require_value(asked: Quantity, minimum: Price, offering: Offering, today: date) -> str | None:
    """Returns a caveat if the Passport does not say enough to put a value on the order."""
    price, least = offering.price, f"The minimum order value is {minimum.shown()}"
    if price is None or not price.amount or is_expired("price", offering.value("price") or "", today):
        return f"{least}. This has no current price, so whether the order reaches it is unknown."
    worth = _worth(asked, price) if price.currency == minimum.currency else None
    if worth is None:
        return f"{least}. The price, {price.shown()}, does not tell whether the order reaches it."
    if worth < minimum.amount:
        step = Decimal("0.001" if is_measure(asked.unit) else 1)
        enough = Quantity((asked.amount * minimum.amount / worth / step).to_integral(ROUND_CEILING) * step, asked.unit)
        raise Refusal("BELOW_MINIMUM_ORDER", f"{least}. At {price.shown()}, ask for at least {enough.shown()}.")
    return None
