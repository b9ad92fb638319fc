"""Bag's tools and clicks in Chromium, at the usual size and ten times it: `python -m tests.bench.bag_speed`."""

import random
import time
from statistics import median

from countersign_cli.build import assemble
from tests.bench.bag_repack import as_csv, invented_list
from tests.bench.in_page import TIMED_CALL, WATCH_CLICK
from tests.support.chromium import Profile, chromium
from tests.support.pages_server import PagesServer

SIZES = (100, 1000)
REPEATS = 9


def measure(profile, count):
    tab, took = profile.open("bag/#new"), {}
    started = time.perf_counter()
    tab.import_file("list.csv", as_csv(invented_list(random.Random(count), 1, count)))
    took["import, with its preview"] = (time.perf_counter() - started) * 1000
    ids = [item["itemId"] for item in tab.data("get_manifest", pageSize=20)["items"]]

    def call(tool, arguments=lambda _: {}):
        took[tool] = median(tab.page.evaluate(TIMED_CALL, [tool, arguments(at)]) for at in range(REPEATS))

    def click(label, control):
        times = []
        for at in range(REPEATS):
            tab.page.evaluate(WATCH_CLICK)
            control(at).click()
            times.append(tab.page.evaluate("clickTook"))
        took[f"click: {label}"] = median(times)

    for tool in ("get_trip", "get_manifest", "explain_violations"):
        call(tool)
    call("search_products", lambda at: {"query": f"thing {at}"})
    call("pin_item", lambda at: {"itemId": ids[at]})
    call("add_to_bag", lambda at: {"items": [{"name": f"New {at}", "grams": 10}]})
    call("set_trip", lambda at: {"bags": [{"name": "Bag 0", "kind": "cabin", "limitGrams": 9000 + at}]})
    tab.data("reject_proposal")
    click("pin", lambda at: tab.button(f"Pin Thing {20 + at}"))

    def add(at):
        tab.page.get_by_role("form", name="New item").get_by_label("Name").fill(f"Typed {at}")
        return tab.button("Add item")

    click("add an item", add)
    tab.click("Checklist")
    click("tick", lambda at: tab.page.get_by_role("checkbox", name=f"Packed: Thing {at}", exact=True))
    tab.page.close()
    return took


def main():
    with chromium() as browser, PagesServer(assemble().files) as server:
        usual, large = (measure(Profile(browser, server), count) for count in SIZES)
    print(f"| Action | {SIZES[0]} items | {SIZES[1]:,} items | Ratio |\n|---|---|---|---|")
    for action, took in usual.items():
        print(f"| {action} | {took:.0f} ms | {large[action]:.0f} ms | {large[action] / took:.1f} |")


if __name__ == "__main__":
    main()
