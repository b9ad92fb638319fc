"""What running text says of products and terms of trade. A sentence that is hedged or about two products is skipped."""

import re
from collections.abc import Iterator

from ..facts.amounts import DURATION
from ..facts.fields import Names
from ..facts.mentions import (
    ASKS,
    CLAUSE_BREAK,
    DATE,
    DENIES,
    EXCEPTS,
    MONEY,
    PRIVATE_LABEL,
    QUANTITY,
    SHIPS,
    pattern,
    state_in,
)
from ..facts.places import leading_places
from ..facts.words import folded, squeezed, words
from .reading import Reading, Span

LONGEST_PRODUCT_NAME = 12
"""In words."""

_SENTENCE = re.compile(r"(?:[^.!?]|[.!?](?! +[A-Z]))+[.!?]?")
_HEDGED = pattern(
    r"\?|\b(?:if|unless|used to|was|were|had|will|would|could|might|may(?! \d)|should|hope|hoping|plan|planning|plans|"
    r"soon|previously|formerly|last year|next year|applying|applied|pending|towards?|seeking|considering|they|their|"
    r"competitors?|our suppliers?|looking for|need|want)\b"
)
_LABELS = {
    "minimum_order": "moq, minimum order, min order, minimum order quantity",
    "price": "price, unit price, wholesale price",
    "lead_time": "lead time",
    "packaging": "packaging, pack size, packing",
    "private_label": "private label, white label",
    "status": "status, availability",
    "sku": "sku, product code",
}
_KEYS = {label: key for key, labels in _LABELS.items() for label in labels.split(", ")}
_MINIMUM = pattern(
    r"\b(?:moq|min(?:imum|\.)? order(?: quantity| size)?)(?: (?:for|of|on) (?P<of>[^\d:]{2,60}?))?"
    r"(?::| is| of| =)?(?: now| only| just)? (?=\d)"
)
_LEAD_TIME = pattern(
    r"\blead[ -]times?(?: (?:for|of|on) (?P<of>[^\d:]{2,60}?))?(?::| is| are| of)?(?: now| about)? (?=\w)"
)
_COSTS = pattern(r"\b(?:costs?|price(?: is|:)?|priced at|is|are)(?: now)? (?=\S)")
_SHIPS_TO = pattern(
    rf"(?:{SHIPS}|\bavailable\b)(?P<what>[^.:]{{0,60}}?)(?: (?:to|across|throughout)\b:? | (?=worldwide))"
)
_AFTER_PLACES = (
    "by",
    "on",
    "upon",
    "within",
    "in",
    "with",
    "via",
    "from",
    "at",
    "is",
    "are",
    "subject",
    "case",
    "only",
)
_NOT_UNITS = ("and", "or", "for", "with", "per", "from", "in", "at", "but", "to", "of", "on", "x", "usd", "eur", "gbp")
_SCHEMES = pattern(
    r"\b(?:organic|fair ?trade|rainforest alliance|halal|kosher|haccp|b[ -]corp|fsc|pefc|gots|oeko-tex|"
    r"global ?g\.?a\.?p|brcgs|gmp|msc|(?:iso|fssc) ?\d{4,5})\b"
)
_CERTIFIED = pattern(r"\b(?:certified|certifications?|certificates?|accredited)\b")
_EXPIRES = pattern(rf"\b(?:until|through|expires?|expiry|expired|valid to)(?: date)?(?: on)?:? ({DATE})")
_NOT_A_PRODUCT = pattern(
    r"\b(?:deliver\w*|shipping|postage|total|subtotal|save|only|from|over|under|spend|orders?|free|off|was|now|rrp|tax|"
    r"vat|fee|deposit|balance|discount|minimum|min|prices?|costs?|is|are|we|our|you|your|just|at|for|to|due|paid|"
    r"amount|basket|cart|add|extra|sale|per)\b"
)
_NOT_A_HEADING = pattern(
    r"\b(?:terms|wholesale|trade|order\w*|conditions|about|contact|faq|our|we|info\w*|details|"
    r"prices?|pricing|products|list|hi|hello|dear|ltd|llc|inc|general|shipping|delivery|notes?|updates?)\b"
)
_GENERAL = pattern(r"^(?:our|we|all|the (?:minimum|lead)|moq|min|lead|private|white|ship|deliver|export|free)")


