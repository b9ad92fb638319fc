"""Reads back what a person types into a form, or leaves as it was prefilled, by their own decimal mark."""

from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator

from ..kernel.locales import persons_symbols
from .cells import BadCell
from .numbers import Mark, parse_number


def mark() -> Mark:
    """For any `parse_` function. It settles only what could be read both ways, such as `1.500`."""
    return persons_symbols().decimal


def _number(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return parse_number(value.strip(), mark())
    except BadCell as error:
        raise ValueError(str(error)) from None


TYPED = BeforeValidator(_number)
"""Marks a number in a command that a text field fills. Never in an event, or in a value that a button carries."""

TypedDecimal = Annotated[Decimal, TYPED]
TypedFloat = Annotated[float, TYPED]
TypedInt = Annotated[int, TYPED]
