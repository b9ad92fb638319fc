"""Two columns that follow from the rest of a file, and so are neither made nor stored until they are wanted."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from ..formats.text_column import LazyTexts, TextColumn


class Numbered(LazyTexts):
    """The ids of lines that are all new: `i3-1`, `i3-2` and so on."""

    def __init__(self, prefix: str, size: int) -> None:
        self.prefix = prefix
        self._numbers = range(1, size + 1)

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[str]:
        return iter(self._made)

    @cached_property
    def _made(self) -> list[str]:
        prefix = self.prefix
        return [f"{prefix}{number}" for number in self._numbers]

    def at(self, position: int) -> str:
        return f"{self.prefix}{position + 1}"


class _NumberedPositions(Mapping[str, int]):
    def __init__(self, ids: Numbered) -> None:
        self._ids = ids

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __getitem__(self, item_id: str) -> int:
        number = item_id.removeprefix(self._ids.prefix)
        position = int(number) - 1 if number.isdecimal() and len(number) < 10 else -1
        if not (0 <= position < len(self) and self._ids.at(position) == item_id):
            raise KeyError(item_id)
        return position


def positions_of(ids: Sequence[str]) -> Mapping[str, int]:
    return _NumberedPositions(ids) if isinstance(ids, Numbered) else dict(zip(ids, range(len(ids)), strict=True))


class Keys(LazyTexts):
    """Each line's cells in some columns, joined by tabs."""

    def __init__(self, *columns: Sequence[str]) -> None:
        self.columns = [column for column in columns if column]

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def __iter__(self) -> Iterator[str]:
        return iter(self._made)

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, Keys) and self.columns == other.columns) or super().__eq__(other)

    def at(self, position: int) -> str:
        return "\t".join(column[position] for column in self.columns).rstrip()

    @cached_property
    def _made(self) -> list[str]:
        # A file may or may not have the columns of options that nothing uses, so empty endings count for nothing.
        return list(map(str.rstrip, map("\t".join, zip(*self.columns, strict=True))))

    def differ_by(self, column: Sequence[str]) -> bool:
        """True if this one of the columns is enough to show that no two keys are equal."""
        is_mine = any(column is mine for mine in self.columns)
        return is_mine and len(set(column)) == len(self) and not any(TextColumn.of(c).holds("\t") for c in self.columns)
