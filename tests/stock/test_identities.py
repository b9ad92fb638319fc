"""An item keeps its id from one export to the next, and across a file's locations."""

from .merchant import merchant, reopened
from .tills import plain


async def test_a_tills_own_key_is_one_item_though_two_locations_describe_it_differently():
    header = (
        "Handle,Title,Option1 Name,Option1 Value,SKU,Location,Available (not editable),On hand (current),On hand (new)"
    )
    rows = [("pot", "Pot", "Shop"), ("pan", "Pan", "Shop"), ("pot", "Pot (box of 6)", "Depot")]
    m = await merchant(
        plain(*[(*row[:2], "Title", "Default Title", "", row[2], 1, 1, "") for row in rows], header=header)
    )
    assert m.line("Shop", "Pot").item.id == m.line("Depot", "Pot (box of 6)").item.id != m.line("Shop", "Pan").item.id


async def test_an_item_renamed_at_one_location_keeps_its_id_there_and_leaves_the_others_as_they_are(monkeypatch):
    rows = [("Pot", "P", "", 1, 1, "Shop"), ("Pan", "N", "", 2, 1, "Shop"), ("Pot", "P", "", 3, 1, "Depot")]
    m = await merchant(plain(*rows))
    await m.edit_line("Shop", "Pan", reorder_point=9)
    await m.import_file("file0.csv", plain(rows[0], ("Frying pan", *rows[1][1:]), rows[2]))
    m = await reopened(m, monkeypatch)
    assert (m.counts("Shop"), m.counts("Depot")) == ({"Pot": "1", "Frying pan": "2"}, {"Pot": "3"})
    assert m.line("Shop", "Frying pan").reorder_point == 9
    assert m.line("Shop", "Pot").item == m.line("Depot", "Pot").item


async def test_a_renamed_item_is_still_one_item_when_another_location_takes_it_up():
    pots = [("Pot", "P", "", 1, 1, shop) for shop in ("Shop", "Depot")]
    m = await merchant(plain(("Pan", "N", "", 0, 1, "Shop"), *pots))
    await m.edit_line("Shop", "Pan", reorder_point=4)
    renamed = [("Frying pan", "N", "", 0, 1, "Shop"), *pots]
    await m.import_file("file0.csv", plain(*renamed))
    await m.import_file("file0.csv", plain(*renamed, ("Frying pan", "N", "", 20, 1, "Depot")))
    await m.move("Frying pan", "Depot", "Shop", 4)
    assert sorted((row[5], row[3]) for row in (await m.adjustments())[1:]) == [("Depot", "16"), ("Shop", "4")]


async def test_a_new_location_that_lists_an_item_under_its_old_and_its_new_name_keeps_both_lines():
    m = await merchant(plain(("Pot", "P", "", 1, 1, "Shop"), ("Pot", "P", "", 2, 1, "Depot")))
    await m.edit_line("Shop", "Pot", reorder_point=4)
    rows = [("Clay pot", "P", "", 1, 1, "Shop"), ("Pot", "P", "", 2, 1, "Depot")]
    await m.import_file("file0.csv", plain(*rows))
    await m.import_file("file0.csv", plain(*rows, ("Clay pot", "P", "", 7, 1, "Quay"), ("Pot", "P", "", 9, 1, "Quay")))
    assert m.counts("Quay") == {"Clay pot": "7", "Pot": "9"}


async def test_a_new_sku_is_the_same_item_only_if_no_location_still_lists_the_old_one():
    for at_depot, is_the_same in (("P2", True), ("P1", False)):
        m = await merchant(plain(("Pot", "P1", "", 1, 1, "Shop"), ("Pot", "P1", "", 2, 1, "Depot")))
        await m.edit_line("Shop", "Pot", reorder_point=4)
        before = m.line("Shop", "Pot").item.id
        await m.import_file("file0.csv", plain(("Pot", "P2", "", 1, 1, "Shop"), ("Pot", at_depot, "", 2, 1, "Depot")))
        (now,) = [line for line in m.lines("Shop") if line.item.sku == "P2"]
        assert (now.item.id == before, now.reorder_point == 4) == (is_the_same, is_the_same)
