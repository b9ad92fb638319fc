"""SHA-256 digests, of text as it is and of values in canonical JSON (RFC 8785)."""

import hashlib

import rfc8785
from pydantic_core import to_jsonable_python


def digest_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def digest(value: object) -> str:
    """Equal values give equal digests in any process. Pass no sets: their order differs between runs."""
    return hashlib.sha256(rfc8785.dumps(to_jsonable_python(value))).hexdigest()
