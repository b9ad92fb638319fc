"""The stand-in for GitHub Pages with its gzip, behind one shared link of limited speed."""

import gzip
import threading
import time
from functools import cache

from tests.support.pages_server import PagesServer

CHUNK = 16_384
ALREADY_COMPRESSED = (".zip", ".xz", ".whl", ".png")


@cache
def gzipped(content):
    return gzip.compress(content, 6)


def as_sent(name, content):
    return content if name.endswith(ALREADY_COMPRESSED) else gzipped(content)


class SlowPages(PagesServer):
    """A service worker's fetches are slowed and counted too."""

    def __init__(self, files, mbit=20, round_trip=0.04):
        super().__init__(files)
        self.mbit, self.round_trip, self.sent = mbit, round_trip, 0
        self._free_at, self._link = 0.0, threading.Lock()
        for name, content in self.files.items():
            self.encoded(name, content)  # before anything is timed

    def encoded(self, name, content):
        sent = as_sent(name, content)
        return sent, {} if sent is content else {"Content-Encoding": "gzip"}

    def deliver(self, body, write):
        for start in range(0, len(body), CHUNK):
            chunk = body[start : start + CHUNK]
            with self._link:
                self.sent += len(chunk)
                # The 20 ms of slack keeps late wake-ups from lowering the link's rate.
                done = self._free_at = max(self._free_at, time.monotonic() - 0.02) + len(chunk) * 8 / (self.mbit * 1e6)
            time.sleep(max(0.0, done - time.monotonic()))
            write(chunk)
