"""The one importer: file, drop or paste; then a preview with its questions and problems; then all or nothing."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, Any

import htpy as h

from ..formats.sheets import Progress
from ..formats.uploads import BACKUP_START, Upload
from ..kernel.errors import Refusal
from ..kernel.record import PERSON_OR_AGENT, Actor, new_id
from . import controls
from .importing import Importer, ImportRequest, Preview, Problem, Question
from .parts import badge, callout, count
from .replies import Reply, Reveal, Say, Show
from .shell_task import ShellTask

if TYPE_CHECKING:
    from .app import App
    from .page import Screen

PROBLEMS_PER_PAGE = 10
SECONDS_BETWEEN_BREATHS = 0.05
SECONDS_BETWEEN_REPORTS = 0.4
LARGE_UPLOAD = 1_000_000


@dataclass
class Draft:
    upload: Upload
    id: str = field(default_factory=lambda: new_id("upload"))
    answers: dict[str, str] = field(default_factory=dict)
    scratch: dict[str, Any] = field(default_factory=dict)
    preview: Preview | None = None
    revision: str = ""
    """Names the preview that is shown, so that a click confirms that one and no other."""
    working: str = "Reading…"


def _link_or_text(draft: Draft) -> tuple[Upload, list[Question]]:
    from ..formats.envelopes import is_link_among_words

    if not is_link_among_words(draft.upload):
        return draft.upload, []
    answer = "text" if draft.answers.get("link") == "text" else "link"
    options = [("link", "Open the link"), ("text", "Import the text")]
    question = Question("link", "This text has a Countersign link in it", answer, options)
    return replace(draft.upload, links_are_text=answer == "text"), [question]


def _progress(app: App[Any], draft: Draft) -> Progress:
    breathed = reported = -inf

    async def progress(text: str) -> None:
        nonlocal breathed, reported
        draft.working, now = text, monotonic()
        if now - reported >= SECONDS_BETWEEN_REPORTS:
            reported = now
            app.window.paint({"import": str(h.fragment[view(app.drafts, app.screen())])})
        if now - breathed >= SECONDS_BETWEEN_BREATHS:
            await asyncio.sleep(0)
            breathed = monotonic()

    return progress


@contextmanager
def _without_collecting(upload: Upload) -> Iterator[None]:
    """A file's columns hold no cycles, and the garbage collector would look through them again and again."""
    gc.disable()
    try:
        yield
    finally:
        if len(upload.data) > LARGE_UPLOAD:  # the two calls move them to the oldest generation, unexamined
            gc.freeze()
            gc.unfreeze()
        gc.enable()


async def _preview(app: App[Any], draft: Draft) -> None:
    revision = draft.revision = new_id("preview")
    draft.working, progress = "Reading…", _progress(app, draft)
    upload, asked = (draft.upload, []) if app.page.received else _link_or_text(draft)
    request = ImportRequest(app.door(Actor.PERSON), upload, dict(draft.answers), progress, draft.scratch)
    preview = Preview("This cannot be imported.", problems=[Problem("Countersign failed while reading it.")])
    try:
        if draft.upload.data.startswith(BACKUP_START):
            from . import restore_preview

            preview = await restore_preview.preview(request)
        else:
            with _without_collecting(upload):
                preview = await app.page.importer.preview(request)
    except Refusal as refusal:
        preview = Preview("This cannot be imported.", problems=[Problem(refusal.message)])
    except RecursionError:
        too_deep = Problem("Its parts are nested too deeply to be read. Paste its text instead.")
        preview = Preview("This cannot be imported.", problems=[too_deep])
    finally:
        if draft.revision == revision:
            draft.preview, draft.working = replace(preview, questions=[*asked, *preview.questions]), ""


async def _on_to_next(app: App[Any]) -> Sequence[Reply]:
    if not app.drafts:
        return [Show({"problems": ""})]
    await app.draw()
    await _preview(app, app.drafts[0])
    return [Show({"menu": "", "problems": ""}), Reveal("import")]


async def begin(app: App[Any], uploads: Sequence[Upload]) -> Sequence[Reply]:
    """Several files are previewed and confirmed one after another."""
    app.drafts = [Draft(upload) for upload in uploads]
    return await _on_to_next(app)


class PreviewPasted(ShellTask):
    by = PERSON_OR_AGENT
    text: str

    async def run(self, app: App[Any], actor: Actor) -> Sequence[Reply]:
        return await begin(app, [Upload.pasted(self.text)])


