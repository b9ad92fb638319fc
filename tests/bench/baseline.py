"""The yardstick: an ordinary, self-hosted PyScript page that uses pydantic, defines 80 models and echoes."""

from countersign_cli import fetching
from countersign_cli.places import read_tree

PYDANTIC_WHEELS = ("pydantic", "annotated_types", "typing_")
PAGE = """<!doctype html><title>Baseline</title><link rel="icon" href="data:,">
<script type="module" src="pyscript/core.js"></script>
<script type="py" src="main.py" config="pyscript.toml"></script>
"""
MAIN = """
import asyncio, csv, datetime, decimal, hashlib, json, uuid
from typing import Annotated, Literal
import js
from pydantic import BaseModel, Field, create_model
from pyodide.ffi import create_proxy, to_js

class Base(BaseModel, extra="forbid", frozen=True): ...

models = [
    create_model(f"M{i}", __base__=Base, a=(Annotated[int, Field(ge=1, le=10)], 1),
                 b=(Annotated[str, Field(max_length=80)], ""), c=(Literal["x", "y"], "x"),
                 d=(list[str], []), e=(datetime.date | None, None))
    for i in range(80)
]
schemas = [model.model_json_schema() for model in models[:25]]

async def execute(arguments, *_):
    return models[0].model_validate_json(js.JSON.stringify(arguments)).model_dump_json()

tool = {"name": "echo", "description": "Echo", "inputSchema": schemas[0], "execute": create_proxy(execute)}
js.document.modelContext.registerTool(to_js(tool))
"""


def files():
    modules = fetching.node_modules()
    wheels = {w.name: w.read_bytes() for w in fetching.wheels()["startup"] if w.name.startswith(PYDANTIC_WHEELS)}
    unpack = [f'"./{name}" = "/lib/python3.14/site-packages/*"' for name in wheels]
    config = "\n".join(['interpreter = "./pyodide/pyodide.mjs"', "[files]", *unpack])
    return {
        **{f"pyodide/{name}": data for name, data in read_tree(modules / "pyodide").items()},
        **{f"pyscript/{name}": data for name, data in read_tree(modules / "@pyscript/core/dist", "*.js").items()},
        **wheels,
        "pyscript.toml": config.encode(),
        "main.py": MAIN.encode(),
        "index.html": PAGE.encode(),
    }
