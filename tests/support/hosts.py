"""A host for CPython: memory, and a clock that the test moves."""

from datetime import UTC, datetime, timedelta

from countersign.kernel.highs import HighsSolver
from countersign.kernel.host import Host
from countersign.kernel.memory import MemoryStore

from .networks import LoopbackNetwork
from .signers import MemorySigner
from .solvers import run_highspy

SITE = "https://example.test/site/"


class Clock:
    def __init__(self):
        self.time = datetime(2027, 1, 4, 9, 30, tzinfo=UTC)

    def __call__(self):
        return self.time

    def advance(self, **amount):
        self.time += timedelta(**amount)


async def already_installed(library):
    __import__(library)


def make_host(**parts):
    defaults = {"store": MemoryStore(), "now": Clock(), "site": SITE, "build": "test", "load": already_installed}
    return Host(
        **defaults
        | {"solver": HighsSolver(run_highspy), "signer": MemorySigner(), "network": LoopbackNetwork()}
        | parts
    )
