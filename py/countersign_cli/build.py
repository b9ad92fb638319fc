"""Assembles the static site."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from string import Template

from countersign import pages

from . import bundles, fetching
from .documents import document, root_of
from .notices import notices
from .places import PACKAGE, WEB, Files, hash_files, read_tree, short_hash
from .site import Site, require_free

_STARTUP_MODULE = re.compile(r"/(pyodide-|pyscript-)\w+/.*js$|/js-\w+/(idb|idiomorph|python|snapshots)\.js$")
_PYSCRIPT_FILES = ("core*.js", "toml-V*.js", "error-*.js")


def _picked(folder: Path, *patterns: str) -> Files:
    return {name: data for pattern in patterns for name, data in read_tree(folder, pattern).items()}


def _template(name: str, **values: str) -> bytes:
    return Template((WEB / name).read_text("utf-8")).substitute(values).encode()


def _javascript(site: Site, modules: Path) -> dict[str, str]:
    scripts = read_tree(WEB / "static/js") | {
        "idb.js": (modules / "idb/build/index.js").read_bytes(),
        "idiomorph.js": (modules / "idiomorph/dist/idiomorph.min.js").read_bytes() + b"\nexport { Idiomorph };\n",
    }
    return {
        "js": site.folder("js", scripts),
        "pyodide": site.folder("pyodide", _picked(modules / "pyodide", "pyodide.mjs", "pyodide.asm.*")),
        "pyscript": site.folder("pyscript", _picked(modules / "@pyscript/core/dist", *_PYSCRIPT_FILES)),
        "highs": site.folder("highs", _picked(modules / "highs/build", "highs.mjs", "highs.wasm")),
        "polyfill": site.asset("polyfill.js", (modules / "@w3c/webmcp-polyfill/dist/polyfill.js").read_bytes()),
    }


def _service_worker(files: Files, build_id: str) -> bytes:
    hashes = {
        name: "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode() for name, data in files.items()
    }
    return f"const BUILD = {json.dumps({'id': build_id, 'files': hashes}, indent=1)};\n".encode() + (
        (WEB / "sw.js").read_bytes()
    )


def assemble(*, token: str = "", data: Sequence[Path] = ()) -> Site:
    modules, wheels = fetching.node_modules(), fetching.wheels()
    by_module = {module: pages.load(module) for module in pages.MODULES}
    every_page = list(by_module.values())
    workspaces = {module: module.split(".")[1] for module in by_module}
    python = bundles.python(modules, wheels, dict.fromkeys(workspaces.values()), data)

    site = Site(read_tree(WEB / "static/root"))
    site.files["licenses.txt"] = notices(modules, [wheel for bundle in wheels.values() for wheel in bundle])
    assets = _javascript(site, modules)
    assets["pydanticCore"] = site.asset("pydantic-core.wasm", python.pydantic_core)
    assets["main"] = site.asset("main.py", (WEB / "static/main.py").read_bytes())
    zips = {
        name: site.asset(f"{name}.zip" if name == "rest" else f"{name}.data", content)
        for name, content in python.zips.items()
    }
    shared_style = b"".join(read_tree(WEB / "static/styles").values())

    documents = []
    for module, page in [("", None), *by_module.items()]:
        workspace = [workspaces[module]] if page else []
        code = {zips[name]: f"/app/{name}.zip" for name in ("packages", "shared", *workspace)}
        files = "\n".join(f'"../../{address}" = "{path}"' for address, path in code.items())
        style = b"".join(css for name in workspace for css in read_tree(PACKAGE / name, "*.css").values())
        config = _template("pyscript.toml", interpreter=f"{root_of(page)}{assets['js']}interpreter.js", files=files)
        links = {
            "js": assets["js"],
            "main_py": assets["main"],
            "style": site.asset("style.css", shared_style + style),
            "config": site.folder("config", {"pyscript.toml": config}),
        }
        engine = [assets["pyodide"] + "pyodide.asm.wasm", zips["stdlib"]]
        after_engine = [assets["pydanticCore"], *code, assets["main"]]
        boot = {
            "page": module,
            "assets": assets | {"stdlib": zips["stdlib"], "rest": zips["rest"]},
            "code": code,
            "modules": [address for address in site.files if _STARTUP_MODULE.search(address)],
            "pyodideInfo": json.loads((modules / "pyodide/pyodide-lock.json").read_bytes())["info"],
            "libraries": {name: zips[name] for name in python.libraries},
            "engine": {address: len(site.files[address]) for address in engine},
            "afterEngine": {address: len(site.files[address]) for address in after_engine},
        }
        documents.append((page, links, boot))

    def draw(build_id: str) -> Files:
        return {
            f"{page.address if page else ''}index.html": document(
                page, every_page, links, boot | {"build": build_id}, token
            )
            for page, links, boot in documents
        }

    build_id = short_hash(hash_files(site.files | draw("")).encode(), (WEB / "sw.js").read_bytes())
    site.files |= draw(build_id)
    site.files |= {"sw.js": _service_worker(site.files, build_id), ".nojekyll": b""}
    return site


def build(folder: Path, *, token: str = "", data: Sequence[Path] = ()) -> None:
    require_free(folder)
    assemble(token=token, data=data).write(folder)
