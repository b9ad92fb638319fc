"""Amounts in words, where the amount or its currency may not be known."""

from decimal import Decimal

from ..formats.spelling import format_money


def priced(amount: Decimal | None, currency: str) -> str:
    return "unknown" if amount is None else format_money(amount, currency)
