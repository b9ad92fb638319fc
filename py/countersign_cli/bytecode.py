"""Python sources to zips of the browser's bytecode, which it would otherwise compile at every start."""

import io
import tempfile
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .fetching import node_program, run
from .places import HERE, RUNTIME, Files, cache_folder, hash_files, read_tree, short_hash


@dataclass(frozen=True)
class Bundle:
    files: Files
    small: bool = True
    """Without docstrings, asserts and most signatures' annotations."""
    deflated: bool = False
    """Otherwise the host's gzip packs it as a whole, which is smaller to send and quicker to import from."""


def unzipped(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def zipped(files: Files, *, deflated: bool = False) -> bytes:
    """The same files always give the same bytes, so an unchanged bundle keeps its address."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(
                zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED if deflated else zipfile.ZIP_STORED
            )
    return buffer.getvalue()


def compiled(bundles: Mapping[str, Bundle], pyodide: Path) -> Files:
    compiler = hash_files(
        read_tree(RUNTIME, "compile.*") | read_tree(HERE, "bytecode.py") | read_tree(pyodide, "package.json")
    )
    folder = cache_folder() / f"bytecode-{compiler}"
    folder.mkdir(exist_ok=True)
    kept = {
        name: folder / f"{short_hash(hash_files(bundle.files).encode(), bytes([bundle.small, bundle.deflated]))}.zip"
        for name, bundle in bundles.items()
    }
    missing = {name: bundle for name, bundle in bundles.items() if not kept[name].exists()}
    if missing:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            jobs = {
                name: Path(scratch, f"{name}.{'small' if bundle.small else 'whole'}.in")
                for name, bundle in missing.items()
            }
            for name, bundle in missing.items():
                sources = {path: content for path, content in bundle.files.items() if path.endswith(".py")}
                jobs[name].write_bytes(zipped(sources))
            run([node_program("node"), RUNTIME / "compile.mjs", pyodide, scratch], "Compiling to bytecode failed.")
            for name, bundle in missing.items():
                others = {path: content for path, content in bundle.files.items() if not path.endswith(".py")}
                jobs[name].write_bytes(
                    zipped(others | unzipped(jobs[name].with_suffix(".out")), deflated=bundle.deflated)
                )
                jobs[name].replace(kept[name])
    return {name: path.read_bytes() for name, path in kept.items()}
