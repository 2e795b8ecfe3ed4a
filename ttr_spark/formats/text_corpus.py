"""Plain text and Markdown: one record a file."""

import posixpath
import re
from collections.abc import Iterator
from typing import BinaryIO

from ttr_spark.formats.decoding import open_text
from ttr_spark.formats.fields import make_record
from ttr_spark.formats.records import MAX_RECORD_CHARACTERS, Columns, Record, Reject, UnreadableFileError

SUFFIXES = (".txt", ".text", ".md", ".markdown")

# Web of Science, RIS and PubMed exports hold many records, and are often named .txt.
_TAGGED_EXPORT = re.compile(r"\s*(?:FN .*\nVR \d|TY  - |PMID- \d)")


def read(name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record | Reject]:
    with open_text(stream) as text:
        content = text.read(MAX_RECORD_CHARACTERS + 1)
    if _TAGGED_EXPORT.match(content):
        detail = "This is a tagged export of many records. Export them as CSV or tab-delimited text."
        raise UnreadableFileError("unsupported_format", detail)
    if content:
        yield make_record(1, id=posixpath.splitext(name)[0], title="", year=None, text=content)
