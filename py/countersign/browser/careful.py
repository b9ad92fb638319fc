"""A control that has just appeared, moved or changed ignores clicks, so nobody approves what they have not seen."""

import asyncio
import json
import time
from typing import Any

from .bridge import bridge

SECONDS_TO_SETTLE = 0.5


class CarefulControls:
    def __init__(self) -> None:
        self._settled_at: dict[tuple[str, int, int], float] = {}
        self._by_intent: dict[str, float] = {}
        self._timer: asyncio.TimerHandle | None = None

    def survey(self) -> None:
        """Call after each paint."""
        now = time.monotonic()
        settled_at, self._by_intent = {}, {}
        for intent, left, top in json.loads(bridge.page.carefulPlaces()):
            place = intent, left, top
            settled_at[place] = self._settled_at.get(place, now + SECONDS_TO_SETTLE)
            self._by_intent[intent] = max(settled_at[place], self._by_intent.get(intent, 0))
        self._settled_at = settled_at
        self.show()

    def forget(self) -> None:
        """The page was scrolled under the pointer, so the next survey finds every control moved."""
        self._settled_at = {}

    def ignores(self, control: Any) -> bool:
        if control.hasAttribute("aria-busy"):
            return True
        return bool(control.hasAttribute("data-careful")) and time.monotonic() < self._by_intent.get(
            control.dataset.intent, float("inf")
        )

    def show(self) -> None:
        """Dim the controls that are ignoring clicks, until they no longer do."""
        now = time.monotonic()
        waits = {intent: at - now for intent, at in self._by_intent.items() if at > now}
        bridge.page.dim(json.dumps(list(waits)))
        if self._timer:
            self._timer.cancel()
        if waits:
            self._timer = asyncio.get_running_loop().call_later(min(waits.values()) + 0.002, self.show)
