"""Vertical files, as for Sketch Engine and the Corpus Workbench: a record for each `<doc>` or `<text>`."""

import html
import re
from collections.abc import Iterator
from typing import BinaryIO

from ttr_spark.formats.decoding import decode, open_text, read_head, read_lines
from ttr_spark.formats.penn import OTHER_TAGS, PENN_TAGS, to_penn
from ttr_spark.formats.records import Columns, Record, Reject, UnreadableFileError
from ttr_spark.formats.tagged_documents import TaggedDocuments

_MARKUP = re.compile(r"<(/?)([\w?!:-]++)(.*)>")
_ATTRIBUTE = re.compile(r"""(?<!\w)(\w++)=(?:"([^"]*+)"|'([^']*+)')""")
_DOCUMENTS, _PARAGRAPHS = ("doc", "text"), ("p", "head", "title")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def recognises(head: bytes, columns: Columns) -> bool:
    return decode(head).lstrip().startswith("<") and _tag_column(head) is not None


def read(name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record | Reject]:
    tag_column = _tag_column(read_head(stream))
    if tag_column is None:
        detail = "No column holds Penn or universal tags. Give each word, a tab and its tag; or plain text."
        raise UnreadableFileError("unsupported_format", detail)
    document, marks_sentences = TaggedDocuments(name), False
    with open_text(stream) as text:
        for number, line in enumerate(read_lines(text), 1):
            line = line.strip().lstrip("\ufeff")
            if markup := _MARKUP.fullmatch(line):
                marks_sentences |= markup[2] == "s"
                yield from _follow(markup, document)
            elif not line:
                document.text.end_sentence()
            elif len(cells := line.split("\t", 3)) <= tag_column:
                document.refuse(number, line, "Give each word its tag, after a tab.")
            else:
                form, lemma = cells[0], cells[3 - tag_column] if len(cells) > 2 else ""
                tag = to_penn(cells[tag_column])
                document.add(_BRACKETS.get(form) or html.unescape(form), tag, lemma.replace("<unknown>", ""))
                if tag == "." and not marks_sentences:
                    document.text.end_sentence()
    yield from document.finish()


def _follow(markup: re.Match[str], document: TaggedDocuments) -> Iterator[Record | Reject]:
    closes, element, attributes = markup.groups()
    if element in _DOCUMENTS:
        # One may stand directly inside the other.
        if closes or document.text.characters:
            yield from document.finish()
        for key, double, single in _ATTRIBUTE.findall(attributes):
            document.details.setdefault(key.lower(), html.unescape(double or single))
    elif element in _PARAGRAPHS:
        document.text.end_paragraph()
    elif element == "s":
        document.text.end_sentence()
    elif element == "g":
        document.text.glue()


def _tag_column(head: bytes) -> int | None:
    """The tag may come before or after the lemma."""
    lines = (line.strip() for line in decode(head).splitlines())
    rows = [line.split("\t") for line in lines if line and not line.startswith("<")]
    known = PENN_TAGS | OTHER_TAGS.keys()
    counts = {column: sum(row[column] in known for row in rows if len(row) > column) for column in (1, 2)}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > len(rows) / 2 else None
