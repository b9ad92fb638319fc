"""Rows of cells, kept column by column, since a column is what gets checked and converted."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from operator import itemgetter
from typing import TypeVar

K = TypeVar("K")
T = TypeVar("T")

CELL_END = "\0"


@dataclass(frozen=True)
class Block:
    """Some consecutive rows."""

    columns: Sequence[list[str] | str]
    """The cells, or the cells joined by `CELL_END`. Most of a till's columns are never read, and so stay small."""
    lengths: list[int]
    """How many cells each row has of its own."""

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]]) -> "Block":
        return cls(list(map(list, zip_longest(*rows, fillvalue=""))), list(map(len, rows)))

    def column(self, place: int) -> list[str]:
        cells = self.columns[place] if place < len(self.columns) else [""] * len(self.lengths)
        return cells.split(CELL_END) if isinstance(cells, str) else cells

    def __iter__(self) -> Iterator[list[str]]:
        columns = map(self.column, range(len(self.columns)))
        return (cells[:length] for length, *cells in zip(self.lengths, *columns, strict=True))


class Grid:
    def __init__(self, rows: Sequence[Sequence[str]] = ()) -> None:
        self.width = 0
        self.lengths: list[int] = []
        self._blocks: list[Block] = []
        self._starts: list[int] = []
        self._columns: dict[int, list[str]] = {}
        self._open_block: tuple[int, list[list[str]]] = -1, []
        self.add(Block.of(rows))

    def add(self, block: Block) -> None:
        self._blocks.append(block)
        self._starts.append(len(self))
        self._columns.clear()
        self.lengths += block.lengths
        self.width = max(self.width, len(block.columns))

    def column(self, place: int) -> list[str]:
        """With an empty cell where a row is too short. It is shared, so do not change it."""
        if place not in self._columns:
            cells = self._columns[place] = []
            for block in self._blocks:
                cells += block.column(place)
        return self._columns[place]

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, at: int) -> list[str]:
        at = range(len(self))[at]
        number = bisect_right(self._starts, at) - 1
        if self._open_block[0] != number:
            self._open_block = number, list(self._blocks[number])
        return self._open_block[1][at - self._starts[number]].copy()

    def __iter__(self) -> Iterator[list[str]]:
        return chain.from_iterable(self._blocks)


def looked_up(values: Mapping[K, T], keys: Sequence[K]) -> list[T]:
    """`[values[key] for key in keys]`, in half the time."""
    return list(itemgetter(*keys)(values)) if len(keys) > 1 else [values[key] for key in keys]


def picker(positions: Sequence[int]) -> Callable[[list[T]], list[T]]:
    """Takes the values at these rising positions from any column. Evenly spaced ones, the usual case, are a slice."""
    first, last = (positions[0], positions[-1]) if positions else (0, -1)
    even = range(first, last + 1, positions[1] - first if len(positions) > 1 else 1)
    if positions == even or positions == list(even):
        return itemgetter(slice(even.start, even.stop, even.step))
    pick = itemgetter(*positions)
    return lambda column: list(pick(column))
