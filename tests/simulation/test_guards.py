import pytest

from .guards import GUARDS, KERNEL, LOCK
from .removing import removed, what_goes_red


@pytest.mark.parametrize("guard", [*KERNEL, *LOCK], ids=lambda guard: guard.name)
def test_without_this_guard_something_goes_red(guard):
    assert what_goes_red(guard), f"{guard.caught_by} stays green"


@pytest.mark.parametrize("guard", GUARDS.values(), ids=list(GUARDS))
def test_the_guard_is_where_the_list_says(guard):
    with removed(guard) as (original, weakened):
        assert weakened != original
