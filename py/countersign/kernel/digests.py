"""SHA-256 digests, of text as it is and of values in canonical JSON (RFC 8785)."""

import hashlib
from functools import lru_cache

import rfc8785
from pydantic_core import from_json, to_json

_LONGEST_REMEMBERED = 4000


def digest_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def digest(value: object) -> str:
    """Equal values give equal digests in any process. Pass no sets: their order differs between runs."""
    text = to_json(value)
    return (_remembered if len(text) <= _LONGEST_REMEMBERED else _of_json)(text)


def _of_json(text: bytes) -> str:
    return hashlib.sha256(rfc8785.dumps(from_json(text))).hexdigest()


# Each write and draw asks again for every live proposal's and guarded button's, and canonical JSON is slow.
_remembered = lru_cache(512)(_of_json)
