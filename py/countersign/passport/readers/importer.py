"""The ledger's preview: what a file is, when it was written, and what it claims."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

import htpy as h

from ...formats import envelopes
from ...formats.cells import BadCell
from ...formats.dates import parse_date
from ...formats.text import UnknownEncoding, decode, read_text
from ...kernel.digests import digest_text
from ...kernel.errors import Refusal
from ...ui import encoding_choice, parts, sharing
from ...ui.importing import ImportRequest, Preview, Problem, Question
from ...ui.table_import import TableImport
from ..buyer.receiving import OpenPassport
from ..facts.ages import today_at
from ..facts.claims import Claims
from ..facts.fields import field_of, kind_of
from ..facts.values import shown
from ..facts.words import shortened
from ..ledger.inbox import ledger_is_here
from ..ledger.model import KINDS, Assessment, Ledger, SourceKind
from ..ledger.review import review_of
from ..ledger.sources import AddSource, filed_before
from ..ledger.tasks import TakeInquiry
from ..publishing.display import terms_view
from ..publishing.inquiry import Inquiry
from ..publishing.passport import LEDGER_PAGE, Passport
from . import cards, pdfs, prose
from .documents import is_web_archive, kind_of_upload, known_names, load, read_note, read_web_page
from .listings import is_listing, read_listing
from .price_lists import COLUMNS, read_price_list
from .reading import Reading

CLAIMS_SHOWN = 15

_GROUP = "Source"
_AUTHORS = [("record", "A record of the business"), ("statement", "My own statement, as its representative")]


@dataclass
class _Document:
    reading: Reading
    questions: list[Question] = field(default_factory=list)
    assessment: Assessment | None = None
    url: str = ""
    table: TableImport | None = None
    statement: bool = False


def _ask(
    request: ImportRequest[Ledger], key: str, label: str, options: Sequence[tuple[str, str]], reading: str
) -> Question:
    answer = request.answers.get(key, "")
    return Question(key, label, answer if answer in dict(options) else reading, options, group=_GROUP)


async def _card(request: ImportRequest[Ledger]) -> _Document:
    await load(request.door.host, cards.LIBRARIES)
    found = cards.split_cards(await read_text(request.upload, request.door.host))
    if len(found) == 1:
        return _Document(cards.read_card(found[0], known_names(request.door)))
    which = _ask(request, "card", "Which card is the business's", [(str(n), c.title) for n, c in enumerate(found)], "")
    reading = cards.read_card(found[int(which.answer)], known_names(request.door)) if which.answer else Reading()
    return _Document(reading, [which])


async def _mail(request: ImportRequest[Ledger]) -> _Document:
    from . import mail

    door = request.door
    await load(door.host, mail.LIBRARIES)
    message = mail.parse_mail(request.upload.data)
    own = [candidate.value for candidate in review_of(door.record, door.host.now()).standing("email").live]
    likely = "other" if mail.is_sent_to(message, own) else "record"
    author = _ask(request, "author", "What it is", [*_AUTHORS, ("other", "Mail from someone else")], likely)
    reading = mail.read_mail(message, known_names(door), from_business=author.answer != "other")
    return _Document(reading, [author], statement=author.answer == "statement")


async def _read(request: ImportRequest[Ledger], kind: SourceKind) -> _Document:
    door, upload = request.door, request.upload
    if kind == "table":
        table = await TableImport.open(request, COLUMNS, positional=["product"])
        if is_listing(table):
            return _Document(read_listing(table), table=table)
        await load(door.host, prose.LIBRARIES)
        return _Document(read_price_list(table, known_names(door)), table=table)
    if kind == "page":
        reading, assessment, url = await read_web_page(door, upload)
        return _Document(reading, assessment=assessment, url=url[:2000])
    if kind in ("card", "email"):
        return await (_card(request) if kind == "card" else _mail(request))
    if kind == "pdf":
        await load(door.host, pdfs.LIBRARIES)
        if "pdf" not in request.scratch:
            request.scratch["pdf"] = await pdfs.pdf_text(upload.data, request.progress)
        text, notes = request.scratch["pdf"]
        reading = await read_note(door, text)
        reading.notes += notes
        return _Document(reading)
    author = _ask(request, "author", "What it is", _AUTHORS, "record")
    reading = await read_note(door, (await read_text(upload, door.host)).replace("\r\n", "\n").replace("\r", "\n"))
    return _Document(reading, [author], statement=author.answer == "statement")


def _claims_table(claims: Claims, text: str) -> h.Node:
    rows = [
        h.tr[
            h.td[field_of(claim.field).label(claims.names)],
            h.td[h.strong[shortened(shown(kind_of(claim.field), claim.value), 120)]],
            h.td(".muted.quoted")[shortened(text[claim.start : claim.end], 140)],
        ]
        for claim in claims.claims[:CLAIMS_SHOWN]
    ]
    more = len(claims.claims) - len(rows)
    return rows and [
        parts.table(["Field", "Value", "Where it says so"], rows, label="Claims found"),
        more > 0 and h.p(".muted")[f"And {more:,} more."],
    ]


def _date(request: ImportRequest[Ledger], reading: Reading) -> tuple[date | None, list[Problem]]:
    dated = reading.dated
    if "date" in request.answers:
        dated = None
        with suppress(BadCell):
            dated = parse_date(request.answers["date"])
    if dated and (dated - today_at(request.door.host.now())).days > 1:
        return dated, [Problem(f"Its date, {dated}, is in the future. Correct it or clear it.")]
    return dated, []


async def _envelope(request: ImportRequest[Ledger]) -> Preview:
    door = request.door
    opened: envelopes.Envelope[envelopes.Body] = await envelopes.unseal(door.host, request.upload, Inquiry, Passport)
    if isinstance(opened.body, Passport):
        summary = f"The Passport of {opened.sender.name}. It opens on its own page."
        return Preview(summary, OpenPassport(token=opened.token))
    envelope = envelopes.reread(opened.token, Inquiry)
    terms = envelope.body.terms
    if not await ledger_is_here(door.host, envelope):
        return Preview(
            "An inquiry for another ledger.", body=sharing.elsewhere(envelope.token, page=LEDGER_PAGE, noun="ledger")
        )
    confirm = TakeInquiry(token=envelope.token)
    return Preview(f"Inquiry {envelope.body.reference}.", confirm, body=terms_view(terms))


async def preview(request: ImportRequest[Ledger]) -> Preview:
    upload, state = request.upload, request.door.state
    if envelopes.is_envelope(upload):
        return await _envelope(request)
    if "kind" not in request.scratch:
        request.scratch["kind"] = await kind_of_upload(upload, request.door.host)
    kind: SourceKind = request.scratch["kind"]
    questions = []
    if kind in ("table", "note") and (upload.typed is not None or upload.name.lower().endswith(".txt")):
        questions.append(_ask(request, "kind", "Read as", [("note", "Running text"), ("table", "A price list")], kind))
        kind = "table" if questions[0].answer == "table" else "note"
    doubts: list[Problem] = []
    if kind in ("page", "card", "note") and not is_web_archive(upload):
        try:
            decoded = await decode(upload, request.door.host, encoding_choice.chosen(request.answers))
        except UnknownEncoding:
            return Preview(f"{KINDS[kind]}.", None, [encoding_choice.question("", _GROUP)], [encoding_choice.UNCLEAR])
        asked, doubts = encoding_choice.doubts(request.answers, decoded.encoding, [decoded.text], _GROUP)
        questions += asked
        request = replace(request, upload=replace(upload, typed=decoded.text))
    document = await _read(request, kind)
    reading = document.reading
    text, claims = reading.text, reading.claims()
    title = shortened(request.answers.get("title", "").strip() or reading.title.strip() or upload.name, 200)
    dated, problems = _date(request, reading)
    questions += [
        *document.questions,
        Question("title", "Title", title, group=_GROUP),
        Question("date", "Written on, if known", str(dated or ""), input_type="date", group=_GROUP),
    ]
    problems += [
        Problem(f"Choose: {question.label.lower()}.") for question in document.questions if not question.answer
    ]
    if not (text.strip() or problems or document.table):
        raise Refusal("UNREADABLE_FILE", "There is no text in it.")
    problems += doubts + [Problem(note, blocks=False) for note in dict.fromkeys(reading.notes)]
    if earlier := filed_before(state, digest_text(text), by_agent=False):
        problems.append(
            Problem(f"It is already here as “{earlier.title}”, which is read again. Decisions stay.", blocks=False)
        )
    if text and not claims.claims:
        problems.append(
            Problem("Nothing in it is clear enough to claim. It is kept for you or your agent to read.", blocks=False)
        )
    confirm = AddSource(
        title=title,
        kind=kind,
        text=text,
        claims=claims,
        dated=dated,
        url=document.url,
        statement=document.statement,
        assessment=document.assessment,
    )
    products = sum(subject.startswith("product.") for subject in claims.names)
    summary = f"{KINDS[kind]} with {parts.count(len(claims.claims), 'claim')}"
    summary += f" and {parts.count(products, 'product')}." if products else "."
    body = _claims_table(claims, text)
    if document.table:
        return document.table.preview(summary, confirm, body=body, questions=questions, problems=problems)
    return Preview(summary, confirm, questions, problems, body)
