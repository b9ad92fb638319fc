"""What an importer is given and what it answers. Nothing changes until the person confirms the preview."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from htpy import Node

from ..formats.uploads import Upload
from ..kernel.door import Door
from ..kernel.record import Intent, S


async def _unwatched(text: str) -> None:
    pass


@dataclass(frozen=True)
class ImportRequest(Generic[S]):
    door: Door[S]
    upload: Upload
    answers: Mapping[str, str] = field(default_factory=dict)
    """The answers that the person has changed, by `Question.key`. The preview is made again after each."""
    progress: Callable[[str], Awaitable[None]] = _unwatched
    """Shows the text and lets the page breathe. Await it between the slices of a long job."""
    scratch: dict[str, Any] = field(default_factory=dict)
    """Lasts across the previews of one upload, so that it is parsed once."""


@dataclass(frozen=True)
class Question:
    key: str
    label: str
    answer: str
    """The person's answer, or else the importer's own reading; empty if it has to be asked."""
    options: Sequence[tuple[str, str]] = ()
    """Values and their labels. With none, the answer is typed."""
    input_type: str = "text"
    group: str = ""


@dataclass(frozen=True)
class Problem:
    message: str
    row: int | None = None
    """As a spreadsheet numbers it."""
    blocks: bool = True


@dataclass(frozen=True)
class Preview:
    summary: str
    confirm: Intent | None = None
    """The one command or task that does the whole import. It is withheld while any problem blocks."""
    questions: Sequence[Question] = ()
    problems: Sequence[Problem] = ()
    body: Node = None
    """What will be imported, drawn by the workspace."""
    remember: Mapping[str, str] = field(default_factory=dict)
    """Settings to save once the import is done, such as the answers for this layout."""

    @property
    def ready(self) -> bool:
        return self.confirm is not None and not any(problem.blocks for problem in self.problems)


@dataclass(frozen=True)
class Importer(Generic[S]):
    hint: str
    """What it takes, as a sentence."""
    preview: Callable[[ImportRequest[S]], Awaitable[Preview]]
    """Raises a `Refusal` that names the cause if the upload cannot be read at all."""
