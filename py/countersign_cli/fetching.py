"""Gets the pinned runtime from npm and PyPI, once."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from .places import RUNTIME, BuildError, cached, hash_files, read_tree, short_hash

OLDEST_NODE = 20
# markupsafe has no wasm wheel; any platform's wheel runs on its pure fallback.
_FOR_PYODIDE = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--platform=manylinux2014_x86_64"]


class Pin(BaseModel):
    version: str
    sha256: str


def run(command: list[str | Path], failure: str, folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        last_words = "\n".join((done.stderr or done.stdout).strip().splitlines()[-8:])
        raise BuildError(f"{failure}\n{last_words}")
    return done.stdout


def node_program(name: str) -> str:
    """The path of `node` or `npm`."""
    path = shutil.which(name)
    if path is None:
        raise BuildError(f"The build needs Node.js {OLDEST_NODE} or later with npm, and `{name}` is not on PATH.")
    if name == "node":
        version = run([path, "--version"], "Node.js did not start.").strip()
        if int(version.lstrip("v").split(".")[0]) < OLDEST_NODE:
            raise BuildError(f"The build needs Node.js {OLDEST_NODE} or later, and found {version}.")
    return path


def node_modules() -> Path:
    manifests = read_tree(RUNTIME, "package*.json")

    def install(folder: Path) -> None:
        node_program("node")
        command: list[str | Path] = [node_program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        print("Fetching Pyodide and PyScript from npm (first use only)…", file=sys.stderr)
        for name, content in manifests.items():
            (folder / name).write_bytes(content)
        run([*command, "--fetch-retries=1"], "npm could not fetch the runtime. First use needs its registry.", folder)

    return cached(f"npm-{hash_files(manifests)}", install) / "node_modules"


def wheels() -> dict[str, list[Path]]:
    """The wheels of each bundle."""
    text = (RUNTIME / "wheels.toml").read_text(encoding="utf-8")
    bundles = TypeAdapter(dict[str, dict[str, Pin]]).validate_python(tomllib.loads(text))

    def download(folder: Path) -> None:
        print("Fetching the browser's Python libraries from PyPI (first use only)…", file=sys.stderr)
        pins = [pin for bundle in bundles.values() for pin in bundle.items()]
        wanted = folder / "requirements.txt"
        wanted.write_text("".join(f"{name}=={pin.version} --hash=sha256:{pin.sha256}\n" for name, pin in pins))
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--retries=1"]
        run(
            [*pip, *_FOR_PYODIDE, "--dest", folder, "--requirement", wanted],
            "pip could not fetch the browser's libraries. First use needs PyPI.",
        )

    folder = cached(f"wheels-{short_hash(text.encode())}", download)
    by_name = {path.name.split("-")[0].lower(): path for path in folder.glob("*.whl")}
    return {bundle: [by_name[name] for name in pins] for bundle, pins in bundles.items()}
