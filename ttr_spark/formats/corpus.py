"""Reading one corpus file of any supported format."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

import pyarrow as pa

from ttr_spark.formats import (
    conllu_corpus,
    csv_corpus,
    jsonl_corpus,
    parquet_corpus,
    pdf_corpus,
    text_corpus,
    vertical_corpus,
    zip_corpus,
)
from ttr_spark.formats.decoding import read_head
from ttr_spark.formats.expansion import GZIP_SIGNATURE, open_gzip
from ttr_spark.formats.records import WHOLE, Columns, Record, Reject, Share, UnreadableFileError
from ttr_spark.formats.tagged_corpus import RIS, WEB_OF_SCIENCE
from ttr_spark.formats.xml_corpus import ACL_ARC, JATS, PUBMED, TEI

MAX_NESTED_ARCHIVES = 3


@dataclass(frozen=True)
class Format:
    """A reader and the files that it is for. Content that it `recognises` wins over any suffix."""

    name: str
    read: Callable[..., Iterator[Record | Reject]]
    recognises: Callable[[bytes, Columns], bool] | None = None
    suffixes: tuple[str, ...] = ()
    # Whether `read` takes a `Share` too.
    can_share: bool = False


def _read_archive(name: str, stream: BinaryIO, columns: Columns, depth: int = 0) -> Iterator[Record | Reject]:
    if depth > MAX_NESTED_ARCHIVES:
        raise UnreadableFileError("too_large", "Archives are nested too deeply. Unpack them yourself.")
    return zip_corpus.read(name, stream, columns, partial(read_records, depth=depth + 1))


_ARCHIVE = Format("ZIP or XLSX", _read_archive, zip_corpus.recognises)
FORMATS = (
    _ARCHIVE,
    Format(
        "Parquet", parquet_corpus.read, parquet_corpus.recognises, parquet_corpus.SUFFIXES, can_share=True
    ),
    Format("PDF", pdf_corpus.read, pdf_corpus.recognises),
    Format("PubMed XML", PUBMED.read, PUBMED.recognises),
    Format("JATS", JATS.read, JATS.recognises),
    Format("TEI", TEI.read, TEI.recognises),
    Format("ACL ARC XML", ACL_ARC.read, ACL_ARC.recognises),
    Format("CoNLL-U", conllu_corpus.read, conllu_corpus.recognises, (".conllu",)),
    Format("vertical", vertical_corpus.read, vertical_corpus.recognises, (".vert", ".vrt")),
    Format("JSON", jsonl_corpus.read, jsonl_corpus.recognises, jsonl_corpus.SUFFIXES, can_share=True),
    Format("CSV or TSV", csv_corpus.read, csv_corpus.recognises, csv_corpus.SUFFIXES, can_share=True),
    Format("RIS", RIS.read, RIS.recognises, (".ris",)),
    Format("Web of Science", WEB_OF_SCIENCE.read, WEB_OF_SCIENCE.recognises),
    Format("text", text_corpus.read, suffixes=text_corpus.SUFFIXES),
)
_DAMAGE = (EOFError, OSError, UnicodeError, zlib.error, pa.ArrowException)


def read_records(
    name: str, stream: BinaryIO, columns: Columns, share: Share = WHOLE, depth: int = 0
) -> Iterator[Record | Reject]:
    """Stream the records of one file. Bad content never raises, and every file gives at least one item.

    `name` is the file's path relative to the input, and `depth` the number of archives around it.
    `stream` must be seekable, and stays open. All shares together give the items of the whole file.
    """
    is_empty, problem = True, None
    try:
        name, stream = _without_gzip(name, stream)
        for item in _read_share(name, stream, columns, share, depth):
            is_empty = False
            yield item
    except UnreadableFileError as error:
        problem = Reject(None, error.reason, error.detail)
    except _DAMAGE as error:
        detail = f"The file is damaged or cut short ({error!r}). Copy or export it again."
        problem = Reject(None, "corrupt_file", detail)
    if is_empty and not problem:
        problem = Reject(None, "empty_file", "The file holds no records. Export it again or remove it.")
    if problem and share.holds(0):
        yield problem


def _read_share(
    name: str, stream: BinaryIO, columns: Columns, share: Share, depth: int
) -> Iterable[Record | Reject]:
    if not (head := read_head(stream)):
        return ()
    format = _find_format(name, head, columns)
    if format.can_share:
        return format.read(name, stream, columns, share)
    if not share.holds(0):
        return ()
    if format is _ARCHIVE:
        return _read_archive(name, stream, columns, depth)
    return format.read(name, stream, columns)


def describe_format(name: str, stream: BinaryIO, columns: Columns) -> str:
    try:
        name, stream = _without_gzip(name, stream)
        return _find_format(name, read_head(stream), columns).name
    except (UnreadableFileError, *_DAMAGE):
        return "unknown format"


def _without_gzip(name: str, stream: BinaryIO) -> tuple[str, BinaryIO]:
    if read_head(stream).startswith(GZIP_SIGNATURE):
        stream = open_gzip(stream)
    return name[: -len(".gz")] if name.lower().endswith(".gz") else name, stream


def _find_format(name: str, head: bytes, columns: Columns) -> Format:
    for format in FORMATS:
        if format.recognises and format.recognises(head, columns):
            return format
    for format in FORMATS:
        if name.lower().endswith(format.suffixes):
            return format
    known = ", ".join(format.name for format in FORMATS)
    detail = f"This kind of file is not supported. Convert it to one of: {known} (named .txt)."
    raise UnreadableFileError("unsupported_format", detail)
