from countersign.browser import modules

modules.install()

from countersign.browser.main import start  # noqa: E402

await start()  # noqa: F704
