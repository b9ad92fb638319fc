"""Passport's tools and clicks in Chromium, at the usual size and ten times it: `python -m tests.bench.passport`."""

import time
from statistics import median

from countersign_cli.build import assemble
from tests.bench.bag_speed import TIMED_CALL, WATCH_CLICK
from tests.passport.hands import go_to, publish, view_passport
from tests.passport.ledgers import resolution
from tests.support.chromium import Profile, chromium
from tests.support.pages_server import PagesServer

SOURCES = (20, 200)
"""Each makes 100 claims. Two speak of each product, and disagree on one price in five."""
REPEATS = 5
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
    tab, took = profile.open("passport/#new"), {}
    tab.python(FILL % [price_list(number) for number in range(sources - 1)])

    def once(label, work):
        started = time.perf_counter()
        work()
        took[label] = (time.perf_counter() - started) * 1000

    def call(tool, arguments=lambda _: {}):
        took[tool] = median(tab.page.evaluate(TIMED_CALL, [tool, arguments(at)]) for at in range(REPEATS))

    def click(label, control, repeats=REPEATS):
        times = []
        for at in range(repeats):
            tab.page.evaluate(WATCH_CLICK)
            control(at).click()
            times.append(tab.page.evaluate("clickTook"))
        took[f"click: {label}"] = median(times)

    def stage(name):
        click(f"open {name}", lambda _: tab.page.locator("#stages").get_by_role("link", name=name), 1)

    tab.choose_file("last.csv", price_list(sources - 1))
    click("confirm an import", lambda _: tab.button("Confirm import"), 1)
    tab.import_file("about.md", "Business name: Parts Ltd")
    once("reload", tab.reload)
    call("inspect_business_truth")
    call("read_source", lambda at: {"sourceId": f"s{at + 1}"})
    quoted = {"sourceId": "s1", "value": "Part"}
    call("stage_claims", lambda at: {"claims": [{**quoted, "field": f"product.part-{at}.sku", "quote": f"Part {at}"}]})
    stage("Reconcile")
    click("accept a value", lambda _: tab.page.locator(".candidate").get_by_role("button", name="Accept").first)
    proposals = [[resolution(f"product.part-{at}.destination.EU", "SUPPORTED", "s1")] for at in range(REPEATS)]
    call("stage_claim_resolutions", lambda at: {"proposals": proposals[at]})
    click("accept a proposal", lambda _: tab.page.get_by_role("button", name="Accept proposal").first)
    stage("Approve")
    click("accept all", lambda _: tab.page.get_by_role("button", name="Accept all"), 1)
    stage("Publish")
    once("publish and sign", lambda: publish(tab, 1))
    go_to(tab, "Reconcile")
    click("accept, once published", lambda _: tab.page.locator(".candidate").get_by_role("button", name="Accept").first)
    go_to(tab, "Publish")
    once("open the view", lambda: view_passport(tab))
    call("get_business_passport")
    call("search_current_offerings", lambda at: {"query": f"part {at}", "destinationCountry": "DE"})
    call("prepare_business_inquiry", lambda at: {"productId": f"part-{at}", "quantity": 99, "destinationCountry": "DE"})
    return took


def main():
    with chromium() as browser, PagesServer(assemble().files) as server:
        runs = []
        for sources in SOURCES:
            profile = Profile(browser, server)
            runs.append(measure(profile, sources))
            profile.context.close()
    print(f"{'ms, with this many sources':34}{SOURCES[0]:>8}{SOURCES[1]:>8}   ratio")
    for label, usual in runs[0].items():
        print(f"{label:34}{usual:8.0f}{runs[1][label]:8.0f}{runs[1][label] / usual:8.1f}")


if __name__ == "__main__":
    main()
