"""Walks through the built site in Firefox and WebKit: `xvfb-run python -m tests.engines [firefox] [webkit]`."""

import sys
import tempfile
from pathlib import Path

from countersign_cli.build import assemble
from tests.support.pages_server import PagesServer

from .drivers import ENGINES, hands_on

PIN = "481516"


def start(hands, server):
    hands.open(server.url + "bag/#sample=ryanair-weekend")
    assert hands.data("get_manifest")["totalGrams"] > 10_000
    # An engine that lacks a colour function drops every token that uses it.
    assert hands.evaluate("getComputedStyle(document.body).backgroundColor") != "rgba(0, 0, 0, 0)"


def solver_and_approval(hands, server):
    assert hands.data("propose_repack")["optimal"]
    hands.click("Approve")
    hands.until("the card go", lambda: not hands.text("#waiting"))
    assert hands.data("get_manifest")["totalGrams"] <= 10_000


def reload_from_a_snapshot(hands, server):
    before = hands.data("get_manifest")
    hands.evaluate("countersign.snapshotMade")
    hands.reload()
    assert hands.data("get_manifest") == before
    assert hands.evaluate("countersign.fromSnapshot")


def import_a_file(hands, server):
    hands.open(server.url + "bag/#new")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "list.csv")
        file.write_text("Name;Weight (g);Quantity\nTent;1200;1\nCrème;40,5;2\n", encoding="utf-8")
        hands.choose_file(file)
        hands.click("Confirm import")
    hands.sees("Crème", "#workspace")
    assert hands.data("get_manifest")["totalGrams"] == 1281


def approval_under_the_lock(hands, server):
    hands.data("add_to_bag", items=[{"name": "Stove", "grams": 100}])
    hands.click("Approve")
    hands.type("New PIN or passphrase", PIN)
    hands.type("The same again", PIN)
    hands.click("Set the lock and go on")
    hands.sees("Stove", "#workspace")


def signed_envelope(hands, server):
    hands.open(server.url + "passport/#sample=coffee&stage=publish")
    hands.evaluate("void (navigator.clipboard.writeText = async (text) => (window.copied = text))")
    hands.click("Copy link")
    link = hands.until("the link", lambda: hands.evaluate("window.copied"))
    with hands_on(hands.engine) as buyer:
        buyer.open(link)
        buyer.sees("Signed with the key")
        assert buyer.data("search_current_offerings")["offerings"]


def offline(hands, server):
    hands.sees("Works offline", "#badges")
    server.online = False
    hands.open(server.url + "stock/#sample=hardware")
    assert hands.data("inventory.search_network_stock", query="drill")["candidates"]


STEPS = [
    start, solver_and_approval, reload_from_a_snapshot, import_a_file, approval_under_the_lock, signed_envelope, offline
]  # fmt: skip


def passes(engine, site):
    failures = 0
    with PagesServer(site) as server, hands_on(engine) as hands:
        print(engine, hands.driver.capabilities["browserVersion"], flush=True)
        for step in STEPS:
            try:
                step(hands, server)
                outcome = "passed"
            except Exception as error:
                failures += 1
                outcome = f"FAILED: {error!r}"
            print(f"  {step.__name__.replace('_', ' ')}: {outcome}", flush=True)
    return not failures


if __name__ == "__main__":
    files = assemble().files
    sys.exit(0 if all([passes(engine, files) for engine in sys.argv[1:] or ENGINES]) else 1)  # noqa: C419
