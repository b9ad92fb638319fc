"""The text of a PDF."""

import io
import logging

from ...formats.sheets import Progress
from ...kernel.errors import Refusal
from ..facts.claims import LONGEST_TEXT

LIBRARIES = ("pypdf",)
MOST_PAGES = 300


async def pdf_text(data: bytes, progress: Progress) -> tuple[str, list[str]]:
    """The text, and a note on each page that gave none."""
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        pages = list(PdfReader(io.BytesIO(data)).pages[: MOST_PAGES + 1])
    except (FileNotDecryptedError, DependencyError):
        raise Refusal("UNREADABLE_FILE", "This PDF is encrypted. Print it to a new PDF, or paste its text.") from None
    except Exception:  # on a damaged file, pypdf raises errors of every built-in kind
        raise Refusal("UNREADABLE_FILE", "This PDF is damaged. Save it again, or paste its text.") from None
    if len(pages) > MOST_PAGES:
        raise Refusal("TOO_LARGE", f"This PDF has over {MOST_PAGES} pages. Import the pages that matter.")
    texts, notes = [], []
    for number, page in enumerate(pages, 1):
        await progress(f"Reading page {number} of {len(pages)}…")
        try:
            texts.append(page.extract_text().encode(errors="replace").decode().strip())
        except Exception:
            texts.append("")
        if not texts[-1]:
            notes.append(f"Page {number} has no text that can be read. It may be a scan.")
        if sum(map(len, texts)) > LONGEST_TEXT:
            raise Refusal("TOO_LARGE", f"This PDF has over {LONGEST_TEXT:,} characters. Import the pages that matter.")
    if not any(texts):
        raise Refusal("UNREADABLE_FILE", "This PDF has no text; it may be a scan. Type or paste what it says.")
    return "\n\n".join(texts), notes
