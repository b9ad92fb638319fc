"""Counts go back to the till, and come in again, with every transfer counted exactly once."""

import io

import pytest
from openpyxl import load_workbook

from countersign.formats.writers import write_xlsx
from countersign.kernel.lifecycle import Rename
from countersign.kernel.session import ENTRIES_AT_HAND
from countersign.stock.adjustments import DownloadAdjustments, PrintAdjustments, batches
from countersign.stock.audit import DownloadAuditTrail
from countersign.stock.shelves import shelves_of
from tests.support.refusals import refused

from . import tills
from .merchant import SEARCH, merchant
from .tills import KETTLE, MUG, plain, rows_of


def with_cells(file, changes):
    """The header and the named rows of an export, with some cells changed."""
    header, *rows = rows_of(file.encode())
    return [
        header,
        *(
            [cells.get(name, cell) for name, cell in zip(header, rows[at], strict=True)]
            for at, cells in changes.items()
        ),
    ]


@pytest.mark.parametrize(
    ("file", "changes"),
    [
        (tills.SHOPIFY_CURRENT, {0: {"On hand (new)": "4"}, 1: {"On hand (new)": "7"}}),
        (tills.SHOPIFY_OLDER, {0: {"On hand": "4"}, 1: {"On hand": "7"}}),
        (tills.SHOPIFY_WIDE, {0: {"Quay Road": "3", "Depot": "5"}}),
    ],
)
async def test_shopify_gets_only_the_changed_rows_with_every_other_cell_as_exported(file, changes):
    m = await merchant(file)
    await m.move("Kettle, steel", "Depot", "Quay Road", 3)
    assert await m.adjustments() == with_cells(file, changes)


async def test_a_second_shopify_file_passes_its_check_on_the_current_count():
    m = await merchant(tills.SHOPIFY_CURRENT)
    await m.move("Kettle, steel", "Depot", "Quay Road", 3)
    await m.move("Mug, Blue", "Depot", "Quay Road", 1)
    assert [row[-2:] for row in (await m.adjustments())[3:]] == [["not stocked", "1"], ["4", "3"]]
    await m.confirm_written()
    await m.move("Kettle, steel", "Depot", "Quay Road", 1)
    assert [row[-2:] for row in (await m.adjustments())[1:]] == [["4", "5"], ["7", "6"]]


async def test_a_row_with_every_location_does_not_undo_what_was_written_before():
    m = await merchant(tills.SHOPIFY_WIDE)
    await m.move("Mug, Red", "Pop-up", "Quay Road", 2)
    await m.adjustments()
    await m.confirm_written()
    await m.move("Mug, Red", "Depot", "Quay Road", 1)
    assert (await m.adjustments())[1][11:14] == ["2", "5", "0"]


async def test_square_gets_new_quantities_in_the_kind_of_file_that_it_gave():
    expected = with_cells(tills.SQUARE_TWO_LOCATIONS, {0: {"New Quantity Front": "3", "New Quantity Back": "10"}})
    m = await merchant()
    await m.import_file("catalog.xlsx", await write_xlsx(rows_of(tills.SQUARE_TWO_LOCATIONS.encode()), m.host))
    await m.move("Kettle", "Back", "Front", 2)
    (download,) = await m.do(DownloadAdjustments(key=m.batch.key))
    assert download.name == "catalog-adjustments.xlsx"
    assert [[cell or "" for cell in row] for row in load_workbook(io.BytesIO(download.data)).active.values] == expected


async def test_woocommerce_gets_only_stock_and_an_uncounted_line_goes_on_the_list():
    m = await merchant(tills.WOOCOMMERCE)
    neighbour = plain(("Kettle", "", KETTLE, 9, 1, "Next door"), ("Whisk", "", MUG, 9, 1, "Next door"))
    await m.import_file("theirs.csv", neighbour, {"shop:Next door": "own"})
    await m.move("Kettle", "Next door", "My shop", 2)
    await m.move("Whisk", "Next door", "My shop", 1)
    batch = batches(shelves_of(m.record))[0]
    (download,) = await m.do(DownloadAdjustments(key=batch.key))
    assert rows_of(download.data) == [["ID", "SKU", "Stock"], ["11", "K-1", "7"]]
    assert [(change.line.item.name, change.amount) for change in batch.by_hand] == [("Whisk", 1)]


async def test_lightspeed_gets_a_list_to_print():
    m = await merchant(tills.LIGHTSPEED_X)
    await m.move("Mug, Red", "Old Town", "Main Outlet", 3)
    first = batches(shelves_of(m.record))[0]
    assert first.in_file == []
    show, _ = await m.do(PrintAdjustments(key=first.key))
    assert "<strong>+3</strong>" in await m.html(**show.params)


