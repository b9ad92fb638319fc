"""Approve: what the person decides about a field. None of these commands is open to an agent."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import Annotated, Literal, TypeVar

from pydantic import StringConstraints

from ...formats import typed
from ...kernel.errors import Refusal, invalid
from ...kernel.models import Frozen, patched
from ...kernel.record import Command, Context, Event, Record, Stamp
from ..facts.fields import Field, FieldId, Names, field_for, field_of, kind_of, named_field, read_field, subject_of
from ..facts.values import LONGEST_VALUE, agree, covers, normalised, shown
from ..facts.words import shortened
from ..publishing.passport import Fact
from .model import Decision, Ledger, Resolution
from .review import Review, changed_keys, review_of, under_kept_name
from .standing import Standing, evidence_for

T = TypeVar("T")
Written = Annotated[str, StringConstraints(max_length=LONGEST_VALUE + 100)]


class FieldsDecided(Event[Ledger]):
    summary: str
    decisions: dict[str, Decision | None] = {}
    resolutions: dict[str, Resolution | None] = {}
    names: dict[str, str] = {}

    def apply(self, state: Ledger, stamp: Stamp) -> Ledger:
        return state.but(
            decisions=patched(state.decisions, self.decisions),
            resolutions=patched(state.resolutions, self.resolutions),
            names=patched(state.names, self.names),
            draft_revision=state.draft_revision + bool(self.decisions or self.names),
        )

    def describe(self) -> str:
        return self.summary


def names_fixed_by(review: Review, fields: Iterable[str], typed: Names | None = None) -> dict[str, str]:
    known, fixed = {**typed, **review.names} if typed else review.names, review.state.names
    subjects = dict.fromkeys(map(subject_of, fields))
    return {subject: known[subject] for subject in subjects if subject in known and subject not in fixed}


def decided(
    review: Review, summary: str, decisions: Mapping[str, Decision], names: Names | None = None
) -> FieldsDecided:
    """Deciding a field answers the agent's proposal for it, and fixes the name of its subject."""
    return FieldsDecided(
        summary=summary,
        decisions=dict(decisions),
        resolutions={field: None for field in decisions if field in review.state.resolutions},
        names=names_fixed_by(review, decisions, names),
    )


def together(events: Sequence[FieldsDecided], summary: str) -> FieldsDecided:
    return FieldsDecided(
        summary=summary if events[1:] else events[0].summary,
        decisions={key: value for event in events for key, value in event.decisions.items()},
        resolutions={key: value for event in events for key, value in event.resolutions.items()},
        names={key: value for event in events for key, value in event.names.items()},
    )


def _seen(standing: Standing) -> tuple[str, ...]:
    earlier = standing.decision.seen if standing.decision else ()
    return tuple(dict.fromkeys([*earlier, *(candidate.value for candidate in standing.candidates)]))


def acceptance(standing: Standing, value: str, today: date, *, attested: bool = False) -> Decision:
    kind, backing = kind_of(standing.field), standing.backing(value)
    grade, dated = evidence_for(backing)
    if attested or not backing or kind == "operating":
        grade, dated = "ATTESTED", today
    rejected = standing.decision.rejected if standing.decision else ()
    return Decision(
        outcome="accepted",
        fact=Fact(value=value, grade=grade, confirmed_on=today, evidence_date=dated),
        on=today,
        seen=_seen(standing),
        rejected=tuple(other for other in rejected if not agree(kind, other, value)),
    )


def _line(verb: str, label: str, field: str, value: str) -> str:
    return f"{verb} {label}: {shortened(shown(kind_of(field), value), 80)}"


def changed_meanwhile() -> Refusal:
    return Refusal("CARD_CHANGED", "This changed after it was drawn. Read it again, then decide.")


class RestoreDecisions(Command[Ledger]):
    reverse: FieldsDecided

    def decide(self, record: Record[Ledger], context: Context) -> Iterator[FieldsDecided]:
        yield self.reverse


def reverse_of(before: Ledger, after: Ledger) -> FieldsDecided:
    def differing(old: Mapping[str, T], new: Mapping[str, T]) -> dict[str, T | None]:
        return {key: old.get(key) for key in changed_keys(old, new)}

    return FieldsDecided(
        summary="Took back a decision",
        decisions=differing(before.decisions, after.decisions),
        resolutions=differing(before.resolutions, after.resolutions),
    )


class Undoable(Command[Ledger]):
    def undo(self, before: Record[Ledger], after: Record[Ledger]) -> RestoreDecisions:
        return RestoreDecisions(reverse=reverse_of(before.state, after.state))


class Deciding(Undoable):
    def decide(self, record: Record[Ledger], context: Context) -> Iterator[FieldsDecided]:
        yield self.settle(review_of(record, context.now))

    def settle(self, review: Review) -> FieldsDecided:
        raise NotImplementedError


def _existing(review: Review, field: str) -> Standing:
    if field not in review.standings:
        raise changed_meanwhile()
    return review.standings[field]


