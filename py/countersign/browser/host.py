"""The browser's implementation of each service."""

from datetime import UTC, datetime

from ..kernel.host import Host
from . import libraries
from .bridge import CONFIG, ROOT
from .network import FetchNetwork
from .store import IndexedDbStore


def make_host(store: IndexedDbStore) -> Host:
    return Host(
        store=store,
        solver=None,  # type: ignore[arg-type]
        signer=None,  # type: ignore[arg-type]
        network=FetchNetwork(),
        now=lambda: datetime.now(UTC),
        site=ROOT,
        build=CONFIG.build,
        load=libraries.load,
    )
