"""Copies whole journals out of the store and back in. It reads no event, so one page serves every workspace."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from . import journal
from .approval_events import Ended, Restored
from .digests import digest_text
from .errors import Refusal
from .host import Host
from .lifecycle import AttemptRefused, Created, Renamed
from .models import Frozen
from .record import Actor, Record, Rules, new_id
from .store import Append, Listing, Row
from .transaction import Transaction

Verdict = Literal["new", "newer", "here", "diverged"]


class Kept(Frozen):
    """One record, exactly as it is stored."""

    listing: Listing
    rows: tuple[Row, ...]
    payloads: dict[str, str]

    @property
    def is_companion(self) -> bool:
        return self.listing.id == self.listing.kind


class _Tag(BaseModel, defer_build=True):
    type: str


class _Outline(BaseModel, defer_build=True):
    format: int
    record: str
    seq: int
    actor: str
    previous: str
    event: _Tag


@dataclass(frozen=True)
class Comparison:
    kept: Kept
    verdict: Verdict
    here: Listing | None
    damaged: bool


async def export(host: Host, listing: Listing) -> Kept:
    """Damaged entries, and those of a newer build, are included as they are."""
    store = host.store
    payloads = await store.payloads(listing.id, await store.payload_hashes(listing.id))
    return Kept(listing=listing, rows=tuple(await store.rows(listing.id, 1, listing.seq)), payloads=payloads)


def _sound(record_id: str, rows: Sequence[Row]) -> list[_Outline]:
    """The entries up to the first that breaks the chain."""
    outlines: list[_Outline] = []
    previous = ""
    for seq, row in enumerate(rows, 1):
        try:
            outline = _Outline.model_validate_json(row.text)
        except ValueError:
            break
        place = outline.record, outline.seq, row.seq, outline.previous, digest_text(row.text)
        if place != (record_id, seq, seq, previous, row.hash):
            break
        if outline.format > journal.FORMAT:
            raise Refusal("NEWER_FORMAT", "This was written by a newer Countersign. Update, then try again.")
        outlines.append(outline)
        previous = row.hash
    return outlines


def _is_work(entry: _Outline) -> bool:
    """Not the entries that merely opening or restoring a record adds."""
    if entry.event.type == Ended.tag:
        return entry.actor != Actor.SYSTEM
    return entry.event.type not in (Created.tag, Restored.tag, AttemptRefused.tag)


async def compare(host: Host, kept: Kept, here: Listing | None) -> Comparison:
    theirs = _sound(kept.listing.id, kept.rows)
    damaged = len(theirs) < kept.listing.seq or any(digest_text(text) != key for key, text in kept.payloads.items())
    if not theirs:
        raise Refusal("DAMAGED", f"“{kept.listing.name}” is damaged from its first entry, so it cannot be restored.")
    if here is None:
        return Comparison(kept, "new", None, damaged)
    rows = await host.store.rows(here.id, 1, here.seq)
    ours = _sound(here.id, rows)
    both = min(len(ours), len(theirs))
    shared = next((index for index in range(both) if rows[index].hash != kept.rows[index].hash), both)
    ours_is_whole = len(ours) == here.seq
    if not any(map(_is_work, theirs[shared:])) and (ours_is_whole or damaged):
        return Comparison(kept, "here", here, damaged)
    loses_nothing = ours_is_whole and not damaged and not any(map(_is_work, ours[shared:]))
    return Comparison(kept, "newer" if loses_nothing else "diverged", here, damaged)


async def put(host: Host, comparison: Comparison, *, as_copy: bool = False) -> str:
    """Stores the record in one transaction, in place of the one that was compared or beside it. Returns its id."""
    kept = comparison.kept
    if as_copy:
        kept = _under_new_id(kept)
    listing, rows = kept.listing, kept.rows
    if as_copy or not comparison.damaged:  # nothing can be approved or committed in a record that stays damaged
        so_far = Record(Rules(listing.kind, "", Frozen()), listing.id, Frozen(), seq=len(rows), head=rows[-1].hash)
        ending = Transaction(so_far, host.now())
        ending.add([Restored(), *([Renamed(name=listing.name)] if as_copy else [])], Actor.PERSON)
        rows = (*rows, *ending.rows)
        listing = listing.but(seq=ending.record.seq, head=ending.record.head)
    follows = comparison.here.head if comparison.here and not as_copy else ""
    if not await host.store.append(Append(listing=listing, follows=follows, rows=rows, payloads=kept.payloads)):
        raise Refusal("CARD_CHANGED", f"“{listing.name}” changed meanwhile, and was not restored. Look again.")
    return listing.id


def _under_new_id(kept: Kept) -> Kept:
    record_id, previous, rows = new_id("r"), "", []
    for row in kept.rows[: len(_sound(kept.listing.id, kept.rows))]:
        entry = json.loads(row.text) | {"record": record_id, "previous": previous}
        text = json.dumps(entry, ensure_ascii=False, separators=(",", ":"))
        previous = digest_text(text)
        rows.append(Row(seq=row.seq, hash=previous, text=text))
    listing = kept.listing.but(id=record_id, name=f"{kept.listing.name[:180]} (from backup)")
    return kept.but(listing=listing, rows=tuple(rows))
