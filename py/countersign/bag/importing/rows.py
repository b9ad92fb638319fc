"""What any gear list comes down to before it joins a trip."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Row:
    number: int
    fields: dict[str, Any] = field(default_factory=dict)
    """Those of `Item` that the list gives."""
    ticked: bool = False
    pinned_by: Sequence[str] = ()
    bag: dict[str, Any] = field(default_factory=dict)
    """Those of `Bag`, if the row names one."""
    owner: dict[str, Any] = field(default_factory=dict)
    """Those of `Member`, likewise."""
