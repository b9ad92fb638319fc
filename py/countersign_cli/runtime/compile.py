"""Runs inside Pyodide: turns each `NAME.SIZE.in` zip of sources into a `.out` zip of bytecode."""

import ast
import marshal
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

# Flags say "hash-based, unchecked": there is no source beside it to compare with.
HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
NO_DOCSTRINGS = 2
BLIND_DECORATORS = {"property", "classmethod", "staticmethod", "cached_property", "cache", "remembered", "overload"}


def _drop_signatures(module: ast.Module) -> None:
    """Each annotated function compiles to two. Only a decorator, such as pydantic's, could read the second."""
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and all(
            ast.unparse(decorator).partition("(")[0] in BLIND_DECORATORS for decorator in node.decorator_list
        ):
            node.returns = None
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None


def _name_dataclasses(module: ast.Module) -> None:
    """A dataclass with no docstring composes one from its signature, which takes longer than all else it does."""
    for node in ast.walk(module):
        if isinstance(node, ast.ClassDef) and any("dataclass" in ast.unparse(d) for d in node.decorator_list):
            naming = ast.Assign([ast.Name("__doc__", ast.Store())], ast.Constant(node.name))
            node.body.append(ast.fix_missing_locations(ast.copy_location(naming, node)))


def _bytecode(name: str, source: bytes, *, small: bool) -> bytes:
    module = ast.parse(source, name)
    if small:
        _drop_signatures(module)
        _name_dataclasses(module)
    optimize = NO_DOCSTRINGS if small else 0
    return HEADER + marshal.dumps(compile(module, name, "exec", dont_inherit=True, optimize=optimize))


for job in Path("/jobs").glob("*.in"):
    with zipfile.ZipFile(job) as sources, zipfile.ZipFile(job.with_suffix(".out"), "w") as compiled:
        for name in sources.namelist():
            # Pyodide reads its own docstrings and signatures while it starts.
            small = job.suffixes[0] == ".small" and not name.startswith(("pyodide/", "_pyodide/"))
            compiled.writestr(name + "c", _bytecode(name, sources.read(name), small=small))
