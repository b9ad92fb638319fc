"""For `pytest -p`: runs tests without the guard that the environment names."""

import os

import pytest

from .guards import GUARDS
from .removing import REMOVED, removed


@pytest.fixture(autouse=True)
def without_the_guard():
    with removed(GUARDS[os.environ[REMOVED]]):
        yield
