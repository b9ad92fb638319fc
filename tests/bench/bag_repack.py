"""`propose_repack` in Chromium, beside greedy dropping: `python -m tests.bench.bag_repack [SEED]`."""

import random
import sys
import time
from statistics import median

from countersign_cli.build import assemble
from tests.support.chromium import Profile, chromium
from tests.support.pages_server import PagesServer

CASES = [(1, 50), (1, 100), (1, 200), (4, 200)]
LISTS_PER_CASE = 5
SHARES = {1: [1], 4: [0.1, 0.2, 0.3, 0.4]}


def invented_list(chance, bags, count):
    """Rows of name, quantity, grams, value and bag: many light things and a few heavy ones, as on real lists."""
    return [
        (
            f"Thing {number}",
            chance.choice([1, 1, 1, 1, 2, 3]),
            round(min(chance.lognormvariate(5, 1.1), 4000), 1),
            chance.randint(1, 100),
            f"Bag {chance.randrange(bags)}",
        )
        for number in range(count)
    ]


def as_csv(rows):
    return "Item,Qty,Weight (g),Value,Bag\n" + "\n".join(",".join(map(str, row)) for row in rows)


def greedy_loss(rows, limits):
    """Drop the unit with the most grams per value until the rest fits, heaviest first, in whichever bag has room."""
    units = [(grams, value) for _, quantity, grams, value, _ in rows for _ in range(quantity)]
    units.sort(key=lambda unit: unit[0] / unit[1])

    def fits():
        room = list(limits)
        for grams, _ in sorted(units, reverse=True):
            roomy = next((at for at, left in enumerate(room) if left >= grams), None)
            if roomy is None:
                return False
            room[roomy] -= grams
        return True

    lost = 0
    while not fits():
        lost += units.pop()[1]
    return lost


def measure(profile, chance, bags, count):
    rows = invented_list(chance, bags, count)
    allowed = sum(quantity * grams for _, quantity, grams, _, _ in rows) * chance.uniform(0.5, 0.9)
    limits = [round(allowed * share) for share in SHARES[bags]]
    tab = profile.open("bag/#new")
    tab.import_file("list.csv", as_csv(rows))

    def limit(spare):
        named = [{"name": f"Bag {at}", "kind": "plain", "limitGrams": grams + spare} for at, grams in enumerate(limits)]
        tab.data("set_trip", bags=named)

    limit(round(allowed / 20))
    tab.data("propose_repack")  # loads the solver, which a visit does once
    limit(0)
    started = time.perf_counter()
    plan = tab.data("propose_repack")
    seconds = time.perf_counter() - started
    tab.page.close()
    proven = not plan.get("gap")
    return seconds, plan["optimal"], proven, plan.get("gap", 0), plan["valueLost"], greedy_loss(rows, limits)


def main():
    chance = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
    print("| Bags | Items | Median | Slowest | Optimal | Least loss proven | Worst gap | Value lost | By greedy |")
    print("|---|---|---|---|---|---|---|---|---|")
    with chromium() as browser, PagesServer(assemble().files) as server:
        profile = Profile(browser, server)
        for bags, count in CASES:
            runs = [measure(profile, chance, bags, count) for _ in range(LISTS_PER_CASE)]
            seconds, optimal, proven, gaps, lost, greedy = zip(*runs, strict=True)
            print(
                f"| {bags} | {count} | {median(seconds):.2f} s | {max(seconds):.2f} s | {sum(optimal)} of {len(runs)} "
                f"| {sum(proven)} of {len(runs)} | {max(gaps):.2%} | {sum(lost):,} | {sum(greedy):,} |"
            )


if __name__ == "__main__":
    main()
