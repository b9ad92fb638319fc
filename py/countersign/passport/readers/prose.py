"""Plain English text, line by line. It claims only what is labelled or unmistakable, and leaves the rest to people."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from ...formats.cells import BadCell
from ...formats.dates import parse_date
from ..facts.contacts import EMAIL, PHONE
from ..facts.fields import Names
from ..facts.hours import is_hours_line, read_hours
from ..facts.mentions import DATE, pattern
from ..facts.words import folded
from .reading import Reading, Span
from .terms import TermsReader

LIBRARIES = ("phonenumbers",)
LONGEST_LINE = 2000

_LABELS = {
    "name": "business name, company name, trading name, trading as",
    "legal_name": "legal name, registered name",
    "tax_id": "vat, vat no, vat number, vat id, vat reg no, vat registration number, tax id, tin, abn, ein",
    "contact_name": "contact person",
    "website": "website, web, web site",
    "address": "address, our address, postal address, visit us, find us",
    "country": "country",
    "hours": "hours, opening hours, opening times, business hours, office hours",
}
_KEYS = {label: key for key, labels in _LABELS.items() for label in labels.split(", ")}
_PHONE_LABEL = pattern(
    r"(?:\b(?P<fax>(?:tele)?fax|f(?=:))|\b(?P<whatsapp>whats ?app)|\b(?:tel(?:ephone|efon)?|phone|mobile|mob|cell|call|"
    r"ring|[tpm](?=:))|☎|📞)\b(?:\W+(?:us|on|at|is|now|no|number|today|our|the|office|sales|line)\b){0,4}\W{0,4}$"
)
_NOT_OURS = pattern(
    r"\b(?:(?:web ?site|site|design(?:ed)?|built|powered|hosted|photos?|photography) by|webmaster|no-?reply|"
    r"old|former(?:ly)?|previous(?:ly)?|no longer|do not|don['’]t|used to|disconnected|their|his|her)\b"
)
_STREET = re.compile(
    r"\b\d{1,5}[A-Za-z]?,? (?:[A-Z][\w.'’-]* ){1,4}(?:St|Street|Rd|Road|Ave|Avenue|Blvd|Boulevard|Lane|Ln|Dr|Drive|Way|"
    r"Place|Square|Row|Quay|Close|Court|Hwy|Highway)\b[\w .,#'’-]{2,70}?"
    r"\b(?:[A-Z]{2},? \d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b"
)
_COPYRIGHT = pattern(
    r"(?:©|\(c\)|copyright)(?: ©)? ?(?:\d{4} ?[-–] ?)?(?P<year>(?:19|20)\d\d)[ ,.]*(?:by )?(?P<name>[^|·•]*?)"
    r"(?:\.? ?[|·•]|\. |,? [-–—] |[.,]? ?all rights|\.?$)"
)
_UPDATED = pattern(rf"(?:\b(?:last (?:updated|modified|revised)|updated)|^date|^issued)(?: on)?:? ({DATE})")


class Line(NamedTuple):
    text: str
    start: int

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.text)


def _lines(text: str, offset: int) -> list[Line]:
    """Blank lines are kept, since they end paragraphs. Spaces are made plain without moving anything."""
    plain = re.sub(r"[^\S\n]", " ", text)
    return [
        Line(match[1].rstrip()[:LONGEST_LINE], offset + match.start(1))
        for match in re.finditer(r"^ *(?:[-*•#]+ +)?(.*)$", plain, re.MULTILINE)
    ]


def is_someone_elses(text: str) -> bool:
    return bool(_NOT_OURS.search(text))


def _phones(reading: Reading, line: Line) -> None:
    import phonenumbers

    valid = list(phonenumbers.PhoneNumberMatcher(line.text, None)) if "+" in line.text else []
    spans = [(match.start, match.end) for match in valid]
    loose = [
        match.span()
        for match in PHONE.finditer(line.text)
        if all(e <= match.start() or s >= match.end() for s, e in spans)
    ]
    for start, end in sorted(spans + loose):
        label = _PHONE_LABEL.search(line.text[max(start - 60, 0) : start])
        written = re.split(r" [/–-] (?=[\d( ]{9})| \((?=\d+\D*$)(?!.*\))", line.text[start:end])[0]
        if (start, end) in spans or (label and not re.fullmatch(rf"{DATE}|[\d.]{{1,5}} ?[-–] ?[\d.]{{1,5}}", written)):
            first = start - len(label[0]) if label else start
            quote = line.span if len(line.text) < 120 else (line.start + first, line.start + end)
            reading.claim(quote, (label and label.lastgroup) or "phone", written)


def _contacts(reading: Reading, line: Line) -> None:
    for part in re.finditer(r"[^\s.!?|](?:[^.!?|]|[.!?](?! [A-Z]))*", line.text):
        if not _NOT_OURS.search(part[0]):
            _phones(reading, Line(part[0], line.start + part.start()))
            for address in EMAIL.finditer(part[0]):
                reading.claim((line.start + part.start(), line.start + part.end()), "email", address[0])


def _block(lines: list[Line], at: int, most: int) -> Iterator[Line]:
    for line in lines[at : at + most]:
        if not line.text or ":" in line.text or "@" in line.text or len(line.text) > 60:
            return
        yield line


def _address(reading: Reading, lines: list[Line], at: int) -> None:
    """One without a label counts only if it runs from a street number to a postcode."""
    block = [lines[at], *_block(lines, at + 1, 3)]
    joined = ", ".join(line.text.rstrip(",") for line in block)
    match = _STREET.search(joined)
    if match and match.start() < len(block[0].text) and not _NOT_OURS.search(joined[: match.start()]):
        last = next(line for line in reversed(block) if line is block[0] or line.text[:5] in match[0])
        reading.claim((lines[at].start, last.span[1]), "address", match[0])


def _hours(reading: Reading, lines: list[Line], at: int) -> int:
    """Reads a run of lines as one week, and returns how many it took."""
    run = []
    for line in lines[at : at + 21]:
        if not is_hours_line(line.text):
            break
        run.append(line)
    if run and (hours := read_hours("\n".join(line.text for line in run))):
        reading.claim((run[0].start, run[-1].span[1]), "hours", hours)
    return len(run)


def _labelled(reading: Reading, lines: list[Line], at: int) -> None:
    line = lines[at]
    label, _, value = line.text.partition(":")
    key, value = _KEYS.get(folded(label)) if len(label) < 30 else None, value.split(" | ")[0].strip()
    if key == "address":
        block = list(_block(lines, at + 1, 4)) if not value or value.endswith(",") else []
        value = ", ".join(filter(None, (part.rstrip(",") for part in (value, *(line.text for line in block)))))
        if re.search(r"\d", value) and "," in value and (":" in line.text or _STREET.search(value)):
            reading.claim((line.start, (block or [line])[-1].span[1]), key, value.rstrip("."))
    elif (
        key
        and value
        and (key not in ("tax_id", "hours") or len(re.findall(r"\d", value)) > (5 if key == "tax_id" else 1))
    ):
        reading.claim(line.span, key, value)


def copyright_year(text: str) -> int | None:
    return max(
        (int(match["year"]) for line in _lines(text, 0) if (match := _COPYRIGHT.search(line.text))), default=None
    )


def _stated_date(lines: Iterable[Line]) -> date | None:
    dates = set()
    for match in filter(None, (_UPDATED.search(line.text) for line in lines)):
        with suppress(BadCell):
            dates.add(parse_date(match[1]))
    return dates.pop() if len(dates) == 1 else None


def read_prose(reading: Reading, text: str, known: Names, *, contacts: bool = True) -> None:
    """Adds the text to the reading. `known` has the ledger's names, by which a sentence is tied to a product."""
    lines = _lines(text, reading.write(text)[0])
    terms = TermsReader(reading, known)
    hours_end = 0
    for at, line in enumerate(lines):
        terms.read(line.text, line.start)
        if not (line.text and contacts):
            continue
        if at >= hours_end:
            hours_end = at + _hours(reading, lines, at)
        if at >= hours_end:
            _labelled(reading, lines, at)
            _contacts(reading, line)
            _address(reading, lines, at)
        owner = _COPYRIGHT.search(line.text)
        if owner and owner["name"][:1].isupper() and len(owner["name"]) < 60 and not _NOT_OURS.search(owner["name"]):
            reading.claim(line.span, "name", owner["name"])
    reading.dated = reading.dated or _stated_date(lines)
