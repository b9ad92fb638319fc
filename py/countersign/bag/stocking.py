"""Things on their way between a trip and the person's gear, a kit, the catalogue or a file."""

import re
from collections.abc import Sequence

from ..formats.writers import CSV_TYPE
from ..kernel.door import Door
from ..kernel.errors import invalid
from ..kernel.models import Id, Name
from ..kernel.record import Context
from ..ui.parts import count
from ..ui.replies import Download, Print, Reply, Say, Show
from ..ui.tasks import Task
from .catalogue import contents, starter_kits, typical
from .changes import Change, Edit, MakeChange
from .gear import GEAR_RULES, StoreGear
from .model import Count, Gear, Item, Packing, built
from .rules.survey import survey


class PackGear(Edit):
    """One more of each, if it is on the trip already."""

    things: tuple[tuple[Gear, Count], ...]
    bag_id: Id
    what: Name

    def change(self, packing: Packing, context: Context) -> tuple[Change, str]:
        here = {(item.key, item.note): item for item in packing.items.values() if item.bag_id == self.bag_id}
        items = []
        for gear, number in self.things:
            if packed := here.get((gear.key, gear.note)):
                items.append(built(Item, **dict(packed) | {"quantity": packed.quantity + number}))
            else:
                items.append(
                    built(Item, **dict(gear) | {"id": context.new_id("i")}, bag_id=self.bag_id, quantity=number)
                )
        return Change(items=tuple(items)), f"Added {self.what}"


class PackKit(Task[Packing]):
    undoable = True
    kit_id: Id
    bag_id: Id

    async def run(self, door: Door[Packing]) -> Sequence[Reply]:
        cupboard = door.beside(GEAR_RULES).state
        kit = cupboard.kits.get(self.kit_id) or starter_kits().get(self.kit_id)
        things = contents(cupboard, kit) if kit else []
        if not (kit and things):
            raise invalid("Nothing of that kit is left in your gear.")
        await door.execute(PackGear(things=tuple(things), bag_id=self.bag_id, what=kit.name))
        return [Say(f"Added {count(len(things), 'item')} from {kit.name}.")]


class EstimateWeights(Task[Packing]):
    """Gives what has no weight the one in the person's gear, or else a typical one, marked as an estimate."""

    undoable = True

    async def run(self, door: Door[Packing]) -> Sequence[Reply]:
        owned = {gear.key: gear for gear in door.beside(GEAR_RULES).state.gear.values() if gear.grams is not None}
        unweighed = survey(door.state).unweighed
        likes = [(item, owned.get(item.key) or typical(item.name)) for item in unweighed]
        items = tuple(item.but(grams=like.grams, estimated=like.estimated) for item, like in likes if like)
        summary = f"Found a weight for {len(items)} of {count(len(unweighed), 'item')}"
        await door.execute(MakeChange(made=Change(items=items), summary=summary))
        return [Say(f"{summary}. A typical weight is only an estimate.")]


class SaveToGear(Task[Packing]):
    """Everything taken, or one category or bag of it; as a kit, if that is given a name."""

    undoable = True
    kit: Name | None = None
    part: str = ""

    async def run(self, door: Door[Packing]) -> Sequence[Reply]:
        items = [
            item
            for item in door.state.items.values()
            if item.quantity and self.part in ("", f"category:{item.category}", f"bag:{item.bag_id}")
        ]
        if not items:
            raise invalid("There is nothing to save yet. Add or import some items first.")
        store = StoreGear(things=tuple(items), kit=self.kit, counts=tuple(item.quantity for item in items))
        await door.beside(GEAR_RULES).execute(store)
        return [Say(f"Saved {count(len(items), 'item')} {f'as the kit {self.kit}' if self.kit else 'to your gear'}.")]


class ExportList(Task[Packing]):
    async def run(self, door: Door[Packing]) -> Sequence[Reply]:
        from .importing.export import lighterpack_csv

        name = re.sub(r"[^\w -]+", "", door.record.name).strip() or "trip"
        return [Download(f"{name}.csv", CSV_TYPE, lighterpack_csv(door.state))]


class PrintChecklist(Task[Packing]):
    async def run(self, door: Door[Packing]) -> Sequence[Reply]:
        return [Show({"tab": "checklist", "all": "yes"}), Print()]
