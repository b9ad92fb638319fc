"""What the merchant types in: shops, counts, customers' requests, weights, and which items are the same."""

from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field

from ..formats.money import CURRENCIES, currencies_of
from ..kernel.errors import Refusal, invalid
from ..kernel.models import Id, Name
from ..kernel.record import Command, Context, Event, Record, Stamp
from . import barcodes, names
from .model import (
    MOST_SHOPS,
    MOST_UNITS,
    Amount,
    Code,
    CustomerRequest,
    Entry,
    Item,
    Latitude,
    Longitude,
    Minutes,
    Movement,
    Network,
    Quantity,
    Shop,
    Units,
    Weights,
    pair,
)
from .shelves import Shelves, shelves_of

Count = Annotated[Decimal, Field(ge=-MOST_UNITS, le=MOST_UNITS, decimal_places=5)]


def _with(mapping: dict[str, Any], key: str, value: object) -> dict[str, Any]:
    """None takes the key out."""
    return {k: v for k, v in mapping.items() if k != key} if value is None else {**mapping, key: value}


class ShopSaved(Event[Network]):
    shop: Shop
    distances: dict[str, float | None] = {}

    def apply(self, state: Network, stamp: Stamp) -> Network:
        distances = {key: km for key, km in (state.distances | self.distances).items() if km is not None}
        return state.but(shops={**state.shops, self.shop.id: self.shop}, distances=distances)

    def describe(self) -> str:
        return f"Saved the shop {self.shop.name}"


class HomeChosen(Event[Network]):
    shop_id: str
    name: str

    def apply(self, state: Network, stamp: Stamp) -> Network:
        return state.but(home_id=self.shop_id)

    def describe(self) -> str:
        return f"Made {self.name} the default destination"


class ShopRemoved(Event[Network]):
    shop_id: str
    name: str

    def apply(self, state: Network, stamp: Stamp) -> Network:
        parts = ("shops", "files", "entries", "offers", "sheets")
        requests = {key: request for key, request in state.requests.items() if request.shop_id != self.shop_id}
        return state.but(requests=requests, **{part: _with(getattr(state, part), self.shop_id, None) for part in parts})

    def describe(self) -> str:
        return f"Removed the shop {self.name}"


class EntrySet(Event[Network]):
    shop_id: str
    item: Item
    entry: Entry | None
    words: str

    def apply(self, state: Network, stamp: Stamp) -> Network:
        return state.with_entry(self.shop_id, self.item.id, self.entry).remembering(self.item)

    def describe(self) -> str:
        return self.words


class RequestSet(Event[Network]):
    request_id: str
    request: CustomerRequest | None
    words: str

    def apply(self, state: Network, stamp: Stamp) -> Network:
        return state.but(requests=_with(state.requests, self.request_id, self.request))

    def describe(self) -> str:
        return self.words


class WeightsSet(Event[Network]):
    weights: Weights

    def apply(self, state: Network, stamp: Stamp) -> Network:
        return state.but(weights=self.weights)

    def describe(self) -> str:
        return "Changed the weights that sources are ranked by"


class MatchDecided(Event[Network]):
    one: Item
    other: Item
    same: bool | None

    def apply(self, state: Network, stamp: Stamp) -> Network:
        links = state.links
        for one, other in ((self.one.id, self.other.id), (self.other.id, self.one.id)):
            rest = tuple(linked for linked in links.get(one, ()) if linked != other)
            links = _with(links, one, ((*rest, other) if self.same else rest) or None)
        dismissed = _with(state.dismissed, pair(self.one.id, self.other.id), self.same is False or None)
        return state.but(links=links, dismissed=dismissed).remembering(self.one).remembering(self.other)

    def describe(self) -> str:
        verdict = {True: "are the same item", False: "are different items", None: "are no longer matched"}[self.same]
        return f"{self.one.name} and {self.other.name} {verdict}"


def require_room(state: Network, more: int = 1) -> None:
    if len(state.shops) + more > MOST_SHOPS:
        raise Refusal("TOO_LARGE", f"A network holds at most {MOST_SHOPS} shops. Remove some, or leave some out.")


