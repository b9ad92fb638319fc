"""An open record. Nothing is shown or answered as done before the store has committed it."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from . import journal, snapshots
from .errors import Refusal
from .host import Host
from .record import Actor, Command, Record, RecordEvent, Rules, S
from .transaction import Transaction

E = TypeVar("E")

ROWS_PER_READ = 2000
ENTRIES_AT_HAND = 60
ENTRIES_PER_SNAPSHOT = 200


@dataclass(frozen=True)
class Outcome(Generic[S]):
    before: Record[S]
    record: Record[S]
    events: list[RecordEvent[S]]
    """What the command decided. Empty if there was nothing to do."""

    def event(self, kind: type[E]) -> E:
        return next(event for event in self.events if isinstance(event, kind))


class Session(Generic[S]):
    def __init__(self, host: Host, record: Record[S]) -> None:
        self.host = host
        self.record = record
        self.fault: Refusal | None = None
        """Why nothing more can be written: the record was deleted, or its journal cannot be read to the end."""
        self.listeners: list[Callable[[], None]] = []
        self._turn = asyncio.Lock()
        self._recent: deque[journal.Entry] = deque(maxlen=ENTRIES_AT_HAND)
        self._snapshot_seq = record.seq

    @classmethod
    async def open(cls, host: Host, rules: Rules[S], record_id: str) -> "Session[S]":
        session = cls(host, snapshots.restore(await host.store.snapshot(record_id), rules, record_id, host.build))
        await session.catch_up()
        return session

    async def execute(self, command: Command[S], actor: Actor) -> Outcome[S]:
        transaction = await self.transact(lambda transaction: transaction.run(command, actor))
        if transaction.refusal:
            raise transaction.refusal
        return Outcome(transaction.before, self.record, transaction.decided)

    async def end_lapsed(self) -> None:
        if self.record.live_ids and not self.fault:
            await self.transact(Transaction.end_lapsed)

    async def transact(self, work: Callable[[Transaction[S]], None]) -> Transaction[S]:
        async with self._turn:
            while not self.fault:
                transaction = Transaction(self.record, self.host.now())
                work(transaction)
                if not transaction.rows:
                    return transaction
                if await self.host.store.append(transaction.as_append()):
                    await self._move_to(transaction.record, transaction.entries)
                    return transaction
                # Another tab took that sequence number: see what it wrote, then decide again.
                await self._read_on()
            raise self.fault

    async def catch_up(self) -> None:
        async with self._turn:
            await self._read_on()

    async def entries(self, first: int, last: int) -> list[journal.Entry]:
        first, last = max(first, 1), min(last, self.record.seq)
        if self._recent and self._recent[0].seq <= first:
            return [entry for entry in self._recent if first <= entry.seq <= last]
        entries = [journal.read(row) for row in await self.host.store.rows(self.record.id, first, last)]
        if last == self.record.seq:
            self._recent = deque(entries, maxlen=ENTRIES_AT_HAND)
        return entries

    async def snapshot_if_due(self) -> None:
        record = self.record
        if record.seq - self._snapshot_seq >= ENTRIES_PER_SNAPSHOT and not self.fault:
            self._snapshot_seq = record.seq
            await self.host.store.save_snapshot(record.id, snapshots.take(record, self.host.build))

    async def _read_on(self) -> None:
        store, record = self.host.store, self.record
        entries: deque[journal.Entry] = deque(maxlen=ENTRIES_AT_HAND)
        listing = next((listing for listing in await store.listings() if listing.id == record.id), None)
        try:
            while listing and record.seq < listing.seq:
                rows = await store.rows(record.id, record.seq + 1, record.seq + ROWS_PER_READ)
                if not rows:
                    raise journal.Unreadable(f"Entry {record.seq + 1} of this record is missing.")
                for row in rows:
                    entry = journal.read(row)
                    record = journal.advance(record, entry, row)
                    entries.append(entry)
        except journal.Unreadable as unreadable:
            self.fault = Refusal("RECORD_UNREADABLE", f"{unreadable} It is shown up to there and cannot be changed.")
        if listing is None:
            self.fault = Refusal("RECORD_GONE", "This record has been deleted. Open another one.")
        await self._move_to(record, list(entries))

    async def _move_to(self, record: Record[S], entries: list[journal.Entry]) -> None:
        needed = set(record.rules.needs(record.state))
        if needed != record.payloads.keys():
            payloads = {key: text for key, text in record.payloads.items() if key in needed}
            if missing := sorted(needed - payloads.keys()):
                payloads |= await self.host.store.payloads(record.id, missing)
            record = replace(record, payloads=payloads)
        self.record = record
        self._recent.extend(entries)
        for listener in list(self.listeners):
            listener()
