"""Files that are not text, known by their first bytes, and what to do about each."""

from ..kernel.errors import Refusal

ZIP = b"PK\x03\x04"
_AS_TEXT = "Copy its text and paste it here."
_PICTURE = "This is a picture, and Countersign does not read text in pictures. Type or paste what it says."
_ARCHIVE = "This is a compressed archive. Unpack it, then import the file inside."
_ADVICE = {
    b"%PDF-": "This is a PDF, which holds no table cells. Copy the table and paste it here, or ask for a CSV or .xlsx.",
    b"\xd0\xcf\x11\xe0": (
        "This is an older Office file (.xls, .doc or .msg), or one with a password. "
        "Save a spreadsheet as .xlsx or CSV with no password; otherwise paste its text."
    ),
    b"{\\rtf": f"This is a rich text (.rtf) document. {_AS_TEXT}",
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"), _PICTURE),
    **dict.fromkeys((b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a"), _ARCHIVE),
}
_ADVICE_BY_PART = {
    b"opendocument.spreadsheet": "This is an OpenDocument spreadsheet (.ods). Save it as .xlsx or CSV.",
    b"opendocument.": f"This is an OpenDocument file. {_AS_TEXT}",
    b".iwa": "This is an Apple Numbers or Pages file. Choose File, Export To, then Excel or CSV.",
    b"word/document.xml": f"This is a Word document. {_AS_TEXT}",
    b"xl/workbook.bin": "This is a binary Excel workbook (.xlsb). Save it as .xlsx or CSV.",
    b"xl/workbook.xml": "This is an Excel workbook, where text was expected. Save it as CSV.",
}


def unreadable(message: str) -> Refusal:
    return Refusal("UNREADABLE_FILE", message)


def too_large(message: str) -> Refusal:
    return Refusal("TOO_LARGE", message)


def is_workbook(data: bytes) -> bool:
    return data.startswith(ZIP) and b"xl/workbook.xml" in data


def refuse_unless_text(data: bytes) -> None:
    if data.startswith(ZIP):
        raise unreadable(next((advice for part, advice in _ADVICE_BY_PART.items() if part in data), _ARCHIVE))
    if data[8:12] in (b"WEBP", b"heic", b"heix", b"mif1", b"avif") and data[:4].startswith((b"RIFF", b"\0")):
        raise unreadable(_PICTURE)
    for signature, advice in _ADVICE.items():
        if data.startswith(signature):
            raise unreadable(advice)
