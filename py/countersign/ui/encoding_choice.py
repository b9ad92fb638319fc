"""Windows' older encodings cannot be told apart for certain, so the person is shown how the file was read."""

import re
from contextlib import suppress
from itertools import islice
from typing import Any

from ..formats.text import ENCODINGS, Decoded, UnknownEncoding, decode
from .importing import FILE_GROUP, ImportRequest

_WORDS_SHOWN = 4
_ACCENT = re.compile(r"[^\0-\x7f\s][^\0-@\s]{0,15}")
_LETTERS_BEFORE = re.compile(r"[A-Za-z]*\Z")


async def asked_text(request: ImportRequest[Any]) -> Decoded:
    """The upload as text, decoded once. The encoding is a question unless the file was found to be Unicode."""
    chosen = request.answers.get("encoding")
    chosen = chosen if chosen in ENCODINGS else None
    if request.scratch.get("encoding", "") != chosen:
        try:
            request.scratch["text"] = await decode(request.upload, request.door.host, chosen)
        except UnknownEncoding:
            request.interview.ask("encoding", "Text encoding", list(ENCODINGS.items()), group=FILE_GROUP)
            raise
        request.scratch["encoding"] = chosen
    decoded: Decoded = request.scratch["text"]
    if chosen or not decoded.encoding.startswith(("ascii", "utf")):
        _offer_others(request, decoded)
    return decoded


def _offer_others(request: ImportRequest[Any], decoded: Decoded) -> None:
    text, encoding = decoded.text, decoded.encoding
    words = [
        _LETTERS_BEFORE.findall(text[max(found.start() - 15, 0) : found.start()])[0] + found[0]
        for found in islice(_ACCENT.finditer(text), _WORDS_SHOWN)
    ]
    sample, options = " ".join(words[:2]).encode(encoding, "ignore"), ENCODINGS.copy()
    for other, name in ENCODINGS.items():
        with suppress(UnicodeError):
            options[other] = f"{name}: {sample.decode(other)}".removesuffix(": ")
    request.interview.ask("encoding", "Text encoding", list(options.items()), encoding, group=FILE_GROUP)
    if words:
        gives = ", ".join(f"“{word}”" for word in dict.fromkeys(words))
        request.interview.note(
            f"It is read as {ENCODINGS[encoding]}, which gives {gives}. If that is wrong, choose another text encoding."
        )