class SaveShop(Command[Network]):
    shop_id: Id | None = None
    name: Name
    own: bool = True
    left_out: bool = False
    currency: Code = ""
    latitude: Latitude | None = None
    longitude: Longitude | None = None
    distance_km: Annotated[float, Field(ge=0, le=20_000)] | None = None
    """From the default destination."""
    pickup_minutes: Minutes | None = None
    reorder_point: Units | None = None
    keep_back: Units | None = None
    contact: Code = ""

    def decide(self, record: Record[Network], context: Context) -> Iterator[ShopSaved]:
        state, home = record.state, record.state.home()
        was = state.shop(self.shop_id) if self.shop_id else Shop(id=context.new_id("s"), name=self.name)
        require_room(state, self.shop_id is None)
        if any(shop.name.casefold() == self.name.casefold() and shop is not was for shop in state.shops.values()):
            raise invalid(f"There is already a shop called {self.name}. Give this one another name.")
        if (self.latitude is None) != (self.longitude is None):
            raise invalid("Give both the latitude and the longitude, or neither.")
        currency = was.currency if self.currency == was.currency else self.currency.upper()
        if currency not in (was.currency, "", *CURRENCIES):
            raise invalid("Give the currency as a three-letter code, such as EUR or USD.")
        if was.peer and (self.own or currency != was.currency):
            raise invalid("This shop sends its own stock sheets, so it stays a neighbour, with the currency they give.")
        typed = self.model_dump(exclude={"shop_id", "left_out", "distance_km", "currency"})
        shop = was.but(**typed, active=not self.left_out, currency=currency)
        distances = {pair(shop.id, home.id): self.distance_km} if home and home.id != shop.id else {}
        yield ShopSaved(shop=shop, distances=distances)

    def undo(self, before: Record[Network], after: Record[Network]) -> Command[Network]:
        if self.shop_id is None:
            return RemoveShop(shop_id=next(reversed(after.state.shops)))
        return SaveShop.of(before.state, before.state.shops[self.shop_id])

    @classmethod
    def of(cls, state: Network, shop: Shop) -> "SaveShop":
        home = state.home()
        return cls(
            **shop.model_dump(exclude={"id", "active", "peer"}),
            shop_id=shop.id,
            left_out=not shop.active,
            distance_km=state.distances.get(pair(shop.id, home.id)) if home else None,
        )


class ChooseCurrency(Command[Network]):
    """For every shop whose files have not said, or have given only a sign that can mean it."""

    currency: Code

    def decide(self, record: Record[Network], context: Context) -> Iterator[ShopSaved]:
        if self.currency not in CURRENCIES:
            raise invalid("Give the currency as a three-letter code, such as EUR or USD.")
        for shop in record.state.shops.values():
            if shop.currency not in CURRENCIES and self.currency in (currencies_of(shop.currency) or CURRENCIES):
                yield ShopSaved(shop=shop.but(currency=self.currency))


class ChooseHome(Command[Network]):
    shop_id: Id

    def decide(self, record: Record[Network], context: Context) -> Iterator[HomeChosen]:
        shop = record.state.shop(self.shop_id)
        if not (shop.own and shop.active):
            raise invalid("The default destination must be one of your own shops.")
        yield HomeChosen(shop_id=shop.id, name=shop.name)


class RemoveShop(Command[Network]):
    shop_id: Id

    def decide(self, record: Record[Network], context: Context) -> Iterator[ShopRemoved]:
        shop = record.state.shop(self.shop_id)
        if any(shop.id in (t.terms.source_id, t.terms.destination_id) for t in record.state.transfers.values()):
            raise Refusal("IN_USE", f"{shop.name} has transfers, so it stays. You can leave it out instead.")
        yield ShopRemoved(shop_id=shop.id, name=shop.name)


def _typed_item(shelves: Shelves, shop: Shop, name: str, sku: str, barcode: str, context: Context) -> Item:
    """The item that the merchant means: one of this shop's, one that they typed before, or else a new one."""
    gtin, wanted = barcodes.read(barcode).gtin, names.words(name)
    for item in shelves.with_gtin(shop.id, gtin) if gtin else ():
        if not names.contradict(item.name, name):
            return item
    for listing in filter(None, (shelves.listings.get(shop.id), shelves.typed)):
        for item in map(listing.item, listing.words.with_words(wanted, 20)):
            ours = shelves.has(shop.id, item.id) or item.id.startswith("t-")
            if ours and names.words(item.name) == wanted and sku in ("", item.sku) and barcode in ("", item.barcode):
                return item
    return Item(id=context.new_id("t"), name=name, sku=sku, barcode=barcode)


