"""A table's columns as the canonical text that `Counts` holds. Each distinct cell is worked on once."""

import re
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal
from math import ceil
from typing import TypeVar

from ...formats.cells import quoted
from ...formats.money import currencies_of
from ...formats.numbers import format_number
from ...ui.table_import import TableImport
from ...ui.table_values import Key
from ..counts import NOT_STOCKED

H = TypeVar("H", bound=Hashable)

LARGEST_COUNT = 10**9
SHARED_POOL = "parent"
"""WooCommerce's word for a variation whose stock is counted on its parent."""

_NOT_A_SIGN = re.compile(r"""[\d\s.,'’"=()+\-−–]+""")
_TEXT_MARKS = re.compile(r"""^'|^="(.*)"$|^(\d+)\.0$""")
_NO = frozenset({"n", "no", "false", "0"})


def each(convert: Callable[[H], str], values: Sequence[H]) -> list[str]:
    return list(map({value: convert(value) for value in set(values)}.__getitem__, values))


def _text(number: Decimal | None) -> str:
    return "" if number is None else format_number(number)


def is_there(reading: TableImport, key: Key | None) -> bool:
    return isinstance(key, int) or key in reading.places


def codes(reading: TableImport, key: Key | None) -> list[str]:
    """SKUs and barcodes stay text, without the marks that spreadsheets put on them."""
    if key is None or not is_there(reading, key):
        return []
    texts = reading.texts(key, longest=200)
    joined = "\n".join(texts)
    if "'" in joined or '="' in joined or (key != "sku" and ".0" in joined):
        return [_TEXT_MARKS.sub(lambda m: m[1] or (m[2] and (m[0] if key == "sku" else m[2])) or "", t) for t in texts]
    return texts


def switched_off(reading: TableImport, place: int) -> list[bool]:
    cells = reading.cells(place)
    return list(map({cell for cell in set(cells) if cell.strip().lower() in _NO}.__contains__, cells))


def counts(reading: TableImport, key: Key) -> list[str]:
    """Blank, not stocked, negative and zero stay four different things."""
    words = (NOT_STOCKED, SHARED_POOL)
    found = each(_text, reading.numbers(key, least=-LARGEST_COUNT, most=LARGEST_COUNT, blank=words))
    if "" not in found:
        return found
    cells, noted = reading.cells(key), set()
    for at in [at for at, count in enumerate(found) if not count and cells[at]]:
        word = cells[at].strip().lower()
        if word == NOT_STOCKED:
            found[at] = NOT_STOCKED
        elif word and word not in noted and not reading.blocked:
            noted.add(word)
            meaning = "is counted on its parent product" if word == SHARED_POOL else "is not a number"
            message = f"{reading.heading(key)}: {quoted(cells[at])} {meaning}, so every such line stays uncounted."
            reading.problem(at, message, blocks=False)
    return found


def levels(reading: TableImport, key: Key | None) -> list[str]:
    if key is None or not is_there(reading, key):
        return []
    numbers = reading.numbers(key, least=0, most=LARGEST_COUNT)
    return each(lambda number: "" if number is None else str(ceil(number)), numbers)


def _currency(text: str) -> str:
    """The code that a sign means, or the sign itself if several currencies share it."""
    allowed = currencies_of(text)
    return min(allowed) if len(allowed) == 1 else text.strip() if allowed else ""


def prices(reading: TableImport, key: Key | None) -> list[str]:
    """Each with the currency that its cell, its row or its heading gives, if any does."""
    if key is None or not is_there(reading, key):
        return []
    amounts, cells = each(_text, reading.amounts(key, blank=["variable"])), reading.cells(key)
    if any(amount.startswith("-") for amount in set(amounts)):
        at = next(at for at, amount in enumerate(amounts) if amount.startswith("-"))
        reading.problem(at, f"{reading.heading(key)}: {quoted(cells[at])} is less than nothing.")
    heading, by_row = _currency(reading.heading_unit(key)), is_there(reading, "currency")
    if not (heading or by_row or _NOT_A_SIGN.sub("", "".join(set(cells)))):
        return amounts
    rows = reading.texts("currency")
    for code in set(rows):
        if code and not currencies_of(code):
            reading.problem(rows.index(code), f"{quoted(code)} is not a currency. Use a code such as EUR.")

    def with_currency(parts: tuple[str, str, str]) -> str:
        amount, cell, row = parts
        given = [found for found in (*map(_currency, _NOT_A_SIGN.split(cell)), _currency(row), heading) if found]
        # "$5" in a row that says CAD is in CAD.
        exact = next((code for code in given if currencies_of(code) == {code} <= currencies_of(given[0])), "")
        return amount and f"{amount} {exact or ''.join(given[:1])}".strip()

    return each(with_currency, list(zip(amounts, cells, rows, strict=True)))