class TermsReader:
    def __init__(self, reading: Reading, known: Names) -> None:
        self._reading = reading
        named = {**known, **reading.names}
        self._products = {folded(name): name for subject, name in named.items() if subject.startswith("product.")}
        self._business = {folded(claim.value) for claim in reading.found.get("name", ())}
        self._heading = ""
        """The short line above, which names a product if labelled terms follow it."""
        self._on_a_product = False
        """Whether this paragraph has named a product, after which "the minimum order" is not the business's."""

    def read(self, line: str, start: int) -> None:
        if not line:
            self._heading, self._on_a_product = "", False
        elif not (self._labelled(line, start) or self._price_line(line, start)):
            for match in _SENTENCE.finditer(line):
                lead = len(match[0]) - len(match[0].lstrip())
                self._sentence(squeezed(match[0]), (start + match.start() + lead, start + match.end()))
            if _is_name(line) and not _NOT_A_HEADING.search(line) and folded(line) not in self._business:
                self._heading, self._on_a_product = line.rstrip(":"), True
            elif not _SHIPS_TO.match(line):
                self._heading = ""

    def _named_in(self, text: str) -> list[str]:
        tokens, found, at = words(text), [], 0
        while self._products and at < len(tokens):
            sizes = range(min(LONGEST_PRODUCT_NAME, len(tokens) - at), 0, -1)
            size = next((size for size in sizes if " ".join(tokens[at : at + size]) in self._products), 0)
            if size:
                found.append(self._products[" ".join(tokens[at : at + size])])
            at += size or 1
        return list(dict.fromkeys(found))

    def _claim(self, span: Span, key: str, written: str, product: str, item: str = "") -> bool:
        claimed = self._reading.claim(span, key, written, product=product, item=item)
        if claimed and product:
            self._products.setdefault(folded(product), product)
        return claimed

    def _labelled(self, line: str, start: int) -> bool:
        label, colon, value = line.partition(":")
        key = _KEYS.get(folded(label)) if colon and len(label) < 30 else None
        if key and (self._heading or not self._on_a_product):
            self._claim((start, start + len(line)), key, value.strip().rstrip("."), self._heading)
        return key is not None

    def _price_line(self, line: str, start: int) -> bool:
        """A line of a menu or a printed price list: a name, then a price, and no more."""
        money = MONEY.search(line) if len(line) < 120 else None
        name = line[: money.start()].rstrip(" .…|:–—-") if money and money.end() == len(line) else ""
        if money and name and _is_name(name) and not _NOT_A_PRODUCT.search(name):
            self._heading, self._on_a_product = squeezed(name), True
            return self._claim((start, start + len(line)), "price", money[0], name)
        return False

    def _sentence(self, sentence: str, span: Span) -> None:
        products = self._named_in(sentence)
        if self._heading and not products and _SHIPS_TO.match(sentence):
            products = [self._heading]
        general = not products and not self._on_a_product and bool(_GENERAL.match(sentence))
        self._on_a_product = self._on_a_product or bool(products)
        if _HEDGED.search(sentence):
            return
        if not products:
            for scheme, value in _certifications(sentence):
                self._claim(span, "certification", value, "", scheme)
            if re.match(r"we\b", sentence, re.IGNORECASE) and (state := state_in("operating", sentence)):
                self._claim(span, "operating_status", state, "")
        if len(products) > 1:
            return
        product = products[0] if products else ""
        for key, value, about, item in _terms(sentence, product):
            if about and not product and _is_name(about) and not _NOT_A_HEADING.search(about):
                self._on_a_product = self._claim(span, key, value, about, item)
            elif (product and folded(about) in ("", folded(product))) or (general and not about):
                self._claim(span, key, value, product, item)


def _is_name(text: str) -> bool:
    plain = text.rstrip(":")
    return (
        plain[:1].isupper() and len(plain) <= 70 and len(plain.split()) <= 8 and not re.search(r"[:|@!?]|[.,]$", plain)
    )


def _about(text: str | None) -> str:
    return re.sub(r"^(?:our|the|all|it|orders|products)\b ?", "", (text or "").strip(), flags=re.IGNORECASE)