class AnswerImport(ShellTask):
    by = PERSON_OR_AGENT
    draft_id: str
    key: str
    answer: str = ""

    async def run(self, app: App[Any], actor: Actor) -> Sequence[Reply]:
        if app.drafts and app.drafts[0].id == self.draft_id:
            app.drafts[0].answers[self.key] = self.answer
            await _preview(app, app.drafts[0])
        return []


class ConfirmImport(ShellTask):
    revision: str

    async def run(self, app: App[Any], actor: Actor) -> Sequence[Reply]:
        draft = app.drafts[0] if app.drafts else None
        preview = draft.preview if draft and draft.revision == self.revision and not draft.working else None
        if not (draft and preview and preview.ready and preview.confirm):
            raise Refusal("CARD_CHANGED", "The preview changed. Look at it again, then confirm.")
        draft.revision = ""  # a second click finds nothing to confirm
        try:
            replies = await app.run(preview.confirm, actor)
        except Refusal:
            await _preview(app, draft)
            raise
        app.drafts = [other for other in app.drafts if other is not draft]
        with suppress(Refusal):  # it is imported, so "nothing was saved" would invite a second import
            for key, value in preview.remember.items():
                await app.library.host.store.save_setting(key, value)
        return [Say(f"Imported {draft.upload.name}."), *replies, *await _on_to_next(app)]


class CancelImport(ShellTask):
    by = PERSON_OR_AGENT

    async def run(self, app: App[Any], actor: Actor) -> Sequence[Reply]:
        app.drafts = app.drafts[1:]
        return await _on_to_next(app)


def file_input(importer: Importer[Any]) -> h.Element:
    return h.label(".button.file", title=importer.hint)[
        h.span(aria_hidden="true")["Import"], h.input("#import-file", type="file", multiple=True, aria_label="Import")
    ]


def paste_box(importer: Importer[Any]) -> h.Element:
    return h.div(".panel.stack")[
        h.p(".muted")[importer.hint, " You can also drop a file anywhere on this page."],
        controls.form(PreviewPasted)[
            controls.text_area("Pasted text", "text", rows=6, required=True, spellcheck="false"),
            controls.submit("Preview"),
        ],
    ]


def _question(draft: Draft, question: Question) -> h.Element:
    if question.options:
        options = list(question.options) if question.answer else [("", "Choose…"), *question.options]
        control = controls.choice(question.label, "answer", options, question.answer)
    elif question.input_type == "password":
        control = controls.secret_field(question.label, "answer")
    else:
        control = controls.field(question.label, "answer", question.answer, type=question.input_type)
    return controls.form(AnswerImport, {"draft_id": draft.id, "key": question.key}, live=True)[control]


def _problems(problems: Sequence[Problem], screen: Screen[Any]) -> h.Node:
    if not problems:
        return None
    blocking = sum(problem.blocks for problem in problems)
    ordered = sorted(problems, key=lambda problem: not problem.blocks)
    shown, pager = controls.paged(ordered, screen.params, param="problems", size=PROBLEMS_PER_PAGE)
    heading = f"{count(blocking, 'problem')} to settle first" if blocking else count(len(problems), "note")
    lines = [
        h.li[
            problem.row is not None and [badge(f"Row {problem.row}", "bad" if problem.blocks else "warn"), " "],
            problem.message,
        ]
        for problem in shown
    ]
    return callout([h.strong[heading], h.ul(".plain")[lines], pager], "bad" if blocking else "warn")


def view(drafts: Sequence[Draft], screen: Screen[Any]) -> h.Node:
    if not drafts:
        return None
    draft, preview = drafts[0], drafts[0].preview
    ready = bool(preview and preview.ready and not draft.working)
    return h.section(".panel.preview.stack", aria_label="Preview")[
        h.header[h.h2[f"Preview of {draft.upload.name}"], len(drafts) > 1 and badge(f"{len(drafts) - 1} more to come")],
        h.p(role="status")[draft.working or (preview.summary if preview else "")],
        preview is not None
        and [
            [
                h.fieldset(".questions")[group and h.legend[group], [_question(draft, asked) for asked in questions]]
                for group, questions in groupby(preview.questions, lambda question: question.group)
            ],
            _problems(preview.problems, screen),
            preview.body,
        ],
        h.footer(".row")[
            controls.button(
                "Confirm import", ConfirmImport(revision=draft.revision), look="primary", disabled=not ready
            ),
            controls.button("Cancel", CancelImport()),
            h.span(".muted")["Nothing changes until you confirm."],
        ],
    ]
