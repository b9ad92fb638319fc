"""The preview of a table of counts, and the one command that imports it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time

import htpy as h

from ...formats import shown
from ...kernel.lifecycle import PayloadStored
from ...kernel.locales import locally, plainly
from ...ui.importing import COLUMNS_GROUP, ImportRequest, Interview, Preview
from ...ui.parts import count
from ...ui.table_import import TableImport
from ..counts import Counts
from ..imports import CountsImported, ImportCounts
from ..listings import Listing, for_the_board, listing
from ..model import MOST_SHOPS, CountFile, Entry, Network, Shop
from ..shelves import Shelves, shelves_of
from ..shop_edits import require_room
from ..stored_counts import as_text, loaded, stored
from ..tills import TILLS
from . import carrying, drawing, identities, products
from .carrying import Moved
from .differences import Difference, difference
from .layouts import COLUMNS, LANDMARKS, Layout, recognise
from .placing import SHOPS_GROUP, place, with_currencies
from .reading import Location, read_locations
from .transfer_questions import carried_over
from .write_back import as_exported, write_back

CHANGES_SHOWN = 30


@dataclass(frozen=True)
class _Job:
    request: ImportRequest[Network]
    reading: TableImport
    layout: Layout
    shelves: Shelves
    _item_lists: dict[int, tuple[Counts, PayloadStored]] = field(default_factory=dict)

    @property
    def interview(self) -> Interview:
        return self.request.interview

    def preview(self, summary: str, confirm: ImportCounts | None = None, body: h.Node = None) -> Preview:
        return self.reading.preview(f"{TILLS[self.layout.till].title}: {summary}", confirm, body)

    async def payload(self, text: str, label: str, encoded: bytes | None = None) -> PayloadStored:
        return await PayloadStored.of_long(text, label, self.request.door.host.vault, encoded)

    async def payloads_of(self, shop: Shop, lines: Counts) -> tuple[PayloadStored, PayloadStored]:
        """Its items and its figures. A later file can share either, so neither is labelled with this one's name."""
        items, figures = lines.item_part(), lines.figure_part()
        kept = self._item_lists.get(id(items.names))  # locations that share a list hold the very same names
        if not kept or kept[0] != items:
            where = shop.name + " and the file's other locations" * bool(figures.places)
            kept = items, await self.payload(as_text(items), f"the list of items at {where}")
            self._item_lists[id(items.names)] = kept
        return kept[1], await self.payload(as_text(figures), f"the counts of {shop.name}")


async def preview_table(request: ImportRequest[Network]) -> Preview:
    with locally():
        return await _preview(request)


async def _preview(request: ImportRequest[Network]) -> Preview:
    reading = await TableImport.open(request, [*COLUMNS, *LANDMARKS])
    layout = recognise(reading.table)
    reading.match(COLUMNS, known=layout.known, ask=layout.ask)
    job = _Job(request, reading, layout, shelves_of(request.door.record))
    if not reading.places.keys() & {"name", "sku", "barcode"}:
        reading.problem(None, "Choose the column that holds each item's name.")
        return job.preview(f"{count(reading.table.size, 'row')}.")
    if layout.ask and "name" not in reading.places:
        job.interview.note("No column is chosen for Name, so each item is called by its SKU or barcode.")
    locations = await read_locations(reading, layout, request.progress)
    has_counts = "quantity" in reading.places or bool(layout.places)
    if len(locations) > MOST_SHOPS:
        reading.problem(None, f"This has over {MOST_SHOPS} locations. Is the right column chosen as the location?")
    elif not (reading.blocked or (locations and locations[0].lines.keys)):
        reading.problem(None, "There are no items in it.")
    elif locations and layout.till == "shopify-products":
        shop_ids = products.shops_to_join(job.shelves, locations[0].lines, job.interview)
        if shop_ids is not None or not has_counts:
            return _preview_products(job, locations[0].lines, shop_ids or [])
    elif not has_counts:
        options = [("without", "Import the items, uncounted")]
        if not job.interview.ask("no-counts", "No column of counts", options, group=COLUMNS_GROUP):
            reading.problem(None, "No column of counts was found. Choose it under Quantity, or import without counts.")
    if reading.blocked:
        return job.preview(f"{count(reading.table.size, 'row')}.")
    return await _preview_counts(job, locations)