def _terms(sentence: str, product: str) -> Iterator[tuple[str, str, str, str]]:
    """Each term's key, its value, what the sentence says that it is about, and its destination."""
    if not DENIES.search(sentence):
        yield from _figures(sentence, product)
    for clause in CLAUSE_BREAK.split(sentence):
        if label := PRIVATE_LABEL.search(clause):
            about = re.search(
                r"\b(?:for|on|of) (?!request|[ie]nquiry)(.+?)(?: is\b| are\b|\W*$)", clause[label.end() :]
            )
            offered = re.search(r"\b(?:offer\w*|available|provide|do|yes)\b", clause, re.IGNORECASE)
            if offered and not EXCEPTS.search(sentence) and not re.search(r"\bno (?:extra|min)", clause):
                value = "no" if DENIES.search(clause) else "by inquiry" if ASKS.search(clause) else "yes"
                yield "private_label", value, _about(about and about[1]), ""
    yield from _destinations(sentence)
    rest = folded(sentence).removeprefix("our ").removeprefix("the ").removeprefix(folded(product))
    short = re.fullmatch(r" (?:is |are |has been |have been )?(?:now |currently |still )?(\w+(?: \w+){0,2})", rest)
    if product and short and re.match("av|in |out|sold|disc|no |made|seas", short[1]):
        state = state_in("availability", short[1])
        if state and (state != "AVAILABLE" or short[1] in ("available", "in stock")):
            yield "status", state, "", ""


def _figures(sentence: str, product: str) -> Iterator[tuple[str, str, str, str]]:
    minimum = _MINIMUM.search(sentence)
    if minimum and (amount := QUANTITY.match(sentence, minimum.end())) and not MONEY.match(sentence, minimum.end()):
        unit, after = amount["unit"] or "", sentence[amount.end() :]
        # "500 for private label" and "500-1,000" are not the minimum.
        if unit.lower() not in _NOT_UNITS and re.match(r"\.?$|[,;] (?!or\b)| (?:and|with) ", after):
            qualified = PRIVATE_LABEL.search(sentence[: minimum.start()])
            if not qualified:
                yield "minimum_order", amount[0], _about(minimum["of"]), ""
    if (lead := _LEAD_TIME.search(sentence)) and (duration := DURATION.match(sentence, lead.end())):
        yield "lead_time", duration[0], _about(lead["of"]), ""
    prices = list(MONEY.finditer(sentence))
    plain = product and len(prices) == 1 and not re.search(rf"{SHIPS}|minimum|sample|discount", sentence, re.IGNORECASE)
    if plain and any(verb.end() == prices[0].start() for verb in _COSTS.finditer(sentence)):
        yield "price", prices[0][0], "", ""


def _destinations(sentence: str) -> Iterator[tuple[str, str, str, str]]:
    about, first = "", None
    for clause in CLAUSE_BREAK.split(sentence):
        verb = _SHIPS_TO.search(clause)
        follows = re.match(r" ?(?:not |except |excluding )?(?:to |for )?", clause) if first else None
        if not (lead := verb or follows):
            continue
        places, rest = leading_places(clause[lead.end() :])
        denied = bool(DENIES.search(lead.string[: lead.end()]) or EXCEPTS.search(clause))
        if (rest and rest[0] not in _AFTER_PLACES) or DENIES.search(" ".join(rest)) or (first == "no" and not verb):
            continue
        if verb:
            about = _about(re.sub(r"\b(?:from .*|(?:is |are )?available|directly|regularly|by \w+)", "", verb["what"]))
        value = "no" if denied else "by inquiry" if ASKS.search(clause) else "yes"
        first = first or value
        # In running text, Georgia is as often the state.
        yield from (("destination", value, about, place) for place in places if place != "GE")


def _certifications(sentence: str) -> Iterator[tuple[str, str]]:
    if not _CERTIFIED.search(sentence) or re.search(r"\b(?:suppliers?|farms|partners?|ingredients|some)\b", sentence):
        return
    for clause in CLAUSE_BREAK.split(sentence):
        expiry = _EXPIRES.search(clause)
        lapsed = re.search(r"\b(?:lapsed|expired|withdrawn|suspended|revoked|ended)\b", clause, re.IGNORECASE)
        value = "not held" if DENIES.search(clause) or (lapsed and not expiry) else "held"
        schemes = _SCHEMES.findall(clause)
        for scheme in schemes if _CERTIFIED.search(clause) else ():
            name = re.sub(r"(?<=[A-Za-z])(?=\d)", " ", scheme if scheme[0].isupper() else scheme.title())
            yield name, f"{value} until {expiry[1]}" if expiry and len(schemes) == 1 else value
