"""The one way to say no. A refusal has a code for programs and a message that names the next step."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

MOST_PROBLEMS_NAMED = 5
LONGEST_KEY_SHOWN = 60


class Refusal(Exception):
    def __init__(self, code: str, message: str, **details: object) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details


class Denied(Refusal):
    """A refused attempt at something that the person guards. It is written to the journal."""


@contextmanager
def unless_full() -> Iterator[None]:
    """For a write that must not stand between the person and their records when the disk is full."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code != "STORAGE_FULL":
            raise


def invalid(message: str) -> Refusal:
    return Refusal("INVALID_INPUT", message)


def explain(error: ValidationError) -> str:
    """Name what is wrong, field by field, without echoing the input."""
    problems = error.errors(include_url=False, include_input=False)
    lines = []
    for problem in problems[:MOST_PROBLEMS_NAMED]:
        where = ".".join(str(part)[:LONGEST_KEY_SHOWN] for part in problem["loc"])
        what = problem["msg"].removeprefix("Value error, ").rstrip(".")
        lines.append(f"{where}: {what}" if where else what)
    if len(problems) > MOST_PROBLEMS_NAMED:
        lines.append(f"and {len(problems) - MOST_PROBLEMS_NAMED} more")
    return "; ".join(lines) + "."


def invalid_fields(error: ValidationError) -> Refusal:
    """As a sentence for the person, with each field's name in words."""
    problems = explain(error).replace("_", " ")
    return invalid(problems[0].upper() + problems[1:])
