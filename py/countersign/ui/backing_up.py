"""Making a backup, and knowing what has changed since the last one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

import htpy as h
from pydantic import SecretStr

from ..kernel.errors import Refusal, invalid, unless_full
from ..kernel.host import Host
from ..kernel.lock import LOG, Lock
from ..kernel.record import Actor, Record
from . import controls
from .replies import Download, Reply, Say
from .shell_task import ShellTask

if TYPE_CHECKING:
    from .app import App

SHORTEST_PASSPHRASE = 8


def _setting(record_id: str) -> str:
    return f"backed-up:{record_id}"


async def backed_up_to(host: Host, record_id: str) -> int:
    """The last entry that a backup from this browser holds."""
    return int(await host.store.setting(_setting(record_id)) or 0)


async def forget_backups(host: Host, record_id: str) -> None:
    """A record can be restored with a shorter journal than the mark, and no backup holds its new entries."""
    with suppress(Refusal):  # the record has already changed, so the person must not be told that this failed
        await host.store.save_setting(_setting(record_id), "0")


class BackUp(ShellTask):
    scope: Literal["everything", "record"]
    passphrase: SecretStr = SecretStr("")
    again: SecretStr = SecretStr("")

    async def run(self, app: App[Any], actor: Actor) -> Sequence[Reply]:
        from ..formats import backups
        from ..kernel import restoring

        host, record, passphrase = app.library.host, app.session.record, self.passphrase.get_secret_value()
        if self.passphrase != self.again:
            raise invalid("The two passphrases differ.")
        if 0 < len(passphrase) < SHORTEST_PASSPHRASE:
            raise invalid(f"A backup's passphrase needs at least {SHORTEST_PASSPHRASE} characters.")
        whole = self.scope == "everything"
        await Lock(host).allow("Back up everything" if whole else f"Back up {record.name}")
        listings = [
            one for one in await app.library.listings() if (one.kind != LOG.kind if whole else one.id == record.id)
        ]
        records = [await restoring.export(host, listing) for listing in listings]
        # A key is named by the id of the business or shop that signs with it, which its record's journal holds.
        keys = {
            name: key
            for name, key in (await host.signer.keys()).items()
            if whole or any(name in row.text for kept in records for row in kept.rows)
        }
        file = await backups.write(
            backups.Backup(made=host.now(), records=tuple(records), keys=keys), passphrase, host.vault
        )
        with unless_full():
            for listing in listings:
                await host.store.save_setting(_setting(listing.id), str(listing.seq))
        await app.safety.refresh()
        stem = "countersign" if whole else re.sub(r"\W+", "-", record.name).strip("-")[:60] or "record"
        about = (
            "It is encrypted, and carries your signing identity."
            if passphrase
            else ("It is not encrypted, so it does not carry your signing identity.")
        )
        name = f"{stem}-{host.now().astimezone():%Y-%m-%d}.countersign"
        return [Download(name, "application/octet-stream", file), Say(f"Downloading the backup. {about}")]


def section(record: Record[Any], noun: str, backed_up: int) -> h.Node:
    unsaved = record.seq - backed_up
    scopes = [("everything", "Everything"), ("record", f"This {noun}")]
    return h.div(".stack")[
        h.h2["Backup"],
        h.p[
            "Your records exist only in this browser, which may clear them. ",
            f"This {noun} has never been backed up."
            if not backed_up
            else f"This {noun} has changed since its last backup."
            if unsaved > 0
            else f"This {noun} is backed up.",
        ],
        controls.form(BackUp)[
            h.div(".wide")[controls.choice("What to back up", "scope", scopes)],
            controls.secret_field("Passphrase (optional)", "passphrase"),
            controls.secret_field("Passphrase again", "again"),
            h.p(".muted.wide")[
                "With a passphrase the file is encrypted and carries your signing identity. Without one it does not, "
                "and those who know your signature will be warned of a new key."
            ],
            controls.submit("Back up", look="primary icon-backup"),
            h.button(type="button", data_opens="import-file")["Restore from a file"],
        ],
    ]
