"""PDF: one record a file, from its text layer."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import BinaryIO

from ttr_spark.formats.extras import require_extra
from ttr_spark.formats.fields import make_record
from ttr_spark.formats.records import MAX_RECORD_CHARACTERS, Columns, Record, Reject, UnreadableFileError

MAX_PDF_BYTES = 512 * 2**20
_MARGIN_LINES = 2
_FEWEST_REPEATS = 3
_REFERENCES = re.compile(r"^(?:\d+\.? *)?(?:references|bibliography|literature cited) *$", re.I | re.M)


def recognises(head: bytes, columns: Columns) -> bool:
    return head.startswith(b"%PDF-")


def read(name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record | Reject]:
    text = "\n".join(line for page in without_running_heads(_pages(stream)) for line in page)
    if not text.strip():
        raise UnreadableFileError("no_text_layer", "The PDF holds no text; it may be a scan. Run OCR on it.")
    # In the first half, such a line is more likely in the table of contents, or ends a chapter.
    if headings := list(_REFERENCES.finditer(text, len(text) // 2)):
        text = text[: headings[-1].start()]
    yield make_record(
        1, id=posixpath.splitext(name)[0], title="", year=None, text=text, is_named_by_file=True
    )


def without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """Lines at the top or foot that, numbers aside, recur there on a third of the pages."""

    def margin(page: list[str]) -> dict[int, str]:
        places = (*range(len(page))[:_MARGIN_LINES], *range(len(page))[-_MARGIN_LINES:])
        return {place: re.sub(r"\d+", "", page[place]).strip() for place in places}

    repeats = Counter(line for page in pages for line in set(margin(page).values()))
    fewest = max(_FEWEST_REPEATS, len(pages) / 3)
    dropped = [{place for place, line in margin(page).items() if repeats[line] >= fewest} for page in pages]
    return [
        [line for place, line in enumerate(page) if place not in places]
        for page, places in zip(pages, dropped, strict=True)
    ]


def _pages(stream: BinaryIO) -> list[list[str]]:
    pdfium, data = require_extra("pdf"), stream.read(MAX_PDF_BYTES + 1)
    too_large = UnreadableFileError("too_large", "The PDF is too large to read. Split it.")
    if len(data) > MAX_PDF_BYTES:
        raise too_large
    pages, characters = [], 0
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            for page in document:
                with closing(page):
                    text = page.get_textpage().get_text_range()
                # PDFium marks a hyphen that only breaks a word across lines.
                pages.append(text.replace("\ufffe", "").replace("\x02", "").splitlines())
                if (characters := characters + len(text)) > MAX_RECORD_CHARACTERS:
                    raise too_large
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise UnreadableFileError(
                "encrypted_file", "The PDF needs a password. Save it without one."
            ) from None
        raise UnreadableFileError("corrupt_file", f"{error} Download the PDF again.") from None
    return pages
