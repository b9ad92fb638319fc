"""The record that all trips share: the person's gear, kits, airlines and units, and what they refuse to drop."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from ..kernel.errors import Refusal
from ..kernel.models import Frozen, Id, Name, patched
from ..kernel.record import SYSTEM_ONLY, Command, Context, Event, Record, Rules, Stamp
from .model import Count, Gear
from .rules.book import Airline

KIND = "bag-gear"
MOST_GEAR = 10_000


class Kit(Frozen):
    id: Id
    name: Name
    counts: dict[str, Count]
    """By the id of the gear."""


class Cupboard(Frozen):
    gear: dict[str, Gear] = {}
    kits: dict[str, Kit] = {}
    airlines: dict[str, Airline] = {}
    treasured: dict[str, str] = {}
    """The name of each thing that the person has refused to drop, by its key."""
    verdicts: dict[str, bool] = {}
    """Whether the person took each of the agent's proposals, by its id."""
    imperial: bool = False


GEAR_RULES = Rules(KIND, "1", Cupboard())


class Shelved(Event[Cupboard]):
    """Each table lists only what changes; None takes an entry out."""

    summary: str
    gear: dict[str, Gear | None] = {}
    kits: dict[str, Kit | None] = {}
    airlines: dict[str, Airline | None] = {}
    treasured: dict[str, str | None] = {}
    verdicts: dict[str, bool] = {}

    @property
    def tables(self) -> dict[str, dict[str, Any]]:
        return {name: changes for name, changes in self if name != "summary" and changes}

    def apply(self, state: Cupboard, stamp: Stamp) -> Cupboard:
        return state.but(**{name: patched(getattr(state, name), changes) for name, changes in self.tables.items()})

    def describe(self) -> str:
        return self.summary


class UnitsChosen(Event[Cupboard]):
    imperial: bool

    def apply(self, state: Cupboard, stamp: Stamp) -> Cupboard:
        return state.but(imperial=self.imperial)

    def describe(self) -> str:
        return f"Chose {'pounds and ounces' if self.imperial else 'kilograms'}"


class CupboardCommand(Command[Cupboard]):
    companion = KIND

    def undo(self, before: Record[Cupboard], after: Record[Cupboard]) -> "Shelve":
        back: dict[str, Any] = {}
        for name in ("gear", "kits", "airlines", "treasured"):
            was, now = getattr(before.state, name), getattr(after.state, name)
            back[name] = {key: was.get(key) for key in was | now if was.get(key) is not now.get(key)}
        return Shelve(shelved=Shelved(summary="Undid the last edit", **back))


class Shelve(CupboardCommand):
    shelved: Shelved

    def decide(self, record: Record[Cupboard], context: Context) -> Iterator[Shelved]:
        yield self.shelved


class StoreGear(CupboardCommand):
    """Keeps things for other trips. One with the same name and note as before replaces it."""

    things: tuple[Gear, ...]
    kit: Name | None = None
    counts: tuple[Count, ...] = Field(default=(), description="For a kit, how many of each thing.")

    def decide(self, record: Record[Cupboard], context: Context) -> Iterator[Shelved]:
        owned = record.state.gear
        ids = {(gear.key, gear.note): gear.id for gear in owned.values()}
        stored: dict[str, Gear | None] = {}
        counts: dict[str, int] = {}
        for number, thing in enumerate(self.things):
            gear_id = ids.setdefault((thing.key, thing.note), context.new_id("g"))
            gear, was = thing.as_gear(gear_id), owned.get(gear_id)
            # A list with no weights must not wipe out what was weighed.
            if gear != was and not (was and was.grams is not None and gear.grams is None):
                stored[gear_id] = gear
            if self.kit:
                counts[gear_id] = counts.get(gear_id, 0) + self.counts[number]
        if len(ids) > MOST_GEAR:
            raise Refusal("TOO_LARGE", f"Your gear holds {MOST_GEAR:,} things at most. Remove some first.")
        if self.kit:
            kit_id = next((kit.id for kit in record.state.kits.values() if kit.name == self.kit), context.new_id("k"))
            kit = Kit(id=kit_id, name=self.kit, counts=counts)
            yield Shelved(summary=f"Saved the kit {self.kit}", gear=stored, kits={kit_id: kit})
        elif stored:
            yield Shelved(summary=f"Saved {len(stored):,} to your gear", gear=stored)


class ChooseUnits(Command[Cupboard]):
    companion = KIND
    imperial: bool

    def decide(self, record: Record[Cupboard], context: Context) -> Iterator[UnitsChosen]:
        if self.imperial != record.state.imperial:
            yield UnitsChosen(imperial=self.imperial)


class NoteVerdicts(Command[Cupboard]):
    by = SYSTEM_ONLY
    companion = KIND
    verdicts: dict[str, bool]

    def decide(self, record: Record[Cupboard], context: Context) -> Iterator[Shelved]:
        if new := {key: taken for key, taken in self.verdicts.items() if key not in record.state.verdicts}:
            yield Shelved(summary="Counted a decision on the agent's proposal", verdicts=new)
