"""Passport's tools and clicks in Chromium, at the usual size and ten times it: `python -m tests.bench.passport`."""

import time
from statistics import median

from countersign_cli.build import assemble
from tests.bench.in_page import TIMED_CALL, WATCH_CLICK
from tests.passport.hands import go_to, publish, view_passport
from tests.passport.ledgers import resolution
from tests.support.chromium import Profile, chromium
from tests.support.pages_server import PagesServer

SOURCES = (20, 200)
"""Each makes 100 claims. Two speak of each product, and disagree on one price in five."""
REPEATS = 9
FILL = """
from countersign.formats.uploads import Upload
from countersign.kernel.record import Actor
from countersign.passport.readers.importer import preview
from countersign.ui.app import App
from countersign.ui.importing import ImportRequest
import gc
door = next(found for found in gc.get_objects() if isinstance(found, App)).door(Actor.PERSON)
for text in %r:
    await door.execute((await preview(ImportRequest(door, Upload("list.csv", text.encode())))).confirm)
"""


def price_list(number):
    rows = (
        f"Part {n},{n + 1 + number % 2 * (n % 5 == 0)}.50,{n % 40 + 5} boxes,{n % 9 + 2} days,EU"
        for n in range(number // 2 * 25, number // 2 * 25 + 25)
    )
    return "\n".join([f"List {number}", "", "Product,Price (EUR),MOQ,Lead time,Ships to", *rows])


def measure(profile, sources):
    """Yields each step's name and time, so that the two sizes can take turns and meet the same noise."""
    tab = profile.open("passport/#new")
    tab.python(FILL % [price_list(number) for number in range(sources - 1)])

    def once(label, work):
        started = time.perf_counter()
        work()
        return label, (time.perf_counter() - started) * 1000

    def call(tool, arguments=lambda _: {}):
        return tool, median(tab.page.evaluate(TIMED_CALL, [tool, arguments(at)]) for at in range(REPEATS))

    def click(label, control, repeats=REPEATS):
        times = []
        for at in range(repeats):
            tab.page.evaluate(WATCH_CLICK)
            control(at).click()
            times.append(tab.page.evaluate("clickTook"))
        return f"click: {label}", median(times)

    def stage(name):
        return click(f"open {name}", lambda _: tab.page.locator("#stages").get_by_role("link", name=name), 1)

    tab.choose_file("last.csv", price_list(sources - 1))
    yield click("confirm an import", lambda _: tab.button("Confirm import"), 1)
    tab.import_file("about.md", "Business name: Parts Ltd")
    yield once("reload", tab.reload)
    yield call("inspect_business_truth")
    yield call("read_source", lambda at: {"sourceId": f"s{at + 1}"})
    quoted = {"sourceId": "s1", "value": "Part"}
    yield call(
        "stage_claims", lambda at: {"claims": [{**quoted, "field": f"product.part-{at}.sku", "quote": f"Part {at}"}]}
    )
    yield stage("Reconcile")
    yield click("accept a value", lambda _: tab.page.locator(".candidate").get_by_role("button", name="Accept").first)
    proposals = [[resolution(f"product.part-{at}.destination.EU", "SUPPORTED", "s1")] for at in range(REPEATS)]
    yield call("stage_claim_resolutions", lambda at: {"proposals": proposals[at]})
    yield click("accept a proposal", lambda _: tab.page.get_by_role("button", name="Accept proposal").first)
    yield stage("Approve")
    yield click("accept all", lambda _: tab.page.get_by_role("button", name="Accept all"), 1)
    yield stage("Publish")
    yield once("publish and sign", lambda: publish(tab, 1))
    go_to(tab, "Reconcile")
    yield click(
        "accept, once published", lambda _: tab.page.locator(".candidate").get_by_role("button", name="Accept").first
    )
    go_to(tab, "Publish")
    yield once("open the view", lambda: view_passport(tab))
    yield call("get_business_passport")
    yield call("search_current_offerings", lambda at: {"query": f"part {at}", "destinationCountry": "DE"})
    yield call(
        "prepare_business_inquiry", lambda at: {"productId": f"part-{at}", "quantity": 99, "destinationCountry": "DE"}
    )


def main():
    print(f"{'ms, with this many sources':34}{SOURCES[0]:>8}{SOURCES[1]:>8}   ratio")
    with chromium() as browser, PagesServer(assemble().files) as server:
        runs = [measure(Profile(browser, server), sources) for sources in SOURCES]
        for (label, usual), (_, large) in zip(*runs, strict=True):
            print(f"{label:34}{usual:8.0f}{large:8.0f}{large / usual:8.1f}")


if __name__ == "__main__":
    main()