class SaveLine(Command[Network]):
    """Adds an item to a shop, or corrects one. A blank field changes nothing."""

    shop_id: Id
    item_id: Id | None = None
    name: Name | None = None
    sku: Code = ""
    barcode: Code = ""
    count: Count | None = None
    price: Amount | None = None
    reorder_point: Units | None = None
    keep_back: Units | None = None

    def decide(self, record: Record[Network], context: Context) -> Iterator[EntrySet]:
        shelves, shop = shelves_of(record), record.state.shop(self.shop_id)
        if shop.peer:
            raise Refusal("NOT_AVAILABLE", f"{shop.name} sends its own stock sheets. Ask them for a new one.")
        if self.item_id:
            item = shelves.item(self.item_id)
        elif self.name:
            item = _typed_item(shelves, shop, self.name, self.sku, self.barcode, context)
        else:
            raise invalid("Give the item a name.")
        line, entry = shelves.line(shop.id, item.id), record.state.entry(shop.id, item.id) or Entry()
        entry = entry.but(**self.model_dump(include={"price", "reorder_point", "keep_back"}, exclude_none=True))
        words = f"Saved {item.name} at {shop.name}"
        if self.count is not None:
            # Transfers may have moved a line that nobody had counted, so the sum so far is not always its count.
            so_far = line.count if line and line.count is not None else sum(m.change for m in entry.movements)
            movement = Movement(change=self.count - so_far, at=context.now, stage="new" if shop.own else "written")
            entry = entry.but(movements=(*entry.movements, movement))
            words = f"Counted {self.count:f} × {item.name} at {shop.name}"
        yield EntrySet(shop_id=shop.id, item=item, entry=entry, words=words)

    def undo(self, before: Record[Network], after: Record[Network]) -> Command[Network]:
        entries = after.state.entries[self.shop_id]
        item_id = next(key for key, entry in entries.items() if entry is not before.state.entry(self.shop_id, key))
        return RestoreLine(shop_id=self.shop_id, item_id=item_id, entry=before.state.entry(self.shop_id, item_id))


class RestoreLine(Command[Network]):
    shop_id: Id
    item_id: Id
    entry: Entry | None

    def decide(self, record: Record[Network], context: Context) -> Iterator[EntrySet]:
        item, shop = shelves_of(record).item(self.item_id), record.state.shop(self.shop_id)
        yield EntrySet(shop_id=shop.id, item=item, entry=self.entry, words=f"Put back {item.name} at {shop.name}")


class AddRequest(Command[Network]):
    shop_id: Id
    item_id: Id
    quantity: Quantity
    need_by: (
        Annotated[datetime, Field(gt=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(2200, 1, 1, tzinfo=UTC))] | None
    ) = None
    note: Code = ""

    def decide(self, record: Record[Network], context: Context) -> Iterator[Event[Network]]:
        shelves, shop = shelves_of(record), record.state.shop(self.shop_id)
        line = shelves.line_like(shop.id, self.item_id)
        item = line.item if line else shelves.item(self.item_id)
        if record.state.entry(shop.id, item.id) is None:
            yield EntrySet(shop_id=shop.id, item=item, entry=Entry(), words=f"Noted {item.name} at {shop.name}")
        request = CustomerRequest(
            id=context.new_id("c"),
            shop_id=shop.id,
            item_id=item.id,
            quantity=self.quantity,
            need_by=self.need_by and self.need_by.astimezone(UTC),  # a form gives the local time
            note=self.note,
        )
        words = f"A customer at {shop.name} wants {self.quantity:,} × {item.name}"
        yield RequestSet(request_id=request.id, request=request, words=words)

    def undo(self, before: Record[Network], after: Record[Network]) -> Command[Network]:
        return CloseRequest(request_id=next(reversed(after.state.requests)))


class CloseRequest(Command[Network]):
    request_id: Id

    def decide(self, record: Record[Network], context: Context) -> Iterator[RequestSet]:
        if request := record.state.requests.get(self.request_id):
            words = f"Closed a customer's request for {shelves_of(record).item(request.item_id).name}"
            yield RequestSet(request_id=request.id, request=None, words=words)

    def undo(self, before: Record[Network], after: Record[Network]) -> Command[Network]:
        return AddRequest(**before.state.requests[self.request_id].model_dump(exclude={"id"}))


class SetWeights(Command[Network]):
    weights: Weights

    def decide(self, record: Record[Network], context: Context) -> Iterator[WeightsSet]:
        if self.weights != record.state.weights:
            yield WeightsSet(weights=self.weights)

    def undo(self, before: Record[Network], after: Record[Network]) -> Command[Network]:
        return SetWeights(weights=before.state.weights)


class DecideMatch(Command[Network]):
    one_id: Id
    other_id: Id
    same: bool | None

    def decide(self, record: Record[Network], context: Context) -> Iterator[MatchDecided]:
        shelves = shelves_of(record)
        yield MatchDecided(one=shelves.item(self.one_id), other=shelves.item(self.other_id), same=self.same)

    def undo(self, before: Record[Network], after: Record[Network]) -> Command[Network]:
        return self.but(same=self.other_id in before.state.links.get(self.one_id, ()) or None)
