"""The files of one build. Whatever is under assets/ is named by its content, so two builds never share a wrong file."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from .packing import packed
from .places import BuildError, Files, hash_files, short_hash, write_tree

MARKER = "countersign-build.txt"


@dataclass
class Site:
    files: Files = field(default_factory=dict)

    def asset(self, name: str, content: bytes) -> str:
        path = PurePosixPath(name)
        address = f"assets/{path.stem}-{short_hash(content)}{path.suffix}"
        self.files[address] = content
        return address

    def folder(self, name: str, files: Files) -> str:
        """For files that refer to each other by name."""
        address = f"assets/{name}-{hash_files(files)}/"
        self.files |= {address + inner: content for inner, content in files.items()}
        return address

    def packed_asset(self, name: str, content: bytes) -> str:
        stem, _, ending = name.partition(".")
        content = packed(content)
        address = f"assets/{stem}-{short_hash(content)}.{ending}.xz"
        self.files[address] = content
        return address

    def write(self, folder: Path) -> None:
        shutil.rmtree(folder / "assets", ignore_errors=True)
        write_tree(folder, {MARKER: b"A rebuild replaces this site's files.\n"} | self.files)


def require_free(folder: Path) -> None:
    """A build replaces an earlier build and nothing else."""
    if folder.exists() and not (folder / MARKER).exists():
        others = [path.name for path in folder.iterdir() if not path.name.startswith(".") and path.name != "CNAME"]
        if others:
            raise BuildError(f"{folder} holds other files, such as {others[0]}. Choose a new or empty folder.")
