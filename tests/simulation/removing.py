"""Takes one guard out of the running code, and looks for what then goes red."""

import importlib
import inspect
import os
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from types import CodeType

from .promises import NO_CRASH, Broken
from .running import prepared, run_episode

MOST_EPISODES = 1000
ROOT = Path(__file__).parents[2]
REMOVED = "COUNTERSIGN_REMOVED_GUARD"


@dataclass(frozen=True)
class Guard:
    name: str
    function: str
    """`package.module:Class.method`, under `countersign`."""
    source: str
    """A piece of that function's source, which is replaced by `instead`."""
    caught_by: str
    """A world of the simulation, or a test's id."""
    instead: str = "False"


def _code_objects(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


@contextmanager
def removed(guard):
    """Swaps the function's code, so that every name that it was imported under is affected."""
    module_name, qualified_name = guard.function.split(":")
    module = importlib.import_module(f"countersign.{module_name}")
    found = reduce(getattr, qualified_name.split("."), module)
    function = inspect.unwrap(getattr(found, "fget", None) or getattr(found, "__func__", found))
    whole, own, original = inspect.getsource(module), inspect.getsource(function), function.__code__
    assert guard.source in own, f"{guard.function} no longer has `{guard.source}`. Update guards.py."
    compiled = compile(whole.replace(own, own.replace(guard.source, guard.instead)), module.__file__, "exec")
    function.__code__ = next(code for code in _code_objects(compiled) if code.co_qualname == qualified_name)
    try:
        yield original, function.__code__
    finally:
        function.__code__ = original


def _broken_promise(guard):
    prepared(guard.caught_by)
    for number in range(MOST_EPISODES):
        try:
            with removed(guard):
                run_episode(guard.caught_by, number, Counter())
        except Broken as broken:
            if broken.promise != NO_CRASH:  # a crash might only mean a clumsy removal
                run_episode(guard.caught_by, number, Counter())  # it must pass with the guard
                return f"{guard.caught_by}, episode {number}: {broken.promise}"
    return None


def _failed_test(guard):
    command = [sys.executable, "-m", "pytest", "-qx", "-p", f"{__package__}.plugin", "-p", "no:cacheprovider"]
    environment = os.environ | {REMOVED: guard.name, "PYTHONPATH": os.pathsep.join((str(ROOT / "py"), str(ROOT)))}
    ran = subprocess.run([*command, guard.caught_by], cwd=ROOT, env=environment, capture_output=True, text=True)
    return guard.caught_by if f"FAILED {guard.caught_by}" in ran.stdout else None


def what_goes_red(guard):
    """None if nothing does."""
    return _failed_test(guard) if "::" in guard.caught_by else _broken_promise(guard)
