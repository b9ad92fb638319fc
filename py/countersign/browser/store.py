"""The store in IndexedDB. It tells this site's other tabs of each change."""

from collections.abc import Awaitable, Callable
from typing import Any

import js
from pydantic import TypeAdapter
from pyodide.ffi import JsException

from ..kernel.errors import Refusal
from ..kernel.store import Append, Listing, Row
from .bridge import ROOT, bridge, listen

_LISTINGS = TypeAdapter(list[Listing])
_ROWS = TypeAdapter(list[Row])


async def completed(transaction: Awaitable[Any]) -> Any:
    try:
        return await transaction
    except JsException as error:
        if error.name == "QuotaExceededError":
            raise Refusal("STORAGE_FULL", "This device is out of space, so nothing was saved. Free some.") from None
        raise Refusal(
            "STORAGE_FAILED",
            f"The browser's storage failed ({error.name}), so nothing was saved. "
            "Allow this site to keep data, leave private mode, or reload.",
        ) from None


class IndexedDbStore:
    def __init__(self) -> None:
        self._js = bridge.store
        self._other_tabs = js.BroadcastChannel.new(f"countersign {ROOT}")

    def on_change_elsewhere(self, handler: Callable[[str], object]) -> None:
        listen(self._other_tabs, "message", lambda event: handler(event.data))

    async def listings(self) -> list[Listing]:
        return _LISTINGS.validate_json(await completed(self._js.listings()))

    async def append(self, change: Append) -> bool:
        written = bool(await completed(self._js.append(change.model_dump_json())))
        if written:
            self._other_tabs.postMessage(change.listing.id)
        return written

    async def rows(self, record_id: str, first: int, last: int) -> list[Row]:
        return _ROWS.validate_json(await completed(self._js.rows(record_id, first, last)))

    async def payloads(self, record_id: str, hashes: list[str]) -> dict[str, str]:
        asked = {wanted: self._js.payload(record_id, wanted) for wanted in hashes}
        found = {wanted: await completed(request) for wanted, request in asked.items()}
        return {wanted: text for wanted, text in found.items() if text is not None}

    async def snapshot(self, record_id: str) -> Row | None:
        text = await completed(self._js.snapshot(record_id))
        try:
            return Row.model_validate_json(text) if text else None
        except ValueError:
            return None

    async def save_snapshot(self, record_id: str, snapshot: Row) -> None:
        await completed(self._js.saveSnapshot(record_id, snapshot.model_dump_json()))

    async def delete(self, record_id: str) -> None:
        await completed(self._js.remove(record_id))
        self._other_tabs.postMessage(record_id)

    async def setting(self, key: str) -> str | None:
        value: str | None = await completed(self._js.setting(key))
        return value

    async def save_setting(self, key: str, value: str) -> None:
        await completed(self._js.saveSetting(key, value))
