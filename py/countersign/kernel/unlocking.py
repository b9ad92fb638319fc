"""An unlocking is the value that a guarded action needs. It covers one fingerprint, and is used at once."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from .errors import Denied


@dataclass(frozen=True)
class Challenge:
    fingerprint: str
    title: str
    """What the person is asked to allow, in the imperative."""
    sample: bool = False


@dataclass(frozen=True)
class Unlocking:
    fingerprint: str
    how: str
    """As a receipt says it: "with a passkey"."""


class NeedsUnlocking(Exception):
    """Raised by a decision that is otherwise sound. The session asks, then decides again."""

    def __init__(self, challenge: Challenge) -> None:
        super().__init__(challenge.title)
        self.challenge = challenge


async def _nobody_to_ask(challenge: Challenge) -> Unlocking:
    raise Denied("LOCKED", "This needs the approval lock, which only the open page can ask for.")


@dataclass
class Asker:
    """The page puts its dialog here once it has one."""

    ask: Callable[[Challenge], Awaitable[Unlocking]] = _nobody_to_ask
