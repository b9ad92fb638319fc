import pytest

from countersign.kernel.memory import MemoryStore
from tests.support.store_contract import CHECKS


@pytest.mark.parametrize("check", CHECKS)
async def test_the_memory_store_keeps_the_contract(check):
    await check(MemoryStore())
