"""An input file to rows of `records`."""

import io
from collections.abc import Generator
from hashlib import blake2b
from typing import Any, BinaryIO

from ttr_spark.formats.corpus import read_records
from ttr_spark.formats.decoding import storable
from ttr_spark.formats.links import find_doi, list_links
from ttr_spark.formats.records import WHOLE, Columns, Record, Reject, Share
from ttr_spark.storage import reason
from ttr_spark.storage.listing import InputFile
from ttr_spark.text.language import detect_language
from ttr_spark.text.paragraphs import cut_paragraphs

# Raise this when the same file gives other records.
READER_VERSION = 2
# A reading that ends in one of these counts for nothing, and the file's old records stand.
INTERRUPTIONS = ("unreadable_file", "changed_file")
OTHER_LANGUAGE = "other_language"

_BUFFER_BYTES = 2**20


def read_file(
    file: InputFile, columns: Columns, share: Share = WHOLE
) -> Generator[dict[str, Any], None, None]:
    """One row for each record or reject."""
    try:
        with file.path.open("rb") as stream:
            watched = _Watched(stream)
            for item in read_records(file.name, io.BufferedReader(watched, _BUFFER_BYTES), columns, share):
                yield to_row(item, file.name)
        if file.has_changed():
            detail = "The file changed or went while it was read. The next run will read it again."
            yield to_row(Reject(None, "changed_file", detail), file.name)
        elif watched.failure:
            raise watched.failure
    except OSError as error:
        detail = f"The file cannot be read ({reason(error)}). Let every executor read it, and run again."
        yield to_row(Reject(None, "unreadable_file", detail), file.name)


def to_row(item: Record | Reject, file_name: str) -> dict[str, Any]:
    if isinstance(item, Reject):
        return {"position": item.position, "reason": item.reason, "detail": item.detail}
    paragraphs, headings = _cut(item)
    tagging = [tagging for _, tagging in item.tagged]
    text = "\n\n".join(paragraphs)
    digest = blake2b("".join([text, *tagging]).encode(), digest_size=8).digest()
    return {
        "position": item.position,
        "text_id": _text_id(digest, item),
        # Not its position, which another record takes when a row is added or the file is replaced.
        "record_id": item.id or f"{file_name}#{digest.hex()}",
        "title": item.title,
        "year": item.year,
        "paragraphs": paragraphs,
        "characters": len(text),
        # No annotator will see tagged text.
        "language": None if tagging else detect_language(text),
        "doi": find_doi(item),
        "links": [storable(link) for link in list_links(item)],
        "facets": [storable(facet) for facet in item.facets],
        "headings": headings,
        "tagging": tagging or None,
        "mapping": item.mapping,
    }


def _text_id(digest: bytes, record: Record) -> int:
    """A title alone, such as "Semiconductor device", is the same document only in the same year."""
    if record.year and not record.text.strip():
        digest = blake2b(digest + str(record.year).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 1


def other_language_detail(record_id: str, found: str, wanted: str | None) -> str:
    return (
        f"Record {record_id} seems to be in the language '{found}', not '{wanted}'. "
        "Translate it, or keep it with --set language=any."
    )


def _cut(record: Record) -> tuple[list[str], list[str | None] | None]:
    """The paragraphs; and, if the file marks sections, the heading of each one that starts a section."""
    if record.tagged:
        return [text for text, _ in record.tagged], None
    paragraphs = cut_paragraphs(record.title, record.text)
    if not record.sections:
        return paragraphs, None
    headings: list[str | None] = [None] * len(paragraphs)
    start = len(paragraphs)
    # From the end, since the first section may have lost a repeat of the title.
    for heading, text in reversed(record.sections):
        start = max(start - len(cut_paragraphs(None, text)), bool(record.title))
        if start < len(headings):
            headings[start] = headings[start] or heading
    return paragraphs, headings


class _Watched(io.RawIOBase):
    """Notes a failure of the disk or network, which a parser would take for damage in the file."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read(len(buffer))
        except OSError as error:
            self.failure = error
            raise
        buffer[: len(data)] = data
        return len(data)