def till(shop, depot, name="Kettle"):
    return plain((name, "K", KETTLE, shop, 5, "Shop"), (name, "K", KETTLE, depot, 5, "Depot"))


async def after_moving_three(stage):
    m = await merchant(till(1, 10))
    await m.move("Kettle", "Depot", "Shop", 3)
    if stage != "kept here":
        await m.adjustments()
    if stage == "written":
        await m.confirm_written()
    return m


def both(m):
    return tuple(line.count for shop in ("Shop", "Depot") for line in m.lines(shop))


@pytest.mark.parametrize(
    ("stage", "exported", "counts"),
    [
        ("kept here", (1, 10), (4, 7)),
        ("kept here", (0, 9), (3, 6)),
        ("kept here", (4, 7), (4, 7)),
        ("downloaded", (1, 10), (4, 7)),
        ("downloaded", (4, 7), (4, 7)),
        ("written", (4, 7), (4, 7)),
        ("written", (2, 6), (2, 6)),
        ("written", (1, 7), (1, 7)),
        ("written", (1, 10), (4, 7)),
    ],
)
async def test_a_reimport_counts_a_transfer_exactly_once(stage, exported, counts):
    m = await after_moving_three(stage)
    for _ in range(2):
        await m.import_file("new.csv", till(*exported))
        assert both(m) == counts
    await m.assert_replays()


@pytest.mark.parametrize(
    ("stage", "exported", "answer", "counts"),
    [
        ("downloaded", (3, 5), "all", (3, 5)),
        ("downloaded", (3, 5), "none", (6, 2)),
    ],
)
async def test_where_the_file_leaves_it_in_doubt_the_merchant_is_asked(stage, exported, answer, counts):
    m = await after_moving_three(stage)
    assert not (await m.preview("new.csv", till(*exported))).ready
    await m.import_file("new.csv", till(*exported), {"in-doubt": answer})
    assert both(m) == counts


async def test_a_fall_that_sales_would_explain_too_is_not_taken_for_the_transfer():
    m = await after_moving_three("kept here")
    assert not (await m.preview("new.csv", till(1, 7))).ready


async def test_what_was_carried_over_is_written_back_against_the_new_export():
    m = await after_moving_three("kept here")
    await m.import_file("new.csv", till(0, 9))
    assert [row[3] for row in (await m.adjustments())[1:]] == ["3", "6"]


async def test_a_rise_that_may_be_the_transfer_keyed_in_and_partly_sold_is_asked_about():
    m = await after_moving_three("kept here")
    assert not (await m.preview("new.csv", till(3, 10))).ready


async def test_transfers_keyed_in_on_one_line_put_the_others_in_doubt():
    m = await after_moving_three("kept here")
    assert not (await m.preview("new.csv", till(4, 6))).ready


@pytest.mark.parametrize("downloads", [False, True])
async def test_a_till_that_has_the_first_transfer_and_not_the_second_gets_only_the_second(downloads):
    m = await after_moving_three("downloaded" if downloads else "kept here")
    await m.move("Kettle", "Depot", "Shop", 2)
    if downloads:
        await m.adjustments()
    preview = await m.preview("new.csv", till(4, 7))
    offered = {q.key: {words: key for key, words in q.options} for q in preview.questions if q.key.startswith("taken:")}
    answers = {key: found.get("File +2 = 6") or found["File -2 = 5"] for key, found in offered.items()}
    await m.import_file("new.csv", till(4, 7), answers)
    assert both(m) == (6, 5)


async def test_a_row_that_the_till_skipped_goes_in_the_next_adjustment_file():
    m = await after_moving_three("written")
    skipped = f"taken:{m.shop('Depot').id}:{m.line('Depot', 'Kettle').item.id}"
    await m.import_file("new.csv", till(4, 9), {skipped: "0"})
    assert both(m) == (4, 6)
    assert [row[3:] for row in (await m.adjustments())[1:]] == [["6", "5", "Depot"]]


async def test_an_unknown_on_hand_is_never_written_as_zero():
    m = await merchant(tills.SHOPIFY_CURRENT.replace("2,8,10,", "2,8,,"))
    await m.move("Kettle, steel", "Depot", "Quay Road", 3)
    assert [change.line.shop.name for change in m.batch.by_hand] == ["Depot"]
    assert [row[-1] for row in (await m.adjustments())[1:]] == ["4"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Stock take\n\nName,Qty,Note\nJug,1,"two\nlines"\n\nName,Qty,Note\nPot,5\nTotal,6,\n', ["Pot", "2", ""]),
        ('Name, Qty, Note\r"Big" jug, 1, a\rPot, 5, "b, c"\r', ["Pot", "2", "b, c"]),
        ("Name,Qty,Note\nJug,1,a\u2028b\x1ec\nPot,5,d\x0ce\n", ["Pot", "2", "d\x0ce"]),
        ("| Name | Qty | Note |\n|---|---|---|\n| Jug | 1 | |\n| Pot | 5 | b, c |\n", ["Pot", "2", "b, c"]),
    ],
)
async def test_the_changed_row_is_found_again_in_an_untidy_export(text, expected):
    m = await merchant(text)
    await m.edit_line("My shop", "Pot", count=2)
    assert await m.adjustments() == [["Name", "Qty", "Note"], expected]
    await m.assert_replays()


