from random import Random

import pytest

from .explorer import Explorer
from .starts import STARTS
from .values import EFFORT


@pytest.mark.parametrize("seed", range(EFFORT))
@pytest.mark.parametrize("start", STARTS)
async def test_any_use_of_the_tools_and_controls_is_done_or_refused(start, seed):
    explorer = Explorer(await STARTS[start](), Random(f"{start} {seed}"))
    await explorer.wander(30)
    await explorer.tour(tries=2 if EFFORT == 1 else 12)
    await explorer.wander(30 if EFFORT == 1 else 200)
    await explorer.assert_replays()
