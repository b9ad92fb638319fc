"""What must be kept of an export for its counts to go back to the till in the same layout."""

from ...formats.sheets import Sheet
from ...formats.writers import csv_text
from ...ui.table_import import TableImport
from ..model import WriteBack
from .layouts import Layout


def as_exported(sheet: Sheet) -> str:
    """Every cell: the file's own text, unless it was not CSV."""
    return sheet.text or csv_text(sheet.rows, sheet.separator, "\n")


def write_back(reading: TableImport, layout: Layout, column: int, export_hash: str) -> WriteBack:
    table, sheet, places = reading.table, reading.table.sheet, reading.places
    # WooCommerce would take every other cell as a change too, such as a price that has been edited since.
    only = (*layout.key, *[places[key] for key in ("sku",) if key in places], column)
    return WriteBack(
        export=export_hash,
        header_row=table.header_row,
        width=len(table.header),
        column=column,
        checked_column=layout.on_hand if layout.till == "shopify" else None,
        only_columns=only if layout.till == "woocommerce" else (),
        separator=sheet.separator,
        padded=sheet.padded,
        line_ending=sheet.line_ending,
        bom=sheet.encoding not in ("ascii", "utf-8"),  # or a spreadsheet would misread the UTF-8
        is_workbook=sheet.kind == "workbook",
    )
