"""Runs inside Pyodide: turns each `NAME.OPTIMIZE.in` zip of sources into a `.out` zip of bytecode."""

import marshal
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

# Flags say "hash-based, unchecked": there is no source beside it to compare with.
HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)

for job in Path("/jobs").glob("*.in"):
    with zipfile.ZipFile(job) as sources, zipfile.ZipFile(job.with_suffix(".out"), "w") as compiled:
        for name in sources.namelist():
            # Pyodide reads its own docstrings while it starts.
            optimize = 0 if name.startswith(("pyodide/", "_pyodide/")) else int(job.suffixes[0][1:])
            code = compile(sources.read(name), name, "exec", dont_inherit=True, optimize=optimize)
            compiled.writestr(name + "c", HEADER + marshal.dumps(code))
