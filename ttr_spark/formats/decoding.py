"""Bytes to text: UTF-8, UTF-16, UTF-32 and Windows-1252."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from ttr_spark.formats.records import MAX_RECORD_CHARACTERS, UnreadableFileError

_HEAD_BYTES = 8192
# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
_DOCUMENT_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_AS_CP1252 = "ttr_spark.cp1252"


def _decode_as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Falling back byte by byte needs no second pass when a file's first "é" comes gigabytes in.
codecs.register_error(_AS_CP1252, _decode_as_cp1252)


def read_head(stream: BinaryIO) -> bytes:
    """The first bytes of a stream, which is left at its start."""
    stream.seek(0)
    # Unlike `read`, `read1` does not run on into the damage of a short, truncated gzip file.
    head = stream.read1(_HEAD_BYTES) if isinstance(stream, io.BufferedIOBase) else stream.read(_HEAD_BYTES)
    stream.seek(0)
    return head


def _find_codec(head: bytes) -> tuple[str, str]:
    """The encoding and its error handler."""
    for encoding, marks in _MARKS.items():
        if head.startswith(marks):
            return encoding, "replace"
    even, odd = head[::2].count(0), head[1::2].count(0)
    if abs(even - odd) > max(1, len(head) / 4):
        return ("utf-16-be" if even > odd else "utf-16-le"), "replace"
    return "utf-8-sig", _AS_CP1252


def decode(data: bytes) -> str:
    return data.decode(*_find_codec(data[:_HEAD_BYTES]))


def decode_cell(data: bytes) -> str:
    return data.decode("utf-8", _AS_CP1252)


@contextmanager
def open_text(stream: BinaryIO) -> Iterator[TextIO]:
    """Decode a stream as it is read, with every line end as \\n. The stream stays open."""
    head = read_head(stream)
    sample = decode(head)
    if head.startswith(_DOCUMENT_SIGNATURES) or len(_CONTROL.findall(sample)) > max(8, len(sample) / 20):
        raise UnreadableFileError("binary_file", "The content is not text. Save it as UTF-8 text or CSV.")
    text = io.TextIOWrapper(stream, *_find_codec(head))
    try:
        yield text
    finally:
        if not stream.closed:
            text.detach()


def read_lines(text: TextIO) -> Iterator[str]:
    """Lines with their ends. One that is over the limit is cut just above it, which bounds memory."""
    while line := text.readline(MAX_RECORD_CHARACTERS + 1):
        skipped = line
        while len(skipped) > MAX_RECORD_CHARACTERS and not skipped.endswith("\n"):
            skipped = text.readline(MAX_RECORD_CHARACTERS + 1)
        yield line


def storable(text: str) -> str:
    """Without NULs, which end C strings, and lone surrogates, which Arrow refuses."""
    if "\0" in text:
        text = text.replace("\0", " ")
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return _SURROGATE.sub("\ufffd", text)
    return text
