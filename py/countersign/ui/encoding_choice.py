"""Windows' older encodings cannot be told apart for certain, so the person is shown how the file was read."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice

from ..formats.text import ENCODINGS
from .importing import Problem, Question

UNCLEAR = Problem("This is not text, or its letters are not clear. Choose its text encoding, or save it as UTF-8.")

_WORDS_SHOWN = 4
_ACCENTED = re.compile(r"[A-Za-z]{0,15}[^\0-\x7f\s]\S{0,15}")


def chosen(answers: Mapping[str, str]) -> str | None:
    return answers["encoding"] if answers.get("encoding") in ENCODINGS else None


def question(encoding: str, group: str) -> Question:
    return Question("encoding", "Text encoding", encoding, list(ENCODINGS.items()), group=group)


def doubts(
    answers: Mapping[str, str], encoding: str, texts: Iterable[str], group: str
) -> tuple[list[Question], list[Problem]]:
    """Nothing, for a file that was found to be Unicode."""
    if not chosen(answers) and encoding.startswith(("ascii", "utf")):
        return [], []
    found = (word[0] for text in texts if not text.isascii() for word in _ACCENTED.finditer(text))
    words = ", ".join(f"“{word}”" for word in islice(found, _WORDS_SHOWN))
    name = ENCODINGS.get(encoding, encoding)
    note = f"It is read as {name}, which gives {words}. If that is wrong, choose another text encoding."
    return [question(chosen(answers) or encoding, group)], [Problem(note, blocks=False)] * bool(words)
