import io

from openpyxl import Workbook


def workbook(**sheets):
    """The bytes of an .xlsx file. A cell is a value, or a value and its number format."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for number, row in enumerate(rows, 1):
            for place, given in enumerate(row, 1):
                cell = sheet.cell(number, place, given[0] if isinstance(given, tuple) else given)
                if isinstance(given, tuple):
                    cell.number_format = given[1]
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()
