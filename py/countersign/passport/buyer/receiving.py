"""A Passport comes in: verified, checked against the key and version seen before, and kept in its supplier's record."""

from collections.abc import Iterator, Mapping, Sequence

from ...formats import senders
from ...formats.envelopes import Envelope, unseal
from ...kernel.approval import propose
from ...kernel.approval_events import Ended
from ...kernel.digests import digest_text
from ...kernel.door import Door
from ...kernel.errors import Refusal
from ...kernel.host import Host
from ...kernel.library import Library
from ...kernel.lifecycle import PayloadStored, Renamed
from ...kernel.network import secure_address
from ...kernel.record import (
    SYSTEM_ONLY,
    Action,
    Actor,
    Command,
    Context,
    Effects,
    Event,
    Proposal,
    Record,
    RecordEvent,
    Stamp,
)
from ...ui.controls import record_address
from ...ui.page import Arrival
from ...ui.replies import Go, Reply, Say
from ...ui.sharing import standing_warnings
from ...ui.tasks import Task
from ..publishing.hosting import fetch_passport
from ..publishing.passport import VIEW_PAGE, Passport
from .model import RULES, Supplier, held, opened


class PassportKept(Event[Supplier]):
    token_hash: str
    version: int
    hosted_at: str | None
    warnings: tuple[str, ...] = ()
    trusted: tuple[str, ...] = ()

    def apply(self, state: Supplier, stamp: Stamp) -> Supplier:
        offered = () if self.trusted else state.offered
        return state.but(**{name: value for name, value in self if name != "version"}, offered=offered)

    def describe(self) -> str:
        return f"Verified and kept version {self.version}"


class PassportNoted(Event[Supplier]):
    summary: str
    warnings: tuple[str, ...]
    offered: tuple[str, ...]

    def apply(self, state: Supplier, stamp: Stamp) -> Supplier:
        return state.but(warnings=self.warnings, offered=self.offered)

    def describe(self) -> str:
        return self.summary


class TrustNewKey(Action[Supplier]):
    receipt_prefix = "KEY"
    token_hash: str
    name: str
    version: int
    key: str
    known_key: str
    hosted_at: str | None

    def describe(self) -> str:
        return f"Trust a new key for {self.name}"

    def basis(self, record: Record[Supplier]) -> object:
        return record.state.token_hash

    def commit(
        self, record: Record[Supplier], context: Context, proposal: Proposal, receipt_id: str
    ) -> Effects[Supplier]:
        kept = PassportKept(
            token_hash=self.token_hash, version=self.version, hosted_at=self.hosted_at, trusted=(receipt_id,)
        )
        return Effects([kept])


class ReceivePassport(Command[Supplier]):
    by = SYSTEM_ONLY
    token: str
    standing: senders.Standing
    hosted_at: str | None

    def decide(self, record: Record[Supplier], context: Context) -> Iterator[RecordEvent[Supplier]]:
        state, old, new = record.state, held(record), opened(self.token)
        stored = PayloadStored.of(self.token, f"version {new.body.version}")
        known_key = old.key if old else self.standing.known_key
        if known_key not in (None, new.key):
            yield from self._ask(record, context, new, stored, known_key or "")
        elif old is None or (new.body.version, new.issued_at) > (old.body.version, old.issued_at):
            warnings = tuple(standing_warnings(self.standing)) if old is None else ()
            yield stored
            hosted_at = self.hosted_at or state.hosted_at
            yield PassportKept(token_hash=stored.hash, version=new.body.version, hosted_at=hosted_at, warnings=warnings)
            if old and record.name == old.body.name != new.body.name:
                yield Renamed(name=new.body.name)
        elif new.id != old.id:
            warning = (
                f"You opened version {new.body.version}, which is older. Version {old.body.version} is shown instead."
            )
            if state.warnings != (warning,):
                yield PassportNoted(summary=warning, warnings=(warning,), offered=state.offered)
        elif state.token_hash and self.hosted_at not in (None, state.hosted_at):
            yield PassportKept(token_hash=state.token_hash, version=old.body.version, hosted_at=self.hosted_at)

    def _ask(
        self, record: Record[Supplier], context: Context, new: Envelope[Passport], stored: PayloadStored, known_key: str
    ) -> Iterator[RecordEvent[Supplier]]:
        asked = record.live_of(TrustNewKey)
        if any(action.token_hash == stored.hash for _, action in asked):
            return
        yield from (Ended.of(proposal, "withdrawn") for proposal, _ in asked)
        yield stored
        summary = "Held back a Passport that is signed with a different key"
        yield PassportNoted(summary=summary, warnings=record.state.warnings, offered=(stored.hash,))
        trust = TrustNewKey(
            token_hash=stored.hash,
            name=new.body.name,
            version=new.body.version,
            key=new.key,
            known_key=known_key,
            hosted_at=self.hosted_at,
        )
        yield propose(trust, record, context)


