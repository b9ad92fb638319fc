"""Importing 100,000 stock rows in Chromium, as a multiple of a bare `csv.reader` pass over the same bytes.

python -m tests.bench.importing [LAYOUT ...]

An import runs from choosing the file, through its preview and the click on Confirm, to the committed and drawn record.
Figures are medians of seven rounds. Each round times the bare pass and then the import, each in a new tab.
"""

import csv
import io
import random
import sys
import tempfile
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from playwright.sync_api import sync_playwright

from countersign_cli.build import assemble
from tests.support.chromium import Profile, launch_options
from tests.support.pages_server import PagesServer

from . import stock_exports
from .awkward_tables import AWKWARD

ROWS = 100_000
ROUNDS = 7
ANOTHER_FILE_INPUT = """() =>
  document.body.appendChild(Object.assign(document.createElement("input"), { type: "file", id: "chosen" }))"""
BARE_PASSES = """
import csv, io, js, time
data = (await js.chosen.files.item(0).arrayBuffer()).to_bytes()
def bare():
    start = time.perf_counter()
    list(csv.reader(io.StringIO(data.decode(encoding), newline=""), delimiter=separator))
    return time.perf_counter() - start
" ".join(str(bare()) for _ in range(3))
"""
# The time between the preview and the click is the person's, and is left out.
WATCH = """() => {
  const until = (selector, there) => new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!!document.querySelector(selector) !== there) return;
      observer.disconnect();
      resolve(performance.now());
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  const event = (name) =>
    new Promise((resolve) => addEventListener(name, () => resolve(performance.now()), { once: true, capture: true }));
  const tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  window.previewed = (async () => -(await event("change")) + (await until(".preview .primary:enabled", true)))();
  window.imported = previewed.then(async (preview) => {
    const [clicked, drawn] = [await event("click"), await until(".preview", false)];
    const pause = Math.max(0, ...tasks.map((task) => task.duration));
    return { preview: preview / 1000, confirm: (drawn - clicked) / 1000, pause: pause / 1000 };
  });
}"""
# A headless page that draws nothing is not always told that it is idle.
IDLE = """async () => {
  const idle = () => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 3000 }));
  await idle();
  await new Promise((resolve) => setTimeout(resolve, 500));
  await idle();
}"""


def shop_list(rows, seed=1):
    """Six columns as a spreadsheet saves them: one location, no two items alike, and as untidy as typing makes them."""
    pick, recount, out = random.Random(1), random.Random(seed), io.StringIO()
    words, nouns = [*stock_exports.WORDS.split() * 4, "summer", "men's", "totally"], stock_exports.NOUNS.split()
    writer = csv.writer(out)
    writer.writerow(["Name", "SKU", "Barcode", "Quantity", "Price", "Location"])
    for number in range(rows):
        size = pick.choice([f" {number % 997} mm"] * 7 + [f', {number % 48}"', f", pack of {number % 50}", " "])
        name = f"{' '.join(pick.sample(words, 2))} {pick.choice(nouns)}{size}".capitalize()
        code = stock_exports.barcode(number) if pick.random() < 0.85 else ""
        price = f"{pick.lognormvariate(2, 1):.2f}"
        count = recount.choice([recount.randrange(-1, 400)] * 49 + [""])
        if recount.random() > 0.002:  # each export lacks a few items that the other has
            writer.writerow([name, f"S-{number}", code, count, price, "Main Street"])
    return out.getvalue().encode()


LAYOUTS = {
    "square": stock_exports.square,
    "shopify": stock_exports.shopify,
    "woocommerce": stock_exports.woocommerce,
    "lightspeed": stock_exports.lightspeed,
    "plain": stock_exports.plain,
    "shop-list": shop_list,
    "branches": stock_exports.branches,
    **AWKWARD,
}


@contextmanager
def ready_to_import(profile, small_file):
    """A new tab and record, with the importer's code loaded, which takes as long for any file."""
    tab = profile.open("stock/#new")
    tab.page.get_by_text("Works offline").wait_for()
    tab.page.evaluate("countersign.snapshotMade")
    tab.page.evaluate(WATCH)
    tab.choose_file("small.csv", small_file)
    tab.seconds_to_load = tab.page.evaluate("previewed") / 1000
    tab.click("Cancel")
    yield tab
    tab.page.close()


def bare_seconds(tab, path):
    tab.page.evaluate_handle(ANOTHER_FILE_INPUT).as_element().set_input_files(path)
    dialect = ("cp1252", ";") if b";" in path.read_bytes()[:100] else ("utf-8", ",")
    return median(map(float, tab.python(f"encoding, separator = {dialect}{BARE_PASSES}").split()))


def import_file(tab, path):
    tab.page.evaluate(IDLE)
    tab.page.evaluate(WATCH)
    tab.page.get_by_label("Import", exact=True).set_input_files(path)
    tab.page.evaluate("previewed")
    tab.button("Confirm import").click()
    return tab.page.evaluate("imported")


def one_round(profile, make, path):
    path.write_bytes(make(ROWS))
    with ready_to_import(profile, make(40)) as tab:  # a page of its own, so that neither helps the other
        bare = bare_seconds(tab, path)
    with ready_to_import(profile, make(40)) as tab:
        first = import_file(tab, path)
        megabytes = tab.python("import pyodide_js; pyodide_js._module.HEAPU8.length / 1e6")
        path.write_bytes(make(ROWS, seed=2))
        again = import_file(tab, path)
    whole, repeated = (times["preview"] + times["confirm"] for times in (first, again))
    return bare, whole, whole / bare, first["confirm"], repeated / bare, first["pause"], megabytes, tab.seconds_to_load


def figures(profile, make, path):
    rounds = [one_round(profile, make, path) for _ in range(ROUNDS)]
    bare, whole, ratio, confirm, repeated, pause, megabytes, loading = map(median, zip(*rounds, strict=True))
    return (
        f"bare {bare:.2f} s; import {whole:.2f} s = {ratio:.1f}× ({confirm:.2f} s of it after Confirm); "
        f"re-import {repeated:.1f}×; longest pause {pause:.2f} s; Python's memory {megabytes:.0f} MB; "
        f"before it, loading the importer and previewing 40 rows {loading:.2f} s"
    )


def main(*layouts):
    with sync_playwright() as playwright, PagesServer(assemble().files) as server, tempfile.TemporaryDirectory() as at:
        # In a folder, as a person's profile is. Playwright's usual ones keep IndexedDB in memory.
        launch = partial(playwright.chromium.launch_persistent_context, Path(at, "profile"), **launch_options())
        profile = Profile(SimpleNamespace(new_context=launch), server)
        for layout in layouts or LAYOUTS:
            print(f"{layout}: {figures(profile, cache(LAYOUTS[layout]), Path(at, 'export.csv'))}", flush=True)
        profile.context.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
