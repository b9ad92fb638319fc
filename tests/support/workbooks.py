import io
import zipfile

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


def edited(data, old, new):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as copy:
        for part in source.infolist():
            copy.writestr(part, source.read(part).replace(old, new))
    return output.getvalue()