def _product_payload(job: _Job, lines: Counts) -> PayloadStored:
    return stored(lines.but(ids=lines.keys), f"the products in {job.request.upload.name}")


def _preview_products(job: _Job, lines: Counts, shop_ids: list[str]) -> Preview:
    state, name = job.shelves.state, job.request.upload.name
    payloads, files, found = products.join_all(job.shelves, shop_ids, lines)
    shops = with_currencies(job.shelves, [state.shops[key] for key in shop_ids], [lines] * len(shop_ids), job.interview)
    kept = _product_payload(job, lines)
    words = f"Took barcodes and prices from {name}"
    imported = CountsImported(shops=shops, files=files, product_file=kept.hash, words=words)
    joins = [
        f"{shown.number(found[key])} of the {count(files[key].size, 'line')} at {state.shops[key].name}"
        for key in shop_ids
    ]
    outcome = (
        f"It gives barcodes and prices to {', and '.join(joins)}. No count changes."
        if joins
        else "It has no counts that can be used. Its barcodes and prices are kept for your Shopify inventory file: "
        "import that next."
    )
    confirm = ImportCounts(previewed=state, payloads=[kept, *payloads], imported=imported)
    return job.preview(f"{count(len(lines.keys), 'variant')}. {outcome}", confirm, drawing.first_lines(lines))


def _with_ids(job: _Job, shops: Sequence[Shop], locations: Sequence[Location]) -> list[Counts]:
    shelves, state, family = job.shelves, job.shelves.state, TILLS[job.layout.till].family
    # These tills' keys are the same in every export of one business, whichever locations it covers.
    siblings = state.own_shops() if family in ("shopify", "square") and any(shop.own for shop in shops) else []
    earlier = [
        shelves.listings[shop_id].catalogue
        for shop_id in dict.fromkeys(shop.id for shop in (*siblings, *shops))
        if shop_id in state.files and TILLS[state.files[shop_id].layout].family == family
        if len(shops) > 1 or shop_id != shops[0].id  # `identified` gives a shop its own ids
    ]
    files = identities.numbered(state.imports + 1, [location.lines for location in locations], earlier)
    if family == "shopify" and job.layout.till != "shopify-products":
        files = [products.as_before(shelves, shop.id, lines) for shop, lines in zip(shops, files, strict=True)]
        if state.product_file:
            kept = loaded(job.request.door.record.payloads[state.product_file])
            files = [products.joined(lines, kept, same_names=True)[0] for lines in files]
        if not any(any(lines.barcodes) or any(lines.prices) for lines in files):
            job.interview.note(
                "Shopify's inventory file has no barcodes or prices. Import its product file to add them."
            )
    return identities.identified(shelves, [shop.id for shop in shops], files)


def _counted_at(job: _Job) -> datetime:
    """No till puts the date inside its file, and Square puts it in the name."""
    now, in_name = job.request.door.host.now(), re.search(r"20\d\d-\d\d-\d\d", job.request.upload.name)
    today = now.astimezone().date()
    likely = in_name[0] if in_name else str(today)
    answer = job.interview.ask("counted-on", "Exported on", (), likely, group=SHOPS_GROUP, input_type="date")
    try:
        day = date.fromisoformat(answer)
    except ValueError:
        day = date.max
    if not date(2000, 1, 1) <= day <= today:
        job.interview.block("Give the day of the export: today or earlier.")
        return now
    return now if day == today else datetime.combine(day, time(12)).astimezone(UTC)


async def _difference(job: _Job, shop: Shop, after: Listing, entries: Mapping[str, Entry]) -> Difference:
    await job.request.progress(f"Comparing {shop.name} with what is here…")
    found = difference(job.shelves, shop.id, after, entries, CHANGES_SHOWN)
    if found.removed > found.added + found.remaining:
        job.interview.note(
            f"Most of what {shop.name} lists now is not in this file, and will go. Is it the whole export?"
        )
    return found


