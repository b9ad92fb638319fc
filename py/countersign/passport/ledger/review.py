"""The standing of every field. It is derived, and brought up to date from the last one by looking at what changed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

from ...kernel.memo import remembered
from ...kernel.record import Record
from ..facts.ages import today_at
from ..facts.claims import stored_claims
from ..facts.fields import Names, field_of, in_order
from ..facts.words import folded
from ..publishing.passport import Fact, Passport, stored_passport
from .model import Decision, Ledger, Source
from .standing import NEEDS_REVIEW, SETTLED, Standing, Status, Support, standing_of

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Review:
    state: Ledger
    today: date
    supports: Mapping[str, tuple[Support, ...]] = field(default_factory=dict)
    claimed: Mapping[str, list[str]] = field(default_factory=dict)
    """The fields of which each admitted source speaks."""
    typed: frozenset[str] = frozenset()
    """The fields that have a value and no source."""
    products: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """Those that each source names; under "", those that were only typed."""
    standings: Mapping[str, Standing] = field(default_factory=dict)
    """In the order in which they are shown."""
    names: Names = field(default_factory=dict)
    unpublished: frozenset[str] = frozenset()
    """The fields in which the draft differs from the last version."""

    @cached_property
    def counts(self) -> Counter[Status]:
        return Counter(map(attrgetter("status"), self.standings.values()))

    def count(self, *statuses: Status) -> int:
        return sum(self.counts[status] for status in statuses)

    @cached_property
    def _by_status(self) -> dict[Status, list[Standing]]:
        lists: dict[Status, list[Standing]] = {status: [] for status in (*NEEDS_REVIEW, *SETTLED)}
        for standing in self.standings.values():
            lists[standing.status].append(standing)
        return lists

    def having(self, *statuses: Status, query: str = "") -> list[Standing]:
        found = [standing for status in statuses for standing in self._by_status[status]]
        for word in folded(query).split():
            found = [standing for standing in found if word in standing.field.lower()]
        return found

    def label(self, field_id: str) -> str:
        return field_of(field_id).label(self.names)

    def standing(self, field_id: str) -> Standing:
        return self.standings.get(field_id) or Standing(field_id, "unresolved", (), None)


def under_kept_name(field_id: str, merged: Mapping[str, str]) -> str:
    about = field_of(field_id)
    return about._replace(product=merged[about.product]).id if about.product in merged else field_id


def supports_in(record: Record[Ledger], source: Source) -> Iterator[Support]:
    for by_agent, hashes in ((source.by_agent, [source.claims_hash]), (True, source.staged_hashes)):
        for payload in hashes:
            for claim in stored_claims(record.payloads.get(payload, "")).claims:
                yield Support(source, claim, by_agent)


def published(record: Record[Ledger], number: int | None = None) -> Passport | None:
    """The latest version, or the one of this number."""
    versions = record.state.versions
    number = len(versions) if number is None else number
    return stored_passport(record.payloads[versions[number - 1].content_hash]) if 0 < number <= len(versions) else None


def _changed(before: Mapping[str, T], after: Mapping[str, T]) -> set[str]:
    if before is after:
        return set()
    return {key for key, value in after.items() if before.get(key) is not value} | (before.keys() - after.keys())


def _names(record: Record[Ledger]) -> Names:
    names: dict[str, str] = {}
    for source in reversed([source for source in record.state.sources.values() if source.admitted]):
        for payload in reversed(source.hashes[1:]):
            names |= stored_claims(record.payloads.get(payload, "")).names
    return names | record.state.names


def _with_sources(last: Review, record: Record[Ledger], changed: set[str]) -> tuple[Review, set[str]]:
    """With the claims of the changed sources taken out and put in again, and the fields that this touches."""
    merged, supports, claimed = record.state.merged, dict(last.supports), dict(last.claimed)
    touched = {field_id for source_id in changed for field_id in claimed.pop(source_id, ())}
    for field_id in touched:
        supports[field_id] = tuple(kept for kept in supports[field_id] if kept.source.id not in changed)
    for source in record.state.sources.values():
        if source.id in changed and source.admitted:
            fields = claimed[source.id] = []
            for support in supports_in(record, source):
                field_id = under_kept_name(support.claim.field, merged) if merged else support.claim.field
                supports[field_id] = (*supports.get(field_id, ()), support)
                fields.append(field_id)
            touched.update(fields)
    return replace(last, supports=supports, claimed=claimed), touched


def _standings(last: Review, state: Ledger, touched: set[str]) -> dict[str, Standing]:
    standings = dict(last.standings)
    for field_id in touched:
        decision, claims = state.decisions.get(field_id), last.supports.get(field_id, ())
        if (claims or (decision and decision.fact)) and field_of(field_id).product not in state.merged:
            standings[field_id] = standing_of(field_id, claims, decision, last.today)
        else:
            standings.pop(field_id, None)
    if touched <= last.standings.keys():
        return standings
    return {field_id: standings[field_id] for field_id in sorted(standings, key=in_order)}


def _products(last: Review, fields: Mapping[str, Iterable[str]]) -> Mapping[str, frozenset[str]]:
    """The same object unless something differs, so that what is worked out from it is remembered."""
    named = {key: frozenset(field_of(field_id).product for field_id in ids) - {""} for key, ids in fields.items()}
    if all(last.products.get(key, frozenset()) == products for key, products in named.items()):
        return last.products
    return {**last.products, **named}


def _advanced(last: Review, record: Record[Ledger]) -> Review:
    state, touched = record.state, _changed(last.state.decisions, record.state.decisions)
    if sources := _changed(last.state.sources, state.sources):
        last, fields = _with_sources(last, record, sources)
        touched |= fields
    standings = _standings(last, state, touched)
    typed = (last.typed - touched) | {f for f in touched if f in standings and not standings[f].candidates}
    naming: dict[str, Iterable[str]] = {source_id: last.claimed.get(source_id, ()) for source_id in sources}

    latest = published(record)
    facts: Mapping[str, Fact] = latest.facts if latest else {}
    compared = touched if last.state.versions is state.versions else {*standings, *facts, *last.unpublished}
    differing = {f for f in compared if (standings[f].fact if f in standings else None) != facts.get(f)}
    return replace(
        last,
        state=state,
        standings=standings,
        typed=typed,
        products=_products(last, naming if typed == last.typed else naming | {"": typed}),
        names=_names(record) if sources or last.state.names is not state.names else last.names,
        unpublished=(last.unpublished - compared) | differing,
    )


_last: dict[str, Review] = {}


def review_of(record: Record[Ledger], now: datetime) -> Review:
    state, today, last = record.state, today_at(now), _last.get(record.id)
    if last is None or last.today != today or last.state.merged != state.merged:
        last = Review(Ledger(), today)
    if last.state is not state:
        last = _advanced(last, record)
        _last.clear()
        _last[record.id] = last
    return last


@remembered(2)
def accepted_facts(decisions: Mapping[str, Decision], merged: Mapping[str, str]) -> dict[str, Fact]:
    """The draft: what the person has accepted, and nothing else."""
    facts = {f: decision.fact for f, decision in decisions.items() if decision.fact is not None}
    return {f: fact for f, fact in facts.items() if field_of(f).product not in merged} if merged else facts
