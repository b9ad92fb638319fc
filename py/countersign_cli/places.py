"""Where the build finds its inputs and keeps what it has fetched or compiled."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import countersign

HERE = Path(__file__).parent
RUNTIME = HERE / "runtime"
PACKAGE = Path(countersign.__file__).parent
#: index.html, sw.js and static/: inside the package when installed from a wheel, else at the top of the checkout.
WEB = HERE / "web" if (HERE / "web").is_dir() else HERE.parents[1]

Files = dict[str, bytes]


class BuildError(Exception):
    """Its message is for the person who ran the command."""


def short_hash(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:12]


def hash_files(files: Files) -> str:
    return short_hash(*(part for name in sorted(files) for part in (name.encode(), files[name])))


def read_tree(folder: Path, pattern: str = "**/*") -> Files:
    paths = (path for path in sorted(folder.glob(pattern)) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_tree(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def cache_folder() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("COUNTERSIGN_CACHE") or caches / "countersign").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """A folder that is made once. It appears whole or not at all, even with two builds at once."""
    folder = cache_folder() / name
    if not folder.exists():
        draft = Path(tempfile.mkdtemp(dir=folder.parent, prefix="draft-"))
        try:
            make(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.exists():
                    raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return folder
