"""Times each workspace's start beside the baseline's, from navigation to the first tool answer.

    python -m tests.bench.startup [ROUNDS]

A first visit has a new profile and a 20 Mbit/s link with a 40 ms round trip. A revisit is a new tab in that profile,
once the site has had eight seconds to save itself.
"""

import json
import sys
import tempfile
from statistics import median

from playwright.sync_api import sync_playwright

from countersign_cli.build import assemble
from tests.support.chromium import launch_options

from . import baseline
from .slow_link import SlowPages

SETTLE_MS = 8000
FIRST_TOOLS = {"passport/": "inspect_business_truth", "bag/": "get_trip", "stock/": "inventory.search_network_stock"}
WATCH = """(name) => { window.answered = (async () => {
  for (;;) {
    const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
    if (tool) { await document.modelContext.executeTool(tool, {}); return performance.now(); }
    await new Promise((wake) => setTimeout(wake, 5));
  }
})(); }"""
BEFORE_PAINT = """() => {
  const painted = performance.getEntriesByName("first-contentful-paint")[0].startTime;
  const early = performance.getEntriesByType("resource").filter((entry) => entry.startTime < painted);
  return [...performance.getEntriesByType("navigation"), ...early].reduce((kb, e) => kb + e.encodedBodySize / 1e3, 0);
}"""


def first_answer_ms(context, url, tool):
    page = context.new_page()
    page.add_init_script(f"({WATCH})({json.dumps(tool)})")
    page.goto(url, wait_until="commit")
    return page.wait_for_function("() => window.answered", timeout=90_000).json_value()


def revisit_ms(context, url, tool):
    times = []
    for _ in range(3):
        context.pages[-1].close()
        times.append(first_answer_ms(context, url, tool))
        context.pages[-1].wait_for_timeout(500)
    return median(times)


def visit(playwright, files, address, tool):
    with SlowPages(files) as server, tempfile.TemporaryDirectory() as folder:
        context, url = playwright.chromium.launch_persistent_context(folder, **launch_options()), server.url + address
        figures = {"first": first_answer_ms(context, url, tool), "megabytes": server.sent / 1e6}
        context.pages[-1].wait_for_timeout(SETTLE_MS)
        figures["revisit"] = revisit_ms(context, url, tool)
        if address:
            server.online = False
            figures["offline"] = revisit_ms(context, url, tool)
        context.close()
    return figures


def painted_from_kb(playwright, files, address):
    with SlowPages(files) as server:
        browser = playwright.chromium.launch(**launch_options())
        page = browser.new_page()
        page.goto(server.url + address)
        page.wait_for_selector("html[data-started]", state="attached", timeout=90_000)
        kilobytes = page.evaluate(BEFORE_PAINT)
        browser.close()
    return kilobytes


def main(rounds):
    ours, theirs = assemble().files, baseline.files()
    runs = {address: [] for address in ("", *FIRST_TOOLS)}
    with sync_playwright() as playwright:
        for _ in range(rounds):
            runs[""].append(visit(playwright, theirs, "", "echo"))
            for address, tool in FIRST_TOOLS.items():
                runs[address].append(visit(playwright, ours, address, tool))
        painted = {address: painted_from_kb(playwright, ours, address) for address in FIRST_TOOLS}
    base = {figure: median(run[figure] for run in runs[""]) for figure in runs[""][0]}
    print(
        "| Page | First visit | Downloaded by then | Revisit | Revisit, offline | First paint from |\n"
        + "|---" * 6
        + "|"
    )
    print(
        f"| baseline | {base['first'] / 1000:.2f} s | {base['megabytes']:.1f} MB | {base['revisit'] / 1000:.2f} s | | |"
    )
    for address in FIRST_TOOLS:
        got = {figure: median(run[figure] for run in runs[address]) for figure in runs[address][0]}
        first, revisit, offline = (
            f"{got[figure] / 1000:.2f} s, {got[figure] / base[against]:.2f}×"
            for figure, against in (("first", "first"), ("revisit", "revisit"), ("offline", "revisit"))
        )
        print(
            f"| `{address}` | {first} | {got['megabytes']:.1f} MB | {revisit} | {offline} | {painted[address]:.0f} kB |"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
