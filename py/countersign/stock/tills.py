"""The layouts that counts come in, and what to tell a merchant who takes counts back to each."""

from dataclasses import dataclass

_NO_STALE_CHECK = "It overwrites the counts, so if you have sold any of these since the export, import a new one first."


@dataclass(frozen=True)
class Till:
    family: str
    title: str
    advice: str = ""


TILLS = {
    "shopify": Till(
        "shopify",
        "Shopify inventory, all states",
        "Import it under Products, Inventory. Shopify skips a row whose count has changed since the export.",
    ),
    "shopify-older": Till("shopify", "Shopify inventory, older layout", _NO_STALE_CHECK),
    "shopify-wide": Till("shopify", "Shopify inventory, a column for each location", _NO_STALE_CHECK),
    "shopify-products": Till("shopify", "Shopify products", "Counts should not go back through a product file."),
    "square": Till(
        "square",
        "Square item library",
        f"Choose “Modify item library”: “Replace” would delete every other item. {_NO_STALE_CHECK}",
    ),
    "woocommerce": Till("woocommerce", "WooCommerce products", f"Tick “Update existing products”. {_NO_STALE_CHECK}"),
    "lightspeed-r": Till("lightspeed-r", "Lightspeed R-Series", "Its import cannot change counts."),
    "lightspeed-x": Till("lightspeed-x", "Lightspeed X-Series", "Enter these as an inventory count."),
    "table": Till("table", "Stock table", "It has your own columns, and only the rows that changed."),
    "sheet": Till("sheet", "Stock sheet"),
}
