"""Rows become items of this trip, with the questions and problems that this raises."""

from collections.abc import Sequence
from decimal import Decimal

from ...kernel.errors import Refusal
from ...kernel.record import new_id
from ...ui.importing import Interview
from ..amounts import some
from ..changes import Change
from ..model import Bag, Item, Member, Packing, built
from ..suggestions import properties_in_words, with_suggestions
from .rows import Row

OPTIONS = "Options"
_MOST_SUGGESTIONS_ASKED = 48
_SUGGESTED = "Suggested from the names: correct any"


class Assembly:
    def __init__(self, packing: Packing, interview: Interview) -> None:
        self.packing, self.interview = packing, interview
        self.bags = {bag.name.casefold(): bag for bag in self.packing.bags}
        self.members = {member.name.casefold(): member for member in self.packing.members}

    def ask(self, key: str, label: str, options: Sequence[tuple[str, str]], group: str = OPTIONS) -> str:
        """The first option stands until the person chooses another."""
        return self.interview.ask(key, label, options, options[0][0], group=group)

    def change(self, rows: Sequence[Row]) -> Change:
        packing, items, ticks = self.packing, [], []
        bag_id = packing.bags[0].id
        if len(packing.bags) > 1:
            bag_id = self.ask("bag", "Pack into", [(bag.id, bag.name) for bag in packing.bags])
        # LighterPack writes 0 for whatever was never weighed.
        if zeros := [row for row in rows if row.fields.get("grams") == 0]:
            options = [("unknown", "Not weighed yet"), ("zero", "It weighs nothing")]
            for row in zeros if self.ask("zero", "A weight of 0 means", options) == "unknown" else ():
                del row.fields["grams"]
        for row in rows:
            try:
                items.append(self._item(row, bag_id))
                ticks += [items[-1].id] * (row.ticked and items[-1].quantity > 0)
            except Refusal as refusal:
                self.interview.block(refusal.message, row.number)
        bags = tuple({bag.id: bag for bag in (*packing.bags, *self.bags.values())}.values())
        members = (*packing.members, *(one for one in self.members.values() if one not in packing.members))
        added = [bag.name for bag in bags[len(packing.bags) :]] + [one.name for one in members[len(packing.members) :]]
        if added:
            self.interview.note(f"This adds to the trip's bags and travellers: {some(added)}.")
        if packing.bags == Packing().bags and not packing.items and items and all(i.bag_id != bag_id for i in items):
            bags = bags[1:]
        return Change(
            bags=None if bags == packing.bags else bags,
            members=None if members == packing.members else members,
            items=tuple(items),
            ticks=tuple(ticks),
        )

    def _item(self, row: Row, bag_id: str) -> Item:
        fields = {key: float(value) if isinstance(value, Decimal) else value for key, value in row.fields.items()}
        if row.bag:
            new_bag = built(Bag, id=new_id("b"), name=row.bag, kind=row.bag_kind)
            named = self.bags.setdefault(row.bag.casefold(), new_bag)
            if named.kind == "plain" and not self.packing.items:  # a new trip's own bag learns its kind
                self.bags[row.bag.casefold()] = named.but(kind=row.bag_kind)
            bag_id = named.id
        if row.owner:
            new_member = built(Member, id=new_id("m"), name=row.owner, kind=row.owner_kind)
            fields["owner_id"] = self.members.setdefault(row.owner.casefold(), new_member).id
        fields |= {"id": new_id("i"), "bag_id": bag_id}
        if "kind" in fields:
            return built(Item, **fields, vouched=fields["kind"] == "ordinary")
        item = built(Item, **with_suggestions(fields))
        words = properties_in_words(item) or (item.covers and f"Go-bag: {item.covers.replace('-', ' ')}")
        if not words:
            return item
        key, label = f"suggested:{item.key}", item.name
        if key not in self.interview.questions and len(self.interview.questions) >= _MOST_SUGGESTIONS_ASKED:
            key, label, words = "suggested-rest", "All the other items", "As their names suggest"
        taken = self.ask(key, label, [("yes", words), ("no", "No special rule")], _SUGGESTED) == "yes"
        return item if taken else built(Item, **fields, vouched=item.kind != "ordinary")
