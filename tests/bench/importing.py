"""Importing 100,000 stock rows in Chromium, as a multiple of a bare `csv.reader` pass over the same bytes.

python -m tests.bench.importing [LAYOUT ...]

An import runs from choosing the file, through its preview and the click on Confirm, to the committed and drawn record.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from countersign_cli.build import assemble
from tests.support.chromium import Profile, chromium
from tests.support.pages_server import PagesServer

from . import stock_exports

ROWS = 100_000
LAYOUTS = ("square", "shopify", "plain")
BARE_PASSES = """
import csv, io, js, time
data = (await js.chosenFile.arrayBuffer()).to_bytes()
def bare():
    start = time.perf_counter()
    list(csv.reader(io.StringIO(data.decode(), newline="")))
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
  const event = (name) => new Promise((resolve) => addEventListener(name, ({ target }) => {
    window.chosenFile = target.files?.[0] ?? window.chosenFile;
    resolve(performance.now());
  }, { once: true, capture: true }));
  const tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  window.previewed = (async () => -(await event("change")) + (await until(".preview .primary:enabled", true)))();
  window.imported = previewed.then(async (preview) => {
    const [clicked, drawn] = [await event("click"), await until(".preview", false)];
    const pause = Math.max(0, ...tasks.map((task) => task.duration));
    return { preview: preview / 1000, confirm: (drawn - clicked) / 1000, pause: pause / 1000 };
  });
}"""
IDLE = "() => new Promise((resolve) => requestIdleCallback(() => setTimeout(() => requestIdleCallback(resolve), 500)))"


def import_file(tab, path, data):
    path.write_bytes(data)
    tab.page.evaluate(IDLE)
    tab.page.evaluate(WATCH)
    tab.page.get_by_label("Import", exact=True).set_input_files(path)
    tab.page.evaluate("previewed")
    tab.button("Confirm import").click()
    return tab.page.evaluate("imported")


def figures(tab, layout, path):
    make = getattr(stock_exports, layout)
    tab.page.get_by_text("Works offline").wait_for()
    tab.choose_file("small.csv", make(40))  # loading the importer's code does not depend on the file
    tab.page.locator(".preview .primary:enabled").wait_for()
    tab.click("Cancel")
    first = import_file(tab, path, make(ROWS))
    megabytes = tab.python("import pyodide_js; pyodide_js._module.HEAPU8.length / 1e6")
    again = import_file(tab, path, make(ROWS, seed=2))
    tab.page.evaluate(IDLE)
    bare = median(map(float, tab.python(BARE_PASSES).split()))
    whole, repeated = (times["preview"] + times["confirm"] for times in (first, again))
    return (
        f"{layout}: bare {bare:.2f} s; import {whole:.2f} s = {whole / bare:.1f}× ({first['confirm']:.2f} s of it "
        f"after Confirm); re-import {repeated / bare:.1f}×; longest pause {first['pause']:.2f} s; {megabytes:.0f} MB"
    )


def main(*layouts):
    with chromium() as browser, PagesServer(assemble().files) as server, tempfile.TemporaryDirectory() as folder:
        for layout in layouts or LAYOUTS:
            profile = Profile(browser, server)
            print(figures(profile.open("stock/#new"), layout, Path(folder, "export.csv")), flush=True)
            profile.context.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
