"""xz for the large start-up files, since a static host offers nothing better than gzip."""

import lzma
from pathlib import Path

from .places import cached, short_hash

# Neither WebAssembly nor bytecode is aligned, hence pb=0. The browser's decoder knows no check but CRC32.
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "dict_size": 4 << 20, "pb": 0, "lc": 4}]


def packed(content: bytes) -> bytes:
    def pack(folder: Path) -> None:
        (folder / "xz").write_bytes(lzma.compress(content, check=lzma.CHECK_CRC32, filters=_FILTERS))

    return (cached(f"packed-{short_hash(content, repr(_FILTERS).encode())}", pack) / "xz").read_bytes()
