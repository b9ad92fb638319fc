"""Reading a till's export in Chromium, as a multiple of a bare `csv.reader` pass over the same bytes.

python -m tests.bench.tables [ROWS]
"""

import csv
import io
import random
import sys
from itertools import pairwise
from pathlib import Path
from time import perf_counter
from types import SimpleNamespace

from countersign.formats.columns import Column
from countersign.formats.uploads import Upload
from countersign.formats.writers import write_xlsx
from countersign.kernel.memory import MemoryStore
from countersign.ui.importing import ImportRequest
from countersign.ui.table_import import TableImport

COLUMNS = [Column(name.lower(), name, required=True) for name in ("Title", "SKU", "Count", "Price")]


def export(rows, other_columns):
    pick = random.Random(1)
    lines = ["SKU,Title,Count,Price" + "".join(f",Other {n}" for n in range(other_columns))]
    for n in range(rows):
        others = "".join(f",{pick.choice(['', '0', 'Default Title', 'Main St'])}" for _ in range(other_columns))
        lines.append(f'B-{n},"Bolt {n}, zinc café",{pick.randrange(-2, 400)},{pick.randrange(20_000) / 100}{others}')
    return "\n".join(lines).encode()


def bare(data):
    return list(csv.reader(io.StringIO(data.decode(), newline="")))


async def importing(host, data):
    """Seconds to the table, to its parsed columns, and between two chances for the page to draw."""
    moments = [perf_counter()]

    async def progress(text):
        moments.append(perf_counter())

    door = SimpleNamespace(host=host, record=SimpleNamespace(rules=SimpleNamespace(kind="bench")))
    reading = await TableImport.open(ImportRequest(door, Upload("export", data), progress=progress), COLUMNS)
    opened = perf_counter()
    reading.texts("title"), reading.texts("sku"), reading.integers("count"), reading.amounts("price")
    moments.append(perf_counter())
    assert not reading.blocked
    return opened - moments[0], moments[-1] - moments[0], max(b - a for a, b in pairwise(moments))


async def round_of_both(host, data):
    start = perf_counter()
    bare(data)
    return perf_counter() - start, *await importing(host, data)


async def in_the_page(rows):
    from countersign.browser.host import make_host

    host, lines = make_host(MemoryStore()), []
    for other_columns in (0, 15):
        data = export(rows, other_columns)
        base, opened, whole, pause = map(min, zip(*[await round_of_both(host, data) for _ in range(3)], strict=True))
        lines.append(
            f"CSV, {rows:,} rows, {other_columns + 4} columns: bare {base:.2f} s; table {opened / base:.1f}×; "
            f"with four columns parsed {whole / base:.1f}×; longest pause {pause:.2f} s"
        )
    _, whole, pause = await importing(host, await write_xlsx(bare(export(rows // 10, 15)), host))
    return "\n".join([*lines, f"xlsx, {rows // 10:,} rows, 19 columns: {whole:.1f} s; longest pause {pause:.2f} s"])


def main(rows=100_000):
    from countersign_cli.build import assemble
    from tests.support.chromium import Profile, chromium
    from tests.support.pages_server import PagesServer

    with chromium() as browser, PagesServer(assemble().files) as server:
        print(Profile(browser, server).open("").python(f"{Path(__file__).read_text()}\nawait in_the_page({rows})"))


if __name__ == "__main__" and sys.platform != "emscripten":
    main(*map(int, sys.argv[1:]))
