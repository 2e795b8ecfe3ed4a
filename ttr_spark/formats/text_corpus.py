"""Plain text and Markdown: one record a file."""

import posixpath
import re
from collections.abc import Iterator
from typing import BinaryIO

from ttr_spark.formats.decoding import open_text
from ttr_spark.formats.fields import make_record
from ttr_spark.formats.records import MAX_RECORD_CHARACTERS, Columns, Record, Reject, UnreadableFileError

SUFFIXES = (".txt", ".text", ".md", ".markdown")

# PubMed's own text export holds many records, and is named .txt.
_MEDLINE = re.compile(r"\s*PMID- \d")


def read(name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record | Reject]:
    with open_text(stream) as text:
        content = text.read(MAX_RECORD_CHARACTERS + 1)
    if _MEDLINE.match(content):
        detail = "This is a MEDLINE export of many records. Export them as XML or RIS."
        raise UnreadableFileError("unsupported_format", detail)
    if content:
        yield make_record(
            1, id=posixpath.splitext(name)[0], title="", year=None, text=content, is_named_by_file=True
        )
