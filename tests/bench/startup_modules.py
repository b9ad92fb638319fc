"""Rewrites the list of library modules that the pages import while starting.

python -m tests.bench.startup_modules
"""

from countersign import pages
from countersign_cli.build import assemble
from countersign_cli.places import RUNTIME
from tests.support.chromium import Profile, chromium
from tests.support.pages_server import PagesServer

IMPORTED = """
import sys
from countersign.browser.libraries import _loaded
zips = ("/lib/python314.zip/", "/app/packages.zip/", "/app/rest.zip/")
# A start that waits for a library has waited for the rest as well.
"" if _loaded else " ".join(m.__spec__.name for m in list(sys.modules.values())
         if getattr(m, "__spec__", None) and getattr(m.__spec__.loader, "archive", "") + "/" in zips)
"""


def addresses():
    yield ""
    for page in map(pages.load, pages.MODULES):
        yield page.address
        yield from (f"{page.address}#sample={sample.slug}" for sample in page.samples)


def main():
    names = set()
    with chromium() as browser, PagesServer(assemble().files) as server:
        for address in addresses():
            profile = Profile(browser, server)
            names.update(profile.open(address).python(IMPORTED).split())
            profile.context.close()
    (RUNTIME / "startup-modules.txt").write_text("".join(f"{name}\n" for name in sorted(names)))
    print(f"{len(names)} modules")


if __name__ == "__main__":
    main()
