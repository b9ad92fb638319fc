"""Barcodes as tills and spreadsheets leave them. Two items match only on a sound GTIN."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, repeat

_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+?\d+", re.IGNORECASE)
_DECORATION = re.compile(r"""^[='"]+|"$|[.,]0+$|[\s-]""")
_DIGIT_VALUES = bytes.maketrans(b"0123456789", bytes(range(10)))
_LAST_DIGIT = bytes(value % 10 for value in range(256))
_PLACEHOLDERS = frozenset((digit * length).zfill(14) for digit in "0123456789" for length in (8, 12, 13, 14))
_IN_STORE = ("002", "004", "02")
"""GS1 leaves these prefixes to each shop's own use, so two shops' codes agree only by chance."""


@dataclass(frozen=True, slots=True)
class Barcode:
    gtin: str | None
    """Fourteen digits, or None if it must match nothing."""
    remark: str = ""


def _remainders(gtins: Sequence[str]) -> bytes:
    """Zero for each 14-digit code whose check digit is right.

    A whole file is summed at once, a byte a code: no weighted sum passes 252, so none carries into the next.
    """
    digits = "".join(gtins).encode().translate(_DIGIT_VALUES)
    total = sum(int.from_bytes(digits[place::14]) * (1 if place % 2 else 3) for place in range(14))
    return total.to_bytes(len(gtins)).translate(_LAST_DIGIT)


def _checks(digits: str) -> bool:
    return not _remainders([digits.zfill(14)])[0]


def _expanded(upc_e: str) -> str:
    system, body, check = upc_e[0], upc_e[1:7], upc_e[7]
    match body[5]:
        case "0" | "1" | "2":
            middle = f"{body[:2]}{body[5]}0000{body[2:5]}"
        case "3":
            middle = f"{body[:3]}00000{body[3:5]}"
        case "4":
            middle = f"{body[:4]}00000{body[4]}"
        case _:
            middle = f"{body[:5]}0000{body[5]}"
    return system + middle + check


@lru_cache(maxsize=4096)
def read(text: str) -> Barcode:
    if not text:
        return Barcode(None)
    if _SCIENTIFIC.fullmatch(text.lstrip("'")):
        return Barcode(None, "a spreadsheet has rounded it, so its digits are lost")
    digits = _DECORATION.sub("", text)
    if not (digits.isascii() and digits.isdigit()) or len(digits) not in (8, 10, 11, 12, 13, 14):
        return Barcode(None, "it is not one barcode of 8, 12, 13 or 14 digits")
    if len(digits) == 8 and digits[0] in "01" and _checks(_expanded(digits)):
        digits = _expanded(digits)
    if digits.zfill(14) in _PLACEHOLDERS:
        return Barcode(None, "it is a placeholder")
    if not _checks(digits):
        return Barcode(None, "its check digit is wrong")
    gtin = digits.zfill(14)
    if gtin.startswith(_IN_STORE):
        return Barcode(None, "it is for use inside one shop")
    return Barcode(gtin, "its leading zero was restored" if len(digits) in (10, 11) else "")


def read_all(texts: Sequence[str]) -> list[str]:
    """`read` for a whole column: each GTIN, or an empty text. Only the unusual codes are looked at one by one."""
    together = "".join(texts)
    if not (together.isascii() and together.encode().isdigit() and set(map(len, texts)) <= {0, 12, 13, 14}):
        usual = [text if 11 < len(text) < 15 and text.isdigit() and text.isascii() else "" for text in texts]
        return [
            gtin if is_usual else read(text).gtin or ""
            for text, is_usual, gtin in zip(texts, usual, _read_usual(usual), strict=True)
        ]
    return _read_usual(texts)


def _read_usual(texts: Sequence[str]) -> list[str]:
    padded = list(map(str.zfill, texts, repeat(14)))
    placeholders = map(_PLACEHOLDERS.__contains__, padded)
    together = " " + " ".join(padded)
    prefixes = tuple(prefix for prefix in _IN_STORE if f" {prefix}" in together)
    in_store = map(str.startswith, padded, repeat(prefixes)) if prefixes else ()
    for unsound in (_remainders(padded), placeholders, in_store):
        for at in compress(range(len(padded)), unsound):
            padded[at] = ""
    return padded
