"""Questions about a whole column of text, put to its cells joined together and not to each in turn."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from .cells import unguard
from .grids import CELL_END

_PRINTABLE_ASCII = bytes(range(ord(" "), ord("~") + 1))
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")


def visible(text: str) -> str:
    """Without control characters or a terminal's colour codes."""
    return _INVISIBLE.sub("", text).replace("\xa0", " ")


def tidied(cells: list[str], longest: int | None = None) -> tuple[list[str], list[int]]:
    """The cells trimmed, without control characters, and without the apostrophe that guards a formula in our exports.

    Also the positions of those that are longer than `longest`.
    """
    together = f"{CELL_END}{CELL_END.join(cells)}{CELL_END}"
    others = together.encode(errors="surrogatepass").translate(None, _PRINTABLE_ASCII)
    printable = others.replace(b"\0", b"", max(len(cells), 1) + 1).decode(errors="surrogatepass").isprintable()
    if not printable:
        cells = [cell if cell.isprintable() else visible(cell) for cell in cells]
    if "'" in together and (not printable or f"{CELL_END}'" in together or ";'" in together):
        cells = [unguard(cell) if "'" in cell else cell for cell in cells]
    if not printable or (" " in together and (f" {CELL_END}" in together or f"{CELL_END} " in together)):
        cells = [cell.strip() for cell in cells]
    # The pattern leaps `longest` characters at a time, back to the nearest boundary.
    if longest is None or (printable and re.fullmatch(f"(?s:.{{0,{longest}}}{CELL_END})*+", together)):
        return cells, []
    return cells, [at for at, cell in enumerate(cells) if len(cell) > longest]


def containing(cells: Sequence[str], words: Sequence[str]) -> Iterator[int]:
    """The positions of the cells that contain each word. Case is ignored in ASCII letters only."""
    together = CELL_END.join(cells).encode(errors="replace").lower()
    if together.count(0) >= len(cells) > 0:  # a cell holds the boundary itself
        yield from containing([cell.replace(CELL_END, " ") for cell in cells], words)
        return
    for word in [word.encode(errors="replace").lower() for word in words]:
        if word[0] in together:  # one byte is found much more quickly, and rules out another script
            yield from accumulate(piece.count(0) for piece in together.split(word)[:-1])
