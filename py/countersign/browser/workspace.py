"""Starts a workspace's page and connects it to the window."""

from typing import Any

import js
from pyodide.ffi import create_proxy

from .. import pages
from ..kernel.library import Library
from ..ui.app import App
from ..ui.opening import leaves_record, open_page
from .bridge import CONFIG, listen
from .clicks import Clicks
from .files import accept_files
from .host import make_host
from .store import IndexedDbStore
from .webmcp import Registrar
from .window import BrowserWindow, address_params

MILLISECONDS_BETWEEN_UPKEEPS = 30_000


def _follow_address(app: App[Any]) -> None:
    def changed(_: Any) -> None:
        params = address_params()
        if leaves_record(params, app.session.record.id):
            js.location.reload()  # a document serves one record
        else:
            app.params = params
            app.draw_soon()

    listen(js.window, "hashchange", changed)


def _follow_other_tabs(app: App[Any], store: IndexedDbStore) -> None:
    sessions = {session.record.id: session for session in (app.session, *app.companions.values())}

    def catch_up(*record_ids: str) -> None:
        for record_id in sessions.keys() & record_ids:
            app.in_background(sessions[record_id].catch_up())

    store.on_change_elsewhere(catch_up)
    # A frozen tab misses messages.
    listen(js.document, "visibilitychange", lambda _: None if js.document.hidden else catch_up(*sessions))
    catch_up(*sessions)


def _watch_cards() -> None:
    def seen(entries: Any, _: Any) -> None:
        js.document.body.classList.toggle("cards-in-sight", entries.at(-1).isIntersecting)

    js.document.body.classList.add("cards-in-sight")
    js.IntersectionObserver.new(create_proxy(seen)).observe(js.document.getElementById("waiting"))


async def start() -> None:
    page, store, window = pages.load(CONFIG.page), IndexedDbStore(), BrowserWindow()
    library, asked_at = Library(make_host(store)), js.location.hash
    opened = await open_page(page, library, address_params())
    if js.location.hash != asked_at:
        js.location.reload()  # it changed while the record was opening, when nothing was listening
        return
    app = App(page, library, window, opened)
    # Before any tool is registered: the address counts in each descriptor, and may hold a long envelope.
    window.set_address(app.params, new_step=False)
    _follow_address(app)
    clicks = Clicks(app, window.careful)
    window.registrar = Registrar(app.toolbox, clicks.send_edits, app.draw_soon)
    app.session.listeners.append(window.registrar.sync)
    window.registrar.sync()
    await app.start()
    accept_files(app)
    _follow_other_tabs(app, store)
    _watch_cards()
    listen(js.window, "online", lambda _: app.keep_up_soon())
    listen(js.document, "visibilitychange", lambda _: app.in_background(clicks.send_edits()))
    js.setInterval(create_proxy(app.keep_up_soon), MILLISECONDS_BETWEEN_UPKEEPS)
    window.watcher.watch(app.draw_soon)
