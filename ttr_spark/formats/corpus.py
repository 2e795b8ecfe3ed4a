"""Reading one corpus file of any supported format."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import BinaryIO, cast

import pyarrow as pa

from ttr_spark.formats import csv_corpus, jsonl_corpus, parquet_corpus, text_corpus
from ttr_spark.formats.decoding import read_head
from ttr_spark.formats.records import Columns, Record, Reject, UnreadableFileError


@dataclass(frozen=True)
class Format:
    """A reader and the files that it is for. Content that it `recognises` wins over any suffix."""

    suffixes: tuple[str, ...]
    read: Callable[[str, BinaryIO, Columns], Iterator[Record | Reject]]
    recognises: Callable[[bytes, Columns], bool] | None = None


FORMATS = (
    Format(parquet_corpus.SUFFIXES, parquet_corpus.read, parquet_corpus.recognises),
    Format(csv_corpus.SUFFIXES, csv_corpus.read, csv_corpus.recognises),
    Format(jsonl_corpus.SUFFIXES, jsonl_corpus.read),
    Format(text_corpus.SUFFIXES, text_corpus.read),
)

_GZIP_SIGNATURE = b"\x1f\x8b"


def read_records(name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record | Reject]:
    """Stream the records of one file. Bad content never raises, and every file gives at least one item.

    `name` is the file's path relative to the input. `stream` must be seekable, and stays open.
    """
    is_empty = True
    try:
        if read_head(stream).startswith(_GZIP_SIGNATURE):
            stream = cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb"))
        if name.lower().endswith(".gz"):
            name = name[: -len(".gz")]
        if head := read_head(stream):
            for item in _find_format(name, head, columns).read(name, stream, columns):
                is_empty = False
                yield item
    except UnreadableFileError as error:
        yield Reject(None, error.reason, error.detail)
    except (EOFError, OSError, UnicodeError, zlib.error, pa.ArrowException) as error:
        detail = f"The file is damaged or cut short ({error!r}). Copy or export it again."
        yield Reject(None, "corrupt_file", detail)
    else:
        if is_empty:
            yield Reject(None, "empty_file", "The file holds no records. Export it again or remove it.")


def _find_format(name: str, head: bytes, columns: Columns) -> Format:
    for format in FORMATS:
        if format.recognises and format.recognises(head, columns):
            return format
    for format in FORMATS:
        if name.lower().endswith(format.suffixes):
            return format
    suffixes = ", ".join(suffix for format in FORMATS for suffix in format.suffixes)
    detail = f"This kind of file is not supported. Convert it to one of {suffixes}, gzipped or not."
    raise UnreadableFileError("unsupported_format", detail)
