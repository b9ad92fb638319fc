"""What the page knows of the lock and of backups, and the question that it is asking the person, if any."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from ..kernel import lock_state
from ..kernel.errors import Refusal
from ..kernel.host import Host
from ..kernel.lock_state import LockState
from ..kernel.record import new_id
from ..kernel.unlocking import Challenge, Unlocking
from .backing_up import backed_up_to


@dataclass
class Asking:
    challenge: Challenge
    answer: asyncio.Future[Unlocking]
    id: str = field(default_factory=lambda: new_id("asking"))
    """New after each try, which empties the form, and ties what is typed to this one question."""
    problem: str = ""


@dataclass
class Safety:
    host: Host
    record_id: str
    redraw: Callable[[], None]
    lock: LockState = field(default_factory=LockState)
    backed_up: int = 0
    asking: Asking | None = None

    async def refresh(self) -> None:
        found = await lock_state.read(self.host), await backed_up_to(self.host, self.record_id)
        if found != (self.lock, self.backed_up):
            self.lock, self.backed_up = found
            self.redraw()

    async def ask(self, challenge: Challenge) -> Unlocking:
        await self.refresh()
        if self.asking:
            raise Refusal("LOCKED", "Answer or cancel the lock's open question first.")
        self.asking = asking = Asking(challenge, asyncio.get_running_loop().create_future())
        self.redraw()
        try:
            return await asking.answer
        finally:
            self.asking = None
            self.redraw()

    def cancel(self) -> None:
        if self.asking and not self.asking.answer.done():
            self.asking.answer.set_exception(Refusal("LOCKED", "Cancelled. Nothing was changed."))
