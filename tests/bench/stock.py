"""Stock in Chromium: searching, planning and writing, each beside its own yardstick.

python -m tests.bench.stock [searching] [planning]
"""

import gc
import json
import random
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

from countersign.formats.uploads import Upload
from countersign.kernel.approval import Approve
from countersign.kernel.record import Actor
from countersign.stock.item_edits import SaveLine
from countersign.stock.shelves import shelves_of
from countersign.stock.shop_edits import SaveShop
from countersign.ui.app import App
from countersign.ui.import_flow import ConfirmImport

if sys.platform != "emscripten":  # in the page, its source is run first
    from . import stock_exports as exports

SEARCH = "inventory.search_network_stock"
QUERIES = [
    "hammer",
    "brass hinge",
    "oak ladder 12 mm",
    "S-77",
    "9520000001230",
    "padlok",
    "steel brakcet",
    "chis",
    "zzz",
]


def the_app():
    return next(each for each in gc.get_objects() if isinstance(each, App))


async def timed(work):
    start = perf_counter()
    await work
    return perf_counter() - start


async def call(app, tool, **arguments):
    result = json.loads(await app.window.call_tool(tool, json.dumps(arguments)))
    assert result["ok"], result
    return result["data"]


async def import_file(app, data):
    """From the file's bytes, through its preview, to the counts committed and drawn."""
    await app.take([Upload("export.csv", data)])
    await app.run(ConfirmImport(revision=app.drafts[0].revision), Actor.PERSON)
    await app.draw()


async def searching(rows):
    """Medians in ms. Every query is new to the page, so nothing is answered from memory but the indexes."""
    app = the_app()
    await import_file(app, exports.plain(rows))
    await app.settled()
    app.show({"tab": "shortages"})
    home, source = list(app.session.record.state.shops)[:2]
    times = {"search": [], "write by tool": [], "write by click": [], "approve": []}

    async def and_drawn(work):
        await work
        await app.draw()

    for turn in range(15):
        times["search"] += [await timed(call(app, SEARCH, query=query + " " * turn)) for query in QUERIES]
        item_id = shelves_of(app.session.record).item_ids(source)[turn]
        count = SaveLine(shop_id=source, item_id=item_id, count=50)
        times["write by click"].append(await timed(and_drawn(app.run(count, Actor.PERSON))))
        terms = {"sourceMerchantId": source, "destinationMerchantId": home, "productId": item_id, "quantity": 1}
        times["write by tool"].append(await timed(and_drawn(call(app, "inventory.prepare_transfer", **terms))))
        card = app.session.record.live()[-1]
        approve = Approve(proposal_id=card.id, fingerprint=card.fingerprint)
        times["approve"].append(await timed(and_drawn(app.run(approve, Actor.PERSON))))
        await call(app, "inventory.commit_transfer", transferId=card.id)
        await app.settled()
    return json.dumps({name: 1000 * median(each) for name, each in times.items()})


async def planning(seeds):
    app, lines = the_app(), []
    for seed in range(seeds + 1):
        await import_file(app, exports.shortages(100, 20, seed))
        pick = random.Random(seed)
        for shop in list(app.session.record.state.shops.values()):
            place = {"latitude": 52 + pick.uniform(-0.08, 0.08), "longitude": 5 + pick.uniform(-0.12, 0.12)}
            placed = shop.but(**place, pickup_minutes=pick.choice([10, 20, 45, 90]))
            await app.run(SaveShop.of(app.session.record.state, placed), Actor.PERSON)
        await app.settled()
        start = perf_counter()
        plan = (await call(app, SEARCH))["plan"]
        lines.append(
            f"plan, 100 shortages, 20 shops{', loading the solver' * (seed == 0)}: {perf_counter() - start:.2f} s; "
            f"{plan['cost']} in {plan['trips']} trips, {'proven' if plan['optimal'] else 'not proven'}; "
            f"item by item {plan['costItemByItem']}"
        )
    preparing = await timed(call(app, "inventory.prepare_transfer", planId=plan["planId"]))
    await app.settled()
    card = app.session.record.live()[0]
    approving = await timed(app.run(Approve(proposal_id=card.id, fingerprint=card.fingerprint), Actor.PERSON))
    committing = await timed(call(app, "inventory.commit_transfer", transferId=card.id))
    lines.append(
        f"its {plan['transferCount']} cards: prepared in {preparing:.2f} s; "
        f"one approved and drawn in {approving:.2f} s, committed in {committing:.2f} s"
    )
    return "\n".join(lines)


def main(*parts):
    from countersign_cli.build import assemble
    from tests.support.chromium import Profile, chromium
    from tests.support.pages_server import PagesServer

    text = Path(exports.__file__).read_text()
    source = f"import types\nexports = types.ModuleType('exports')\nexec({text!r}, vars(exports))\n"
    with chromium() as browser, PagesServer(assemble().files) as server:

        def in_a_new_page(expression):
            profile = Profile(browser, server)
            tab = profile.open("stock/#new")
            tab.page.get_by_text("Works offline").wait_for()
            result = tab.python(f"{source}{Path(__file__).read_text()}\nawait {expression}")
            profile.context.close()
            return result

        if "searching" in parts:
            small, usual, large = (json.loads(in_a_new_page(f"searching({rows})")) for rows in (1000, 10_000, 100_000))
            for name in small:
                print(
                    f"{name}: {small[name]:.1f} ms at 1,000 rows, {usual[name]:.1f} at 10,000, "
                    f"{large[name]:.1f} at 100,000 = {large[name] / small[name]:.1f}×"
                )
        if "planning" in parts:
            print(in_a_new_page("planning(5)"))


if __name__ == "__main__" and sys.platform != "emscripten":
    main(*sys.argv[1:] or ("searching", "planning"))
