"""What only the person can vouch for: that a thing is really in the bag, or that the household needs none."""

from collections.abc import Iterator

from ..kernel.errors import invalid
from ..kernel.models import Id
from ..kernel.record import Command, Context, Event, Record, Stamp
from .changes import require_unsealed
from .model import Packing
from .rules.book import book


class Ticked(Event[Packing]):
    item_id: str
    name: str
    done: bool

    def apply(self, state: Packing, stamp: Stamp) -> Packing:
        ticked = state.ticked | {self.item_id: True}
        if not self.done:
            del ticked[self.item_id]
        return state.but(ticked=ticked)

    def describe(self) -> str:
        return f"{'Ticked' if self.done else 'Unticked'} {self.name}"


class Tick(Command[Packing]):
    item_id: Id
    done: bool = True

    def decide(self, record: Record[Packing], context: Context) -> Iterator[Ticked]:
        require_unsealed(record.state)
        item = record.state.item(self.item_id)
        if item.quantity and self.done != (item.id in record.state.ticked):
            yield Ticked(item_id=item.id, name=item.name, done=self.done)

    def undo(self, before: Record[Packing], after: Record[Packing]) -> "Tick":
        return self.but(done=not self.done)


class Waived(Event[Packing]):
    need_id: str
    name: str
    waived: bool

    def apply(self, state: Packing, stamp: Stamp) -> Packing:
        others = tuple(need_id for need_id in state.waived if need_id != self.need_id)
        return state.but(waived=(*others, self.need_id) if self.waived else others)

    def describe(self) -> str:
        return f"{self.name}: {'said that none are needed' if self.waived else 'needed again'}"


class Waive(Command[Packing]):
    need_id: Id
    waived: bool = True

    def decide(self, record: Record[Packing], context: Context) -> Iterator[Waived]:
        require_unsealed(record.state)
        need = book().need(self.need_id)
        if need is None or need.required:
            raise invalid("A go-bag cannot do without that.")
        if self.waived != (need.id in record.state.waived):
            yield Waived(need_id=need.id, name=need.name, waived=self.waived)

    def undo(self, before: Record[Packing], after: Record[Packing]) -> "Waive":
        return self.but(waived=not self.waived)
