"""From an upload to the preview of what would join the trip."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from ...formats import envelopes
from ...formats.columns import match_columns
from ...formats.file_kinds import is_workbook, too_large
from ...formats.tables import find_header, read_sheets
from ...formats.text import UnknownEncoding, decode
from ...formats.uploads import Upload
from ...kernel.errors import Refusal
from ...kernel.record import new_id
from ...ui import encoding_choice
from ...ui.importing import ImportRequest, Preview, Problem, Question
from ...ui.parts import count
from ...ui.table_import import TableImport
from ..amounts import some, weight
from ..changes import Change, guard, require_unsealed
from ..gear import GEAR_RULES
from ..model import MOST_ITEMS, Bag, Item, Member, Packing, built
from ..stocking import ImportList
from ..suggestions import properties_in_words, with_suggestions
from ..views.imported import imported
from . import lists
from .columns import FURTHER, USUAL
from .rows import Row
from .tables import read_table

LARGEST_LIST = 5_000_000
_MOST_SUGGESTIONS_ASKED = 48
_OPTIONS = "Options"
_SUGGESTED = "Suggested from the names: correct any"
_SHAPES = [("table", "A table"), ("list", "A plain list")]
_DESTINATIONS = [("both", "Trip and gear"), ("trip", "This trip only"), ("gear", "My gear only")]
_FIGURES = [("count", "How many"), *((unit, f"Weight in {unit}") for unit in ("g", "kg", "oz", "lb")), ("name", "Name")]


class _Assembly:
    """Rows become items, with the questions and problems that this raises."""

    def __init__(self, request: ImportRequest[Packing]) -> None:
        self.packing, self.answers = request.door.state, request.answers
        self.questions: dict[str, Question] = {}
        self.problems: list[Problem] = []
        self.bags = {bag.name.casefold(): bag for bag in self.packing.bags}
        self.members = {member.name.casefold(): member for member in self.packing.members}

    def ask(self, key: str, label: str, options: Sequence[tuple[str, str]], group: str = _OPTIONS) -> str:
        answer = self.answers.get(key, "")
        answer = answer if answer in dict(options) else options[0][0]
        self.questions[key] = Question(key, label, answer, options, group=group)
        return answer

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
                self.problems.append(Problem(refusal.message, row.number))
        bags = tuple({bag.id: bag for bag in (*packing.bags, *self.bags.values())}.values())
        members = (*packing.members, *(one for one in self.members.values() if one not in packing.members))
        added = [bag.name for bag in bags[len(packing.bags) :]] + [one.name for one in members[len(packing.members) :]]
        if added:
            self.problems.append(Problem(f"This adds to the trip's bags and travellers: {some(added)}.", blocks=False))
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
        if key not in self.questions and len(self.questions) >= _MOST_SUGGESTIONS_ASKED:
            key, label, words = "suggested-rest", "All the other items", "As their names suggest"
        taken = self.ask(key, label, [("yes", words), ("no", "No special rule")], _SUGGESTED) == "yes"
        return item if taken else built(Item, **fields, vouched=item.kind != "ordinary")


def _summary(items: Sequence[Item], imperial: bool) -> str:
    taken = [item for item in items if item.quantity]
    total = sum((item.grams or 0) * item.quantity for item in taken)
    worn = sum((item.grams or 0) * item.worn for item in taken)
    unknown = sum(item.grams is None for item in taken)
    parts = [count(len(items), "item") + (f" weighing {weight(total, imperial)}" if total else "")]
    parts += [f"{weight(worn, imperial)} of it worn"] * bool(worn) + [f"{unknown:,} of unknown weight"] * bool(unknown)
    parts += [f"{len(items) - len(taken):,} left at home"] * (len(taken) < len(items))
    return ", ".join(parts) + "."


async def _looks_like_a_table(request: ImportRequest[Packing], text: str) -> bool:
    if lists.is_marked_up(text):
        return False
    sheet = (await read_sheets(Upload.pasted(text), request.door.host))[0]
    header_row = find_header(sheet, USUAL)
    if header_row and match_columns(sheet.rows[header_row - 1], USUAL):
        return True
    widths = sorted(len(row) for row in sheet.rows if any(row))
    return widths[len(widths) // 4] > (2 if sheet.separator == "," and request.upload.typed is not None else 1)


def _read_list(text: str, assembly: _Assembly) -> list[Row]:
    if sum(map(bool, map(str.strip, text.splitlines()))) > MOST_ITEMS * 2:  # with room for headings
        raise too_large(f"A trip holds {MOST_ITEMS:,} items at most. Split the list.")
    figures = assembly.answers.get("figures", "")
    listed = lists.read_list(text, figures)
    assembly.problems += listed.problems
    if listed.has_bare_figures:
        assembly.questions["figures"] = Question(
            "figures", "A number after a name is", figures, _FIGURES, group=_OPTIONS
        )
    return listed.rows


async def _read(request: ImportRequest[Packing], assembly: _Assembly) -> tuple[list[Row], Callable[..., Preview]]:
    upload, scratch = request.upload, request.scratch
    if len(upload.data) > LARGEST_LIST:
        raise too_large(f"This file is over {LARGEST_LIST // 10**6} MB, which is more than a packing list.")
    encoding = encoding_choice.chosen(request.answers)
    key = f"text:{encoding}"
    if key not in scratch and not is_workbook(upload.data):
        with suppress(UnknownEncoding):  # the table importer asks for it
            decoded = await decode(upload, request.door.host, encoding)
            piped = lists.as_table(decoded.text)
            scratch[key] = decoded, piped, await _looks_like_a_table(request, piped or decoded.text)
    if key in scratch:
        decoded, piped, tabular = scratch[key]
        if assembly.ask("shape", "Read it as", _SHAPES if tabular else _SHAPES[::-1]) == "list":
            asked, notes = encoding_choice.doubts(request.answers, decoded.encoding, [decoded.text], _OPTIONS)
            assembly.questions |= {question.key: question for question in asked}
            assembly.problems += notes
            return _read_list(decoded.text, assembly), Preview
        if piped:
            request = replace(request, upload=replace(upload, typed=piped))
    reading = await TableImport.open(request, USUAL + FURTHER)
    if reading.table.size > MOST_ITEMS:
        raise too_large(f"This has {reading.table.size:,} rows, and a trip holds {MOST_ITEMS:,} at most.")
    return read_table(reading), reading.preview


async def preview(request: ImportRequest[Packing]) -> Preview:
    if envelopes.is_envelope(request.upload):
        await envelopes.unseal(request.door.host, request.upload)  # Bag takes no kind, so this says whose it is
    assembly, packing = _Assembly(request), request.door.state
    rows, finish = await _read(request, assembly)
    into = assembly.ask("into", "Add to", _DESTINATIONS)
    if packing.items and into != "gear":
        here = {item.key for item in packing.items.values()}
        if again := [row.fields["name"] for row in rows if " ".join(row.fields["name"].casefold().split()) in here]:
            options = [("add", "Add them again"), ("skip", "Leave them out")]
            if assembly.ask("again", "Items already on this trip", options) == "skip":
                repeated = set(again)
                rows = [row for row in rows if row.fields["name"] not in repeated]
            else:
                assembly.problems.append(
                    Problem(f"Already on this trip, and added again: {some(again)}.", blocks=False)
                )
    change = assembly.change(rows)
    try:
        if into != "gear":
            require_unsealed(packing)
            guard(packing, change)
    except Refusal as refusal:
        assembly.problems.append(Problem(refusal.message))

    imperial = request.door.beside(GEAR_RULES).state.imperial
    confirm = ImportList(
        change=change, source=request.upload.name[:200], to_trip=into != "gear", to_gear=into != "trip"
    )
    shown = finish(
        _summary(change.items, imperial),
        confirm,
        questions=sorted(assembly.questions.values(), key=lambda question: question.group),
        problems=assembly.problems,
        body=imported(change.items, imperial),
    )
    if shown.ready and not change.items:
        return replace(shown, problems=[*shown.problems, Problem("There is nothing to import.")])
    return shown