def _size(files: Mapping[str, CountFile]) -> str:
    return f"{count(sum(file.size for file in files.values()), 'line')} at {count(len(files), 'location')}"


async def _preview_counts(job: _Job, locations: list[Location]) -> Preview:
    shelves, state, name, progress = job.shelves, job.shelves.state, job.request.upload.name, job.request.progress
    shops = place(shelves, locations, job.layout.till, name, job.interview)
    require_room(state, sum(shop.id not in state.shops for shop in shops))
    await progress("Finding the items that are already here…")
    files = _with_ids(job, shops, locations)
    shops, counted_at = with_currencies(shelves, shops, files, job.interview), _counted_at(job)
    same_counts = all(
        (old := shelves.listings.get(shop.id)) and (old.columns.keys, old.columns.counts) == (lines.keys, lines.counts)
        for shop, lines in zip(shops, files, strict=True)
        if shop.id in state.shops
    )
    export = None
    if any(shop.own and location.write is not None for shop, location in zip(shops, locations, strict=True)):
        await progress("Keeping the file as exported…")
        sheet = job.reading.table.sheet
        export = await job.payload(as_exported(sheet), f"{name}, as exported", sheet.encoded)
    payloads = [export] if export else []
    listings: dict[str, Listing] = {}
    records: dict[str, CountFile] = {}
    moved: list[Moved] = []
    for shop, location, lines in zip(shops, locations, files, strict=True):
        await progress(f"Preparing {shop.name}…")
        lines, dropped = carrying.keep_unwritten(shelves, shop.id, lines)
        for item in dropped:
            job.interview.note(f"{item.name} is no longer in the file. It stays, uncounted, for its transfer's sake.")
        items, figures = await job.payloads_of(shop, lines)
        payloads += [items, figures]
        way_back = None
        if export and shop.own and location.write is not None:
            way_back = write_back(job.reading, job.layout, location.write, export.hash)
        records[shop.id] = CountFile(
            items=items.hash,
            figures=figures.hash,
            name=name,
            layout=job.layout.till,
            counted_at=counted_at,
            size=len(lines.ids),
            write_back=way_back,
            location=location.name,
        )
        listings[shop.id] = listing(records[shop.id], lines)
        if shop.id in state.entries:
            moved += carrying.moved_lines(shelves, shop.id, lines, listings[shop.id].positions)
    carried = carried_over(state, job.interview, moved, same_counts=same_counts)
    entries = {
        key: carrying.entries_after(shelves, key, found.columns, found.positions, carried.get(key, {}))
        for key, found in listings.items()
        if key in state.entries
    }
    replaced = [shop for shop in shops if shop.id in state.files or shop.id in state.entries]
    differences = {
        shop.name: await _difference(job, shop, listings[shop.id], entries.get(shop.id, {})) for shop in replaced
    }
    product_file = _product_payload(job, locations[0].lines) if job.layout.till == "shopify-products" else None
    replacing = ", ".join(shop.name for shop in replaced)
    with plainly():
        words = f"Imported {_size(records)} from {name}" + f", replacing the counts of {replacing}" * bool(replaced)
    imported = CountsImported(
        shops=shops,
        files=records,
        entries=entries,
        product_file=product_file.hash if product_file else None,
        words=words,
    )
    payloads += filter(None, [product_file])
    confirm = ImportCounts(previewed=state, payloads=payloads, imported=imported, listings=listings)
    body = [
        drawing.locations(shops, [listings[shop.id].columns for shop in shops], set(state.shops)),
        [drawing.changes(shop_name, found) for shop_name, found in differences.items()]
        or drawing.first_lines(files[0]),
    ]
    summary = f"{_size(records)}." + f" This replaces the counts of {replacing}." * bool(replaced)
    return replace(job.preview(summary, confirm, body), meanwhile=for_the_board(shops, listings))
