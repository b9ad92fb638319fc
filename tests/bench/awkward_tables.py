"""Tables of six columns that each ask more of the importer in one way, while a bare pass over them is as short."""

import csv
import io
import random

from .stock_exports import barcode, numbered_items

USUAL = ["Name", "SKU", "Barcode", "Quantity", "Price"]


def _table(last_heading, rest, **dialect):
    """`rest` gives a row's cells from its price on."""

    def make(rows, seed=1):
        pick, out = random.Random(seed), io.StringIO()
        writer = csv.writer(out, **dialect)
        writer.writerow([*USUAL, last_heading])
        for number, name, price in numbered_items(rows, random.Random(1)):
            writer.writerow([name, f"S-{number}", barcode(number), pick.randrange(90), *rest(number, price)])
        return out.getvalue().encode()

    return make


def mixed(rows, seed=1):
    """Nine locations in no order, and each item at four of them."""
    pick, place, lines = random.Random(seed), random.Random(1), [",".join([*USUAL, "Location"])]
    for number, name, price in numbered_items(rows // 4, place):
        for shop in place.sample(range(9), 4):
            lines.append(f"{name},S-{number},{barcode(number)},{pick.randrange(-1, 90)},{price},Shop {shop}")
    return "\n".join(lines).encode()


AWKWARD = {
    "signs": _table("Reorder point", lambda number, price: [f"${price}", ["", 5, 10][number % 3]]),
    "quoted": _table("Unit", lambda number, price: [price, "each" if number % 3 else "box"], quoting=csv.QUOTE_ALL),
    "uneven": _table("Notes", lambda number, price: [price] + ["check"] * (number % 50 == 0)),
    "mixed": mixed,
}
