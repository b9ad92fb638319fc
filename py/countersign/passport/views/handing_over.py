"""The ways in which a published version reaches buyers."""

import htpy as h

from ...ui import controls, parts, sharing
from ...ui.page import Screen
from ...ui.tasks import CopyText
from ..ledger.model import Ledger
from ..ledger.tasks import CheckHosting, DownloadWebsite, SetHosting
from ..ledger.versions import latest_token
from ..publishing.hosting import short_link
from ..publishing.passport import VIEW_PAGE


def view_link(screen: Screen[Ledger], look: str) -> h.Element:
    return h.a(class_=f"button {look}", href=f"{screen.site}{VIEW_PAGE}#ledger={screen.record.id}")["View the Passport"]


def _hosting(screen: Screen[Ledger]) -> h.Node:
    hosted_at = screen.state.hosted_at
    link = hosted_at and short_link(screen.site, hosted_at)
    return [
        h.h3["Put it on the web"],
        h.p(".muted")[
            "A printable page, schema.org data, a contact card and the signed file, for any static host. Say where "
            "you put them to get a short link, which loads whichever version is there."
        ],
        h.div[controls.button("Download website", DownloadWebsite())],
        controls.form(SetHosting)[
            controls.field(
                "Hosted at", "url", hosted_at, inputmode="url", placeholder="https://shop.example/passport/"
            ),
            controls.submit("Make short link", look=""),
        ],
        link
        and [
            h.code("#short-link")[link],
            h.div(".row")[
                controls.button("Copy short link", CopyText(text=link), look="small"),
                controls.button("Check that it works", CheckHosting(), look="small"),
            ],
        ],
    ]


def ways_out(screen: Screen[Ledger]) -> h.Node:
    versions, token = screen.state.versions, latest_token(screen.record)
    if not versions:
        return None
    send = [
        h.h3["Send it to a buyer"],
        h.p(".muted")[
            "The link and the file each hold the whole signed Passport. It is on no server until you put it there."
        ],
        sharing.hand_over(screen, token, page=VIEW_PAGE, name=f"Passport version {len(versions)}")
        if token
        else h.p["Signing…"],
    ]
    return parts.panel(
        f"Version {len(versions)} is published",
        h.div(".grid")[h.div(".stack")[send], h.div(".stack")[_hosting(screen)]],
        actions=view_link(screen, "primary"),
        id="published",
        tabindex="-1",
    )