async def test_a_reimport_says_that_it_replaces_and_shows_the_difference_first():
    m = await merchant("Name,Qty\nKettle,4\nMug,2\nJug,1\nPot,1\n")
    await m.edit_line("My shop", "Jug", count=8)
    preview = await m.preview("file0.csv", "Name,Qty\nKettle,5\nMug,2\nJug,1\nPan,7\n")
    assert "This replaces the counts of My shop" in preview.summary
    drawn = await m.html("import")
    assert "2 changed, 1 new, 1 no longer listed" in drawn
    assert 'Jug</td><td class="num">8</td><td class="num"><strong>1' in drawn
    assert m.counts("My shop")["Kettle"] == "4"


async def test_a_renamed_item_keeps_its_transfers():
    m = await after_moving_three("kept here")
    open_transfer = await m.commit("Kettle", "Depot", "Shop", 2)
    await m.import_file("new.csv", till(1, 10, name="Steel kettle"))
    assert both(m) == (4, 7)
    assert (await m.data(SEARCH, query="kettle"))["candidates"][0]["availableQuantity"] == 5
    assert m.state.transfers[open_transfer].is_open


async def test_an_item_that_arrived_before_the_till_listed_it_is_not_doubled():
    m = await merchant(plain(("Mug", "", MUG, 1, 5, "Shop")), plain(("Boiler", "", KETTLE, 9, 5, "Depot")))
    await m.move("Boiler", "Depot", "Shop", 2)
    await m.import_file("new.csv", plain(("Mug", "", MUG, 1, 5, "Shop"), ("Kettle", "", KETTLE, 2, 5, "Shop")))
    assert m.counts("Shop") == {"Mug": "1", "Kettle": "2"}


async def test_a_line_that_the_file_drops_keeps_its_unwritten_transfer():
    m = await after_moving_three("kept here")
    await m.import_file("new.csv", plain(("Mug", "", MUG, 1, 5, "Shop"), ("Mug", "", MUG, 1, 5, "Depot")))
    assert m.counts("Depot") == {"Mug": "1", "Kettle": "not counted"}
    assert [change.amount for change in m.batch.by_hand] == [3, -3]


async def test_no_cell_of_the_audit_trail_can_run_as_a_formula():
    m = await merchant(plain(("=1+1", "@x", KETTLE, 0, 5, "+Shop"), ("=1+1", "@x", KETTLE, 4, 5, "-Depot")))
    transfer_id = await m.move("=1+1", "-Depot", "+Shop", 2)
    (download,) = await m.do(DownloadAuditTrail())
    rows = rows_of(download.data)
    assert len(rows) == m.record.seq + 1
    assert rows[-1][5:11] == [transfer_id, "'=1+1", "'@x", "2", "'-Depot", "'+Shop"]
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]


async def test_a_spreadsheets_own_separator_and_line_ends_come_back():
    m = await merchant()
    await m.import_file("a.csv", "Name;Qty;Price\r\nCafé;2,5;1,20\r\nTea;1;2,00\r\n".encode("cp1252"))
    await m.edit_line("My shop", "Café", count="1.5")
    (download,) = await m.do(DownloadAdjustments(key=m.batch.key))
    assert download.data == "Name;Qty;Price\r\nCafé;1,5;1,20\r\n".encode("utf-8-sig")


async def test_an_adjustment_file_is_not_taken_for_an_export_unremarked():
    m = await merchant(tills.SQUARE)
    await m.edit_line("Hill Store", "Steel kettle", count=3)
    (download,) = await m.do(DownloadAdjustments(key=m.batch.key))
    notes = " ".join(problem.message for problem in (await m.preview(download.name, download.data)).problems)
    assert "as in an adjustment file" in notes and "Is it the whole export?" in notes


async def test_an_audit_trail_is_whole_or_refused():
    m = await merchant(plain(("Mug", "", MUG, 1, 5, "Shop")))
    for number in range(ENTRIES_AT_HAND):
        await m.do(Rename(name=f"Shop {number}"))
    rows = m.host.store.records[m.record.id].rows
    rows[1] = rows[1].but(text="{")
    with refused("RECORD_UNREADABLE"):
        await m.do(DownloadAuditTrail())
