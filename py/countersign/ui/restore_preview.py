"""What restoring a backup would do, record by record, and doing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import htpy as h

from ..formats import backups
from ..formats.shown import day
from ..kernel import restoring
from ..kernel.errors import Refusal
from ..kernel.locales import locally
from ..kernel.lock import LOG, Lock
from ..kernel.record import Actor
from ..kernel.restoring import Comparison
from . import parts
from .backing_up import forget_backups
from .controls import record_address
from .importing import ImportRequest, Preview, Problem, Question
from .replies import Go, Reply, Say
from .shell_task import ShellTask

if TYPE_CHECKING:
    from .app import App

_OUTCOMES: dict[str, tuple[str, parts.Tone]] = {
    "add": ("Will be added", "good"),
    "update": ("Will be brought up to date", "good"),
    "skip": ("Already here, as new or newer: left alone", "plain"),
    "copy": ("Changed both here and there: added as a copy", "warn"),
    "keep": ("Changed both here and there: this browser's is kept", "warn"),
    "replace": ("Will replace this browser's", "bad"),
}
_BY_VERDICT = {"new": "add", "newer": "update", "here": "skip", "diverged": "copy"}


@dataclass(frozen=True)
class _Plan:
    backup: backups.Backup
    steps: list[tuple[Comparison, str]]


class Restore(ShellTask):
    async def run(self, app: "App[Any]", actor: Actor) -> Sequence[Reply]:
        plan: _Plan = app.drafts[0].scratch["plan"]
        host = app.library.host
        await Lock(host).allow(f"Restore the backup of {day(plan.backup.made)}")
        # Keys first: a restored record must never be opened without its key and so be given another.
        clashes = [name for name, key in plan.backup.keys.items() if not await host.signer.adopt(name, key)]
        opened = None
        for comparison, outcome in plan.steps:
            if outcome not in ("skip", "keep"):
                record_id = await restoring.put(host, comparison, as_copy=outcome == "copy")
                await forget_backups(host, record_id)
                if comparison.kept.listing.kind == app.page.rules.kind:
                    opened = opened or record_id
        if clashes:
            await app.catch_up()
            return [
                Say("Restored. This browser already signs with other keys for some records, and keeps them.", "bad")
            ]
        return [Go(record_address(app.page.address, opened) if opened else "")]


async def _opened(request: ImportRequest[Any], passphrase: str) -> backups.Backup:
    if "backup" not in request.scratch:
        request.scratch["backup"] = await backups.read(request.upload.data, passphrase, request.door.host.vault)
    backup: backups.Backup = request.scratch["backup"]
    return backup


def _row(comparison: Comparison, outcome: str) -> h.Element:
    listing = comparison.kept.listing
    return h.li[h.strong[listing.name], parts.badge(*_OUTCOMES[outcome]), parts.moment(listing.updated)]


async def preview(request: ImportRequest[Any]) -> Preview:
    host, passphrase = request.door.host, request.answers.get("passphrase", "")
    asked = [Question("passphrase", "The backup's passphrase", "", input_type="password")]
    if backups.header_of(request.upload.data).encryption and not passphrase:
        return Preview("This backup is encrypted. Type its passphrase.", questions=asked)
    try:
        backup = await _opened(request, passphrase)
    except Refusal as refusal:
        if refusal.code != "WRONG_PASSPHRASE":
            raise
        return Preview("This backup is encrypted.", questions=asked, problems=[Problem(refusal.message)])

    here = {listing.id: listing for listing in await host.store.listings()}
    steps, questions, notes = [], [], []
    for kept in backup.records:
        name = kept.listing.name
        if LOG.kind in (kept.listing.id, kept.listing.kind):
            continue
        await request.progress(f"Comparing {name}…")
        try:
            comparison = await restoring.compare(host, kept, here.get(kept.listing.id))
        except Refusal as refusal:
            notes.append(Problem(f"{name} is left out. {refusal.message}", blocks=False))
            continue
        outcome = _BY_VERDICT[comparison.verdict]
        if outcome == "copy" and kept.is_companion:  # there can be only one of these
            outcome = "replace" if request.answers.get(kept.listing.id) == "replace" else "keep"
            options = [("keep", "Keep this browser's"), ("replace", "Replace it with the backup's")]
            questions.append(Question(kept.listing.id, name, outcome, options))
        if comparison.damaged:
            notes.append(
                Problem(f"{name} is damaged in this backup. It will open as far as it is sound.", blocks=False)
            )
        steps.append((comparison, outcome))
    request.scratch["plan"] = _Plan(backup, steps)
    keys = "It carries your signing identity." if backup.keys else "It carries no signing identity."
    with locally():
        return Preview(
            f"A backup of {day(backup.made)} with {parts.count(len(steps), 'record')}. {keys} "
            "Whatever was waiting or approved in it will be withdrawn.",
            Restore(),
            questions,
            notes,
            h.ul(".records", aria_label="Records")[[_row(*step) for step in steps]],
        )
