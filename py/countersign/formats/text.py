"""An upload as text."""

from dataclasses import dataclass

from ..kernel.errors import Refusal
from ..kernel.host import Host
from .file_kinds import refuse_unless_text
from .uploads import Upload

ENCODINGS = {
    "utf_8": "Unicode (UTF-8)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese (Shift-JIS)",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac_roman": "Western European (Mac)",
}
"""What a person can choose."""

# Any more, and ordinary Western files are misread: in Shift-JIS a curly apostrophe and an s make one character.
_RECOGNISED = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "cp1251"]


class UnknownEncoding(Refusal):
    def __init__(self) -> None:
        super().__init__("UNREADABLE_FILE", "This is not text, or its encoding is not clear. Save it as UTF-8.")


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str = "utf_8"
    bom: bool = False


async def decode(upload: Upload, host: Host, encoding: str | None = None) -> Decoded:
    if upload.typed is not None:
        return Decoded(upload.typed)
    refuse_unless_text(upload.data)
    await host.load("charset_normalizer")
    from charset_normalizer import from_bytes

    among, most_mess = ([encoding], float("inf")) if encoding else (_RECOGNISED, 0.4)
    matches = from_bytes(upload.data, cp_isolation=among, threshold=most_mess)
    # Other text is hardly ever valid UTF-8 by chance, but rare Chinese words can score better as Cyrillic.
    match = next((match for match in matches if match.encoding == "utf_8"), matches.best())
    if match is None:
        raise UnknownEncoding
    return Decoded(str(match), match.encoding, match.bom)


async def read_text(upload: Upload, host: Host, encoding: str | None = None) -> str:
    """Refuses, with the way out, what is not text: a PDF, a picture, a workbook."""
    return (await decode(upload, host, encoding)).text
