"""CoNLL-U: a record for each `# newdoc`, or for the whole file."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from ttr_spark.formats.decoding import decode, open_text, read_lines
from ttr_spark.formats.penn import PENN_TAGS, to_penn
from ttr_spark.formats.records import Columns, Record, Reject
from ttr_spark.formats.tagged_documents import TaggedDocuments

_OPENING = re.compile(r"(?:\s*+#[^\r\n]*+)*+\s*+1(?:-\d+)?(?:\t[^\t\r\n]++){9}[\r\n]")
_DETAIL = re.compile(r"# *(?:newdoc |meta::|doc_?)?(id|title|year|date)(?:Created)? *= *(.*)")
_COLUMNS = 10


def recognises(head: bytes, columns: Columns) -> bool:
    return _OPENING.match(decode(head)) is not None


def read(name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record | Reject]:
    document = TaggedDocuments(name)
    with open_text(stream) as text:
        for number, line in enumerate(read_lines(text), 1):
            line = line.strip().lstrip("\ufeff")
            if line.startswith(("# newdoc", "#newdoc")):
                yield from document.finish()
            if line.startswith(("# newpar", "#newpar")):
                document.text.end_paragraph()
            elif detail := _DETAIL.match(line):
                document.details.setdefault(detail[1], detail[2])
            elif not line:
                document.text.end_sentence()
            elif not line.startswith("#"):
                _add_word(document, number, line)
    yield from document.finish()


def _add_word(document: TaggedDocuments, number: int, line: str) -> None:
    cells = line.split("\t", _COLUMNS)
    if len(cells) != _COLUMNS:
        document.refuse(number, line, f"CoNLL-U has {_COLUMNS} columns, between tabs.")
        return
    index, form, lemma, universal, own, features, *_, misc = cells
    if not index.isdecimal():  # A multiword token, whose words follow, or an empty node.
        return
    if universal == own == "_":
        document.refuse(number, line, "Tag the text, or give it as plain text.")
    tag = own if own in PENN_TAGS or universal == "_" else to_penn(universal, features)
    document.add(form, tag, "" if lemma == "_" else lemma, "SpaceAfter=No" in misc)
