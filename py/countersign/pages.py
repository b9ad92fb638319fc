"""The site's pages. Each is imported only by its own document, so a workspace is named here and nowhere else."""

from importlib import import_module
from pathlib import Path
from typing import Any

from .ui.page import Page

MODULES = (
    "countersign.passport.page",
    "countersign.passport.view_page",
    "countersign.bag.page",
    "countersign.stock.page",
)
MODULES = tuple(name for name in MODULES if (Path(__file__).parent / f"{name[12:].replace('.', '/')}.py").exists())  # type: ignore[assignment]


def load(module: str) -> Page[Any]:
    page: Page[Any] = import_module(module).PAGE
    return page
