"""What the tools' inputs and results share."""

from typing import Annotated, Any

from pydantic import Field

from ...kernel.models import Id
from ..model import Terms
from ..shelves import Line

MerchantId = Annotated[Id, Field(description="A merchantId from inventory.search_network_stock.")]
ProductId = Annotated[Id, Field(description="A productId from inventory.search_network_stock.")]


def said(**facts: object) -> dict[str, Any]:
    """Leaves out what is empty or false, to keep results short."""
    return {key: value for key, value in facts.items() if value}


def price_of(line: Line | Terms) -> dict[str, Any]:
    return {"price": line.price, **said(currency=line.price is not None and line.currency)}
