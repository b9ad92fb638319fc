from collections import Counter

import pytest

from .walking import walk_through
from .walkthroughs import WALKTHROUGHS


@pytest.mark.parametrize("name", WALKTHROUGHS)
async def test_whichever_storage_call_fails_a_step_happens_whole_or_not_at_all_and_says_which(name):
    clean, outcomes = await walk_through(WALKTHROUGHS[name]), Counter()
    for number, step in enumerate(clean.steps):
        for call in range(1, step.calls + 1):
            try:
                walk = await walk_through(WALKTHROUGHS[name], clean, (number, call))
            except Exception as error:
                error.add_note(f"With storage call {call} of step {number}, {step.name}, failing.")
                raise
            outcomes[walk.failed, walk.outcome] += 1
    print(f"{name}: {len(clean.steps)} steps, {outcomes.total()} storage calls failed in turn", dict(outcomes))
    assert outcomes["append", "refused"] >= sum(step.before != step.after for step in clean.steps)
