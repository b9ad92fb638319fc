"""What any gear list comes down to before it joins a trip."""

from dataclasses import dataclass, field
from typing import Any

from ..kinds import BagKind, MemberKind


@dataclass
class Row:
    number: int
    fields: dict[str, Any] = field(default_factory=dict)
    """Those of `Item` that the list gives."""
    ticked: bool = False
    bag: str = ""
    bag_kind: BagKind = "plain"
    owner: str = ""
    owner_kind: MemberKind = "adult"
