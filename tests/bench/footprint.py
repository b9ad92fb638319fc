"""The baseline's echo, opening a long journal, and the size of an update.

python -m tests.bench.footprint
"""

import tempfile
from pathlib import Path

from countersign_cli.build import assemble
from tests.support.chromium import Profile, Tab, chromium
from tests.support.example_site import built, copy_of_checkout
from tests.support.in_page import in_page
from tests.support.pages_server import PagesServer

from . import baseline, journals
from .slow_link import as_sent

MEDIAN_CALL_MS = """async ([name, batches]) => {
  let tool;
  while (!(tool = (await document.modelContext.getTools()).find((tool) => tool.name === name))) {
    await new Promise((wake) => setTimeout(wake, 50));
  }
  const times = [];
  for (let batch = 0; batch < batches; batch++) {
    const started = performance.now();
    for (let call = 0; call < 10; call++) await document.modelContext.executeTool(tool, {});
    times.push((performance.now() - started) / 10);
  }
  return times.sort((a, b) => a - b)[batches >> 1];
}"""


def echo_ms(browser):
    with PagesServer(baseline.files()) as server:
        tab = Tab(Profile(browser, server))
        tab.page.goto(server.url)
        took = tab.page.evaluate(MEDIAN_CALL_MS, ["echo", 100])
        tab.page.close()
    return took


def update_kb(files, *changed):
    with tempfile.TemporaryDirectory() as folder:
        checkout = copy_of_checkout(Path(folder))
        for package in changed:
            with (checkout / "py/countersign" / package / "__init__.py").open("a") as source:
                source.write("CHANGED = True\n")
        after = built(checkout)
    return sum(len(as_sent(name, content)) for name, content in after.items() if files.get(name) != content) / 1000


def main():
    files = assemble().files
    with chromium() as browser, PagesServer(files) as server:
        print(f"echo: {echo_ms(browser):.2f} ms")
        tab = Profile(browser, server).open("bag/")
        # The long one first, which also warms the engine for both.
        long, short = (in_page(tab, f"await opening_ms(host, {entries})", journals) for entries in (100_000, 1000))
        print(f"opening 1,000 entries: {short:.1f} ms; 100,000: {long:.1f} ms = {long / short:.2f}×")
    for changed in (["bag"], ["ui"], ["ui", "bag"], ["ui", "bag", "passport", "stock"]):
        print(f"an update to {', '.join(changed)}: {update_kb(files, *changed):.0f} kB")


if __name__ == "__main__":
    main()
