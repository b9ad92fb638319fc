"""A Passport's facts as people read them, on the buyer's page and on the static one."""

from datetime import date
from urllib.parse import quote

import htpy as h

from ...ui.controls import outside_link
from ...ui.parts import badge, day, facts
from ..facts.ages import is_stale
from ..facts.contacts import dialled
from ..facts.fields import Field, Kind, Names, field_of, in_order
from ..facts.values import is_expired, shown
from .inquiry import Terms
from .offerings import VARIES, Offering
from .passport import GRADES, Fact, Passport

_TONES = {
    "good": ("SUPPORTED", "AVAILABLE", "OPERATING", "YES"),
    "warn": ("AVAILABLE_BY_INQUIRY", "BY_INQUIRY", "SEASONAL", "OUT_OF_STOCK", "TEMPORARILY_CLOSED"),
    "bad": ("UNSUPPORTED", "DISCONTINUED", "CLOSED"),
}
_BADGED: tuple[Kind, ...] = ("destination", "availability", "operating", "offered")


def mail_address(email: str) -> str:
    return f"mailto:{quote(email, safe='@')}"


def value_of(kind: Kind, value: str) -> h.Node:
    text = shown(kind, value)
    if kind in _BADGED:
        return h.span(class_=f"badge {next((tone for tone, held in _TONES.items() if value in held), 'plain')}")[text]
    if kind == "phone":
        return outside_link(text, f"tel:{quote(dialled(value), safe='+')}")
    return outside_link(text, mail_address(value) if kind == "email" else value) if kind in ("email", "url") else text


def shipping_to(offering: Offering, place: str) -> str:
    status = offering.destination(place)
    return "Varies by country" if status == VARIES else shown("destination", status)


def evidence_of(fact: Fact) -> str:
    records = GRADES[fact.grade]
    if fact.grade != "ATTESTED":
        records += f" ({day(fact.evidence_date) if fact.evidence_date else 'undated'})"
    return f"{records} · " + f"confirmed {day(fact.confirmed_on)}".replace(" ", "\N{NO-BREAK SPACE}")


def _fact(field: Field, fact: Fact, names: Names, today: date) -> h.Element:
    kind = field.aspect.kind
    expired = is_expired(kind, fact.value, today)
    return h.div(class_=len(fact.value) > 60 and "long")[
        h.dt[field.short_label(names)],
        h.dd[
            expired and [badge("Expired", "bad"), " "],
            (h.s if expired else h.span)[value_of(kind, fact.value)],
            is_stale(fact.confirmed_on, today) and [" ", badge("Over a year old", "warn")],
            h.p[h.small[evidence_of(fact)]],
        ],
    ]


def business_facts(passport: Passport, today: date) -> h.Element:
    fields = sorted((f for f in passport.facts if not f.startswith("product.")), key=in_order)
    return h.dl(".published")[[_fact(field_of(f), passport.facts[f], passport.names, today) for f in fields]]


def offering_facts(passport: Passport, offering: Offering, today: date) -> h.Element:
    fields = [(Field(offering.id, key), fact) for key, fact in offering.facts.items()]
    fields += [(Field(offering.id, "destination", place), fact) for place, fact in offering.own_places.items()]
    fields.sort(key=lambda pair: in_order(pair[0].id))
    return h.dl(".published")[[_fact(field, fact, passport.names, today) for field, fact in fields]]


def terms_view(terms: Terms) -> h.Node:
    return [
        facts(terms.lines()),
        terms.questions and h.div(".questions-asked")[facts([("Questions", terms.questions)])],
    ]
