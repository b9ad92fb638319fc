"""The one shape of a finding, whether it blocks or only has to be checked."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..amounts import length
from .book import OWN_SOURCE, Allowance


@dataclass(frozen=True)
class Violation:
    code: str
    blocks: bool
    message: str
    way_out: str
    source: str = OWN_SOURCE
    item_ids: Sequence[str] = ()
    amount: float | None = None
    """By how much, in `unit`."""
    unit: str = ""
    bag_id: str = ""


def size_allowed(terms: Allowance, imperial: bool) -> str:
    sides = length(terms.sides_cm, imperial) if terms.sides_cm else ""
    summed = f"{length([terms.sum_cm], imperial)} for the three sides together" if terms.sum_cm else ""
    return ", and ".join(filter(None, [sides, summed]))