class DismissWarnings(Command[Supplier]):
    def decide(self, record: Record[Supplier], context: Context) -> Iterator[PassportNoted]:
        yield PassportNoted(summary="Dismissed a warning", warnings=(), offered=record.state.offered)


def check(envelope: Envelope[Passport]) -> None:
    passport = envelope.body
    passport.check()
    if (passport.business_id, passport.version) != (envelope.sender.id, envelope.version):
        raise Refusal("ENVELOPE_INVALID", "This Passport and its envelope name different businesses or versions.")


async def receive(host: Host, envelope: Envelope[Passport], hosted_at: str | None = None) -> str:
    """Returns the id of the supplier's record."""
    check(envelope)
    passport, standing = envelope.body, await senders.remember(host, envelope)
    session = await Library(host).create(
        RULES,
        passport.name,
        record_id=f"from-{digest_text(passport.business_id)[:16]}",
        sample="sample" if passport.sample else None,
        actor=Actor.SYSTEM,
    )
    await session.execute(ReceivePassport(token=envelope.token, standing=standing, hosted_at=hosted_at), Actor.SYSTEM)
    return session.record.id


async def remember_trust(door: Door[Supplier]) -> None:
    if door.state.trusted and (envelope := held(door.record)):
        await senders.trust(door.host, envelope, approval=door.state.trusted[0])


async def _hosted(host: Host, address: str) -> Arrival:
    url = secure_address(address, host.site)
    setting = f"passport-from:{digest_text(url)}"
    try:
        record_id = await receive(host, await fetch_passport(host, url), url)
    except Refusal:
        earlier = await host.store.setting(setting)
        if earlier and any(listing.id == earlier for listing in await host.store.listings()):
            return Arrival(earlier, {"saved": "copy"})
        raise
    await host.store.save_setting(setting, record_id)
    return Arrival(record_id)


async def _own_latest(library: Library, ledger_id: str | None) -> Arrival | None:
    from ..ledger.latest import latest_published

    token = await latest_published(library, ledger_id)
    return Arrival(await receive(library.host, await unseal(library.host, token, Passport))) if token else None


async def arrive(library: Library, params: Mapping[str, str]) -> Arrival | None:
    if "open" in params:
        return Arrival(await receive(library.host, await unseal(library.host, params["open"], Passport)))
    if "from" in params:
        return await _hosted(library.host, params["from"])
    return None if "record" in params else await _own_latest(library, params.get("ledger"))


class OpenPassport(Task[Supplier]):
    token: str

    async def run(self, door: Door[Supplier]) -> Sequence[Reply]:
        record_id = await receive(door.host, await unseal(door.host, self.token, Passport))
        if record_id != door.record.id:
            return [Go(record_address(VIEW_PAGE, record_id))]
        await door.session.catch_up()
        return []


class OpenHosted(Task[Supplier]):
    url: str

    async def run(self, door: Door[Supplier]) -> Sequence[Reply]:
        before = door.state
        record_id = await receive(door.host, await fetch_passport(door.host, self.url), self.url)
        if record_id != door.record.id:
            return [Go(record_address(VIEW_PAGE, record_id))]
        await door.session.catch_up()
        return [Say("This is the latest version on the supplier's host.")] if door.state is before else []
