"""The questions and problems that gather while a table is read, and the answers kept for its layout."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import TypeAdapter, ValidationError

from ..formats.columns import fold
from ..formats.tables import Table
from ..kernel.store import Store
from .importing import Problem, Question


@dataclass
class Interview:
    answers: Mapping[str, str]
    questions: dict[str, Question] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    setting: str = ""
    earlier: dict[str, str] = field(default_factory=dict)
    """What the person answered when they last imported a file with this header."""
    kept: dict[str, str] = field(default_factory=dict)

    async def recall(self, store: Store, workspace: str, table: Table) -> None:
        if table.header_row:
            layout = hashlib.sha256(json.dumps([fold(heading) for heading in table.header]).encode()).hexdigest()
            self.setting = f"layout:{workspace}:{layout[:32]}"
            try:
                self.earlier = TypeAdapter(dict[str, str]).validate_json(await store.setting(self.setting) or "{}")
            except ValidationError:
                self.earlier = {}

    def ask(
        self,
        key: str,
        label: str,
        options: Sequence[tuple[str, str]],
        reading: str = "",
        *,
        group: str = "",
        remember: bool = True,
    ) -> str:
        """The person's answer now, or last time, or else `reading`. One that is not offered counts for nothing."""
        offered = {value for value, _ in options}
        given = [self.answers.get(key), self.earlier.get(key) if remember else None]
        answer = next((answer for answer in given if answer is not None and (answer in offered or not options)), None)
        if answer is not None and remember:
            self.kept[key] = answer
        self.questions[key] = Question(key, label, reading if answer is None else answer, options, group=group)
        return self.questions[key].answer

    @property
    def remember(self) -> dict[str, str]:
        return {self.setting: json.dumps(self.earlier | self.kept)} if self.setting and self.kept else {}
