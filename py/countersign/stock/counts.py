"""One shop's imported counts, stored column by column, and the indexes that are kept for each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import compress, islice, repeat
from math import inf
from operator import add, lt
from weakref import WeakValueDictionary

from pydantic_core import from_json, to_json

from ..formats.grids import looked_up
from ..kernel.errors import invalid
from ..kernel.lifecycle import PayloadStored
from ..kernel.memo import remembered
from ..kernel.models import Frozen
from . import barcodes
from .model import CountFile, Item
from .word_index import WordIndex

NOT_STOCKED = "not stocked"
NO_ROW = -1
_BEFORE_CELL = "\0"


class Counts(Frozen):
    """Cells are canonical text: `12`, `-1`, `2.5`, `not stocked` or blank; `19.90` or `19.90 EUR`.

    A column that the file lacks is an empty list.
    """

    ids: list[str]
    keys: list[str]
    """What the till knows each line by, which finds it again in the next export."""
    names: list[str]
    counts: list[str]
    skus: list[str] = []
    barcodes: list[str] = []
    prices: list[str] = []
    reorder_points: list[str] = []
    keep_backs: list[str] = []
    on_hands: list[str] = []
    """Where the till's own figure includes stock that is not for sale, and so differs from the count."""
    on_orders: list[str] = []
    """What the till itself says is incoming."""
    rows: list[int] = []
    """Each line's row in the file as exported, as a spreadsheet numbers it, or `NO_ROW`."""


def cell(column: Sequence[str], position: int) -> str:
    return column[position] if column else ""


def number(text: str) -> Decimal | None:
    return None if text in ("", NOT_STOCKED) else Decimal(text)


@remembered()
def keys_from(*columns: list[str]) -> list[str]:
    # A file may or may not have the columns of options that nothing uses, so empty endings count for nothing.
    while len(columns) > 1 and not any(columns[-1]):
        columns = columns[:-1]
    if len(columns) < 2:
        return columns[0] if columns else []
    keys = map("\t".join, zip(*columns, strict=True))
    return list(keys if all(columns[-1]) else map(str.rstrip, keys))


def _described_keys(counts: Counts) -> list[str]:
    """The keys of a file that has none of its own."""
    return keys_from(*filter(None, [counts.names, counts.skus, counts.barcodes]))


class Listing:
    """`Counts`, with each index made when it is first wanted."""

    def __init__(self, counts: Counts) -> None:
        self.columns = counts
        self.look_alikes: dict[Item, list[tuple[Item, str]]] = {}
        self._low: dict[float, list[str]] = {}
        self.preparing = self._prepare()

    def _prepare(self) -> Iterator[object]:
        """Makes the indexes a step at a time."""
        yield self.positions
        yield self.by_gtin
        yield from self.words.steps

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(zip(self.columns.ids, range(len(self.columns.ids)), strict=True))

    @cached_property
    def words(self) -> WordIndex:
        return WordIndex(self.columns.names, self.columns.skus)

    @cached_property
    def by_gtin(self) -> tuple[dict[str, int], dict[str, list[int]]]:
        """The last position of each GTIN, and the earlier ones of the few that repeat."""
        gtins = barcodes.read_all(self.columns.barcodes)
        last = dict(zip(gtins, range(len(gtins)), strict=True))
        last.pop("", None)
        earlier: dict[str, list[int]] = {}
        if len(last) + gtins.count("") < len(gtins):
            for position, gtin in enumerate(gtins):
                if gtin and last[gtin] != position:
                    earlier.setdefault(gtin, []).append(position)
        return last, earlier

    @cached_property
    def _by_code(self) -> dict[str, int]:
        return dict(zip(self.columns.barcodes, range(len(self.columns.barcodes)), strict=True))

    def with_code(self, code: str) -> list[int]:
        """A barcode as it is written, such as a shop's own label, which is no GTIN."""
        return [self._by_code[code]] if code in self._by_code else []

    def item(self, position: int) -> Item:
        columns = self.columns
        sku, barcode = cell(columns.skus, position), cell(columns.barcodes, position)
        return Item(id=columns.ids[position], name=columns.names[position], sku=sku, barcode=barcode)

    def with_gtin(self, gtin: str) -> list[int]:
        last, earlier = self.by_gtin
        return [*earlier.get(gtin, ()), last[gtin]] if gtin in last else []

    def low(self, default_point: float) -> list[str]:
        """The items that were below their reorder point, or oversold, when counted, even with what was on order."""
        if default_point not in self._low:
            columns = self.columns
            counts = {count: inf if count in ("", NOT_STOCKED) else float(count) for count in set(columns.counts)}
            points = {point: float(point or default_point) for point in set(columns.reorder_points)}
            levels = looked_up(points, columns.reorder_points) if points else repeat(default_point)
            expected: Iterable[float] = looked_up(counts, columns.counts)
            if orders := {order: int(order or 0) for order in set(columns.on_orders)}:
                expected = map(add, expected, looked_up(orders, columns.on_orders))
            self._low[default_point] = list(compress(columns.ids, map(lt, expected, levels)))
        return self._low[default_point]


_by_hash: WeakValueDictionary[str, Listing] = WeakValueDictionary()


def listing(payload_hash: str, counts: Counts | str) -> Listing:
    """The one `Listing` of a payload, for as long as anything uses it."""
    found = _by_hash.get(payload_hash)
    if found is None:
        found = Listing(loaded(counts) if isinstance(counts, str) else counts)
        _by_hash[payload_hash] = found
    return found


def stored(counts: Counts, label: str) -> PayloadStored:
    return PayloadStored.of(as_text(counts), label)


def as_text(counts: Counts) -> str:
    """The rows and each column's length in JSON, then every cell after a NUL. Joining is much quicker than JSON."""
    columns = {name: column for name, column in counts if column and name != "rows"}
    if counts.keys and counts.keys[0].startswith(counts.names[0]) and counts.keys == _described_keys(counts):
        del columns["keys"]  # they would be two fifths of it
    sizes = {name: len(column) for name, column in columns.items()}
    head = to_json({"rows": counts.rows, "sizes": sizes}).decode()
    text = _BEFORE_CELL.join([head, *map(_BEFORE_CELL.join, columns.values())])
    if text.count(_BEFORE_CELL) != sum(sizes.values()):
        raise invalid("An item's name or code holds an invisible control character (U+0000). Remove it.")
    return text


def loaded(text: str) -> Counts:
    cells = iter(text.split(_BEFORE_CELL))
    head = from_json(next(cells))
    columns = {name: list(islice(cells, size)) for name, size in head["sizes"].items()}
    counts = Counts.model_validate({"ids": [], "keys": [], "names": [], "counts": [], "rows": head["rows"]} | columns)
    return counts if counts.keys else counts.but(keys=_described_keys(counts))


@remembered(2)
def listings(files: Mapping[str, CountFile], payloads: Mapping[str, str]) -> dict[str, Listing]:
    return {shop_id: listing(file.lines, payloads[file.lines]) for shop_id, file in files.items()}
