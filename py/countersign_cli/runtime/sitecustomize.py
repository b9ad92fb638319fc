"""Runs in the browser before Pyodide's own imports. It finds pydantic-core, and makes importing quicker."""

import gc
import sys
import zipimport
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, ModuleSpec

# The name under which static/js/python.js links it.
_PYDANTIC_CORE = "/app/pydantic_core.so"


class _PydanticCoreFinder:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name != "pydantic_core._pydantic_core":
            return None
        return ModuleSpec(name, ExtensionFileLoader(name, _PYDANTIC_CORE), origin=_PYDANTIC_CORE)


def _filename(importer: zipimport.zipimporter, name: str) -> str:
    """The standard one loads the module's code just to learn this, so each would be loaded twice."""
    ending = "/__init__.pyc" if importer.is_package(name) else ".pyc"
    return f"{importer.archive}/{importer.prefix}{name.rpartition('.')[2]}{ending}"


def import_ahead(archive: str) -> None:
    """Uses the wait for the next download. A start-up bundle holds only what starting imports anyway."""
    from contextlib import suppress
    from zipfile import ZipFile

    with ZipFile(archive) as bundle:
        names = [name for name in bundle.namelist() if name.endswith(".pyc") and not name.startswith("pyscript/")]
    for name in names:
        with suppress(ImportError):  # it needs a module that has not arrived, and is imported again when wanted
            import_module(name.removesuffix(".pyc").removesuffix("/__init__").replace("/", "."))
    # A bundle that was looked for before it had arrived is remembered as missing.
    sys.path_importer_cache.clear()


# Start-up makes little garbage and many objects to look through. `browser/main.py` turns this back on.
gc.disable()
sys.meta_path.append(_PydanticCoreFinder())
zipimport.zipimporter.get_filename = _filename  # type: ignore[assignment]
