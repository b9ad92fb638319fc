"""A task is what a control asks for when one command is not enough: it may wait, and it replies to the page."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic

from ..kernel.door import Door
from ..kernel.record import PERSON_OR_AGENT, Intent, S
from .replies import Copy, Print, Reply, Say


class Task(Intent, Generic[S]):
    #: Each reversible command that it runs for the person becomes a step of Undo.
    undoable: ClassVar[bool] = False

    async def run(self, door: Door[S]) -> Sequence[Reply]:
        """Changes go through `door.execute`, like any other."""
        raise NotImplementedError


class CopyText(Task[Any]):
    text: str

    async def run(self, door: Door[Any]) -> Sequence[Reply]:
        return [Copy(self.text), Say("Copied.")]


class PrintView(Task[Any]):
    by = PERSON_OR_AGENT

    async def run(self, door: Door[Any]) -> Sequence[Reply]:
        return [Print()]
