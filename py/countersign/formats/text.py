"""An upload as text."""

from ..kernel.host import Host
from .file_kinds import refuse_unless_text, unreadable
from .uploads import Upload

# What spreadsheets and tills save. With every encoding in play, a short file is often taken for a rare one.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932"]


async def read_text(upload: Upload, host: Host) -> str:
    """Refuses, with the way out, what is not text: a PDF, a picture, a workbook."""
    if upload.typed is not None:
        return upload.typed
    refuse_unless_text(upload.data)
    await host.load("charset_normalizer")
    from charset_normalizer import from_bytes

    match = from_bytes(upload.data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise unreadable("This file is not text in an encoding that Countersign knows. Save it as UTF-8.")
    return str(match)
