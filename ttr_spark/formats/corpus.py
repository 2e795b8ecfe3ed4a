"""Reading one corpus file of any supported format."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO, cast

import pyarrow as pa

from ttr_spark.formats import csv_corpus, jsonl_corpus, parquet_corpus, pdf_corpus, text_corpus, zip_corpus
from ttr_spark.formats.decoding import read_head
from ttr_spark.formats.records import Columns, Record, Reject, UnreadableFileError
from ttr_spark.formats.tagged_corpus import RIS, WEB_OF_SCIENCE
from ttr_spark.formats.xml_corpus import ACL_ARC, JATS, PUBMED, TEI

MAX_NESTED_ARCHIVES = 3
_GZIP_SIGNATURE = b"\x1f\x8b"


@dataclass(frozen=True)
class Format:
    """A reader and the files that it is for. Content that it `recognises` wins over any suffix."""

    name: str
    read: Callable[[str, BinaryIO, Columns], Iterator[Record | Reject]]
    recognises: Callable[[bytes, Columns], bool] | None = None
    suffixes: tuple[str, ...] = ()


def _read_archive(name: str, stream: BinaryIO, columns: Columns, depth: int = 0) -> Iterator[Record | Reject]:
    if depth > MAX_NESTED_ARCHIVES:
        raise UnreadableFileError("too_large", "Archives are nested too deeply. Unpack them yourself.")
    return zip_corpus.read(name, stream, columns, partial(read_records, depth=depth + 1))


_ARCHIVE = Format("ZIP or XLSX", _read_archive, zip_corpus.recognises)
FORMATS = (
    _ARCHIVE,
    Format("Parquet", parquet_corpus.read, parquet_corpus.recognises, parquet_corpus.SUFFIXES),
    Format("PDF", pdf_corpus.read, pdf_corpus.recognises),
    Format("PubMed XML", PUBMED.read, PUBMED.recognises),
    Format("JATS", JATS.read, JATS.recognises),
    Format("TEI", TEI.read, TEI.recognises),
    Format("ACL ARC XML", ACL_ARC.read, ACL_ARC.recognises),
    Format("JSON", jsonl_corpus.read, jsonl_corpus.recognises, jsonl_corpus.SUFFIXES),
    Format("CSV or TSV", csv_corpus.read, csv_corpus.recognises, csv_corpus.SUFFIXES),
    Format("RIS", RIS.read, RIS.recognises, (".ris",)),
    Format("Web of Science", WEB_OF_SCIENCE.read, WEB_OF_SCIENCE.recognises),
    Format("text", text_corpus.read, suffixes=text_corpus.SUFFIXES),
)
_DAMAGE = (EOFError, OSError, UnicodeError, zlib.error, pa.ArrowException)


def read_records(name: str, stream: BinaryIO, columns: Columns, depth: int = 0) -> Iterator[Record | Reject]:
    """Stream the records of one file. Bad content never raises, and every file gives at least one item.

    `name` is the file's path relative to the input, and `depth` the number of archives around it.
    `stream` must be seekable, and stays open.
    """
    is_empty = True
    try:
        name, stream = _without_gzip(name, stream)
        if head := read_head(stream):
            format = _find_format(name, head, columns)
            read = partial(_read_archive, depth=depth) if format is _ARCHIVE else format.read
            for item in read(name, stream, columns):
                is_empty = False
                yield item
    except UnreadableFileError as error:
        yield Reject(None, error.reason, error.detail)
    except _DAMAGE as error:
        detail = f"The file is damaged or cut short ({error!r}). Copy or export it again."
        yield Reject(None, "corrupt_file", detail)
    else:
        if is_empty:
            yield Reject(None, "empty_file", "The file holds no records. Export it again or remove it.")


def describe_format(name: str, stream: BinaryIO, columns: Columns) -> str:
    try:
        name, stream = _without_gzip(name, stream)
        return _find_format(name, read_head(stream), columns).name
    except (UnreadableFileError, *_DAMAGE):
        return "unknown format"


def _without_gzip(name: str, stream: BinaryIO) -> tuple[str, BinaryIO]:
    if read_head(stream).startswith(_GZIP_SIGNATURE):
        stream = cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb"))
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