class AcceptValue(Deciding):
    """The button carries the value that it showed, so a proposal that is swapped under it is not what is accepted."""

    field: FieldId
    value: Written

    def settle(self, review: Review) -> FieldsDecided:
        standing = _existing(review, self.field)
        again = standing.fact is not None and standing.fact.value == self.value
        if not (again or any(support.claim.value == self.value for support in standing.backing(self.value))):
            raise changed_meanwhile()
        attested = again and standing.fact is not None and standing.fact.grade == "ATTESTED"
        summary = _line("Confirmed" if again else "Accepted", review.label(self.field), self.field, self.value)
        return decided(review, summary, {self.field: acceptance(standing, self.value, review.today, attested=attested)})


def _stated(review: Review, about: Field, written: str, names: Names) -> FieldsDecided:
    field = under_kept_name(field_for(about, written).id, review.state.merged)
    standing, kind = review.standing(field), kind_of(field)
    value = normalised(kind, written, typed.mark())
    if kind == "quantity" and " " not in value:
        # A bare number is in the unit that the field already has, if it has just one.
        values = [*(c.value for c in standing.candidates), *([standing.fact.value] if standing.fact else [])]
        units = {other.partition(" ")[2] for other in values} - {""}
        value = normalised(kind, f"{written} {units.pop()}", typed.mark()) if len(units) == 1 else value
    summary = _line("Stated", field_of(field).label({**names, **review.names}), field, value)
    return decided(review, summary, {field: acceptance(standing, value, review.today, attested=True)}, names)


class StateValue(Deciding):
    """The person's own word for a field, whatever its sources say."""

    field: FieldId
    value: Written
    until: date | None = None

    def settle(self, review: Review) -> FieldsDecided:
        field, names = read_field(self.field)
        return _stated(review, field, f"{self.value} until {self.until}" if self.until else self.value, names)


class FactsForm(Frozen):
    """The form for the business, for one product, or for one certificate, capability or fact of its own."""

    product: Written = ""
    values: dict[str, Written] = {}
    family: str = ""
    item: Written = ""
    value: Written = ""
    until: date | None = None


class AddFacts(Deciding, FactsForm):
    def settle(self, review: Review) -> FieldsDecided:
        entries = [(key, "", value) for key, value in self.values.items()]
        if self.item:
            entries.append((self.family, self.item, f"{self.value} until {self.until}" if self.until else self.value))
        if not entries:
            raise invalid("Fill in at least one fact.")
        events = []
        for key, item, written in entries:
            field, names = named_field(key, product=self.product, item=item)
            try:
                events.append(_stated(review, field, written, names))
            except Refusal as refusal:
                raise Refusal(refusal.code, f"{field.aspect.label}: {refusal.message}") from None
        return together(events, f"Stated {len(events)} facts of {self.product or 'the business'}")


class KeepAsMobile(Deciding):
    """One of the numbers that are claimed as the phone is the business's second, and contests nothing."""

    value: Written

    def settle(self, review: Review) -> FieldsDecided:
        phone, mobile = _existing(review, "phone"), review.standing("mobile")
        claimed = tuple(candidate for candidate in phone.live if candidate.value == self.value)
        if not claimed or mobile.fact or mobile.live:
            raise changed_meanwhile()
        decision = acceptance(mobile._replace(candidates=(*mobile.candidates, *claimed)), self.value, review.today)
        event = decided(review, _line("Accepted", review.label("mobile"), "mobile", self.value), {"mobile": decision})
        proposal = review.state.resolutions.get("phone")
        moot = proposal and proposal.value and agree("phone", proposal.value, self.value)
        return event.but(resolutions=event.resolutions | {"phone": None}) if moot else event


class SetAside(Deciding):
    """Either way, nothing is published for the field."""

    field: FieldId
    outcome: Literal["excluded", "unresolved"]

    def settle(self, review: Review) -> FieldsDecided:
        standing = _existing(review, self.field)
        rejected = standing.decision.rejected if standing.decision else ()
        decision = Decision(outcome=self.outcome, on=review.today, seen=_seen(standing), rejected=rejected)
        verb = "Excluded" if self.outcome == "excluded" else "Left unresolved"
        return decided(review, f"{verb}: {review.label(self.field)}", {self.field: decision})


class RejectValue(Deciding):
    """Rules out one claimed value. Another that was accepted stays accepted."""

    field: FieldId
    value: Written

    def settle(self, review: Review) -> FieldsDecided:
        standing = _existing(review, self.field)
        if all(candidate.value != self.value for candidate in standing.candidates):
            raise changed_meanwhile()
        old = standing.decision or Decision(outcome="open", on=review.today)
        new = old.but(on=review.today, seen=(*old.seen, self.value), rejected=(*old.rejected, self.value))
        if old.fact and covers(kind_of(self.field), old.fact.value, self.value):
            new = new.but(outcome="open", fact=None)
        event = decided(review, _line("Rejected", review.label(self.field), self.field, self.value), {self.field: new})
        proposal = review.state.resolutions.get(self.field)
        return event if proposal and proposal.value == self.value else event.but(resolutions={})


class RejectResolution(Deciding):
    """Says no to the agent's proposal, and leaves the field as it was."""

    field: FieldId

    def settle(self, review: Review) -> FieldsDecided:
        if self.field not in review.state.resolutions:
            raise changed_meanwhile()
        declined = review.state.resolutions[self.field].but(declined=True)
        summary = f"Rejected the proposal for {review.label(self.field)}"
        return FieldsDecided(summary=summary, resolutions={self.field: declined})
