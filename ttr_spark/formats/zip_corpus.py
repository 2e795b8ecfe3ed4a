"""ZIP archives, whose members are read as files are. An Excel workbook is one too."""

import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from lzma import LZMAError
from typing import BinaryIO, cast

from ttr_spark.formats import xlsx_corpus
from ttr_spark.formats.expansion import check_expansion
from ttr_spark.formats.records import Columns, Record, Reject, UnreadableFileError
from ttr_spark.formats.xlsx import ZIP_SIGNATURE
from ttr_spark.storage.listing import is_clutter

MAX_WORKBOOK_BYTES = 2**30
# ValueError and RuntimeError are for odd offsets, passwords and unknown kinds of compression.
_DAMAGE = (zipfile.BadZipFile, LZMAError, ValueError, RuntimeError, OverflowError)

ReadMember = Callable[[str, BinaryIO, Columns], Iterator[Record | Reject]]


def recognises(head: bytes, columns: Columns) -> bool:
    return head.startswith(ZIP_SIGNATURE)


def read(name: str, stream: BinaryIO, columns: Columns, read_member: ReadMember) -> Iterator[Record | Reject]:
    try:
        archive = zipfile.ZipFile(stream)
    except _DAMAGE as error:
        raise UnreadableFileError(
            "corrupt_file", f"The archive is damaged ({error}). Copy it again."
        ) from None
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    size, names = sum(member.file_size for member in members), set(archive.namelist())
    is_workbook = "xl/workbook.xml" in names
    check_expansion(stream.seek(0, 2), size)
    if is_workbook and size > MAX_WORKBOOK_BYTES:
        detail = f"The workbook would expand to {size / 1e6:,.0f} MB. Save it as CSV."
        raise UnreadableFileError("too_large", detail)
    if is_workbook:
        yield from xlsx_corpus.read(name, stream, columns)
        return
    if names & {"[Content_Types].xml", "mimetype"}:
        raise UnreadableFileError(
            "unsupported_format", "This is an office document. Save it as text, CSV or XLSX."
        )

    positions = count(1)
    for member in members:
        if not member.filename.endswith("/") and not any(map(is_clutter, member.filename.split("/"))):
            for item in _read_member(archive, member, name, columns, read_member):
                if isinstance(item, Reject):
                    item = replace(item, detail=f"{member.filename}: {item.detail}")
                yield item if item.position is None else replace(item, position=next(positions))


def _read_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, columns: Columns, read_member: ReadMember
) -> Iterator[Record | Reject]:
    if member.flag_bits & 1:
        yield Reject(None, "encrypted_file", "It needs a password. Unpack the archive yourself.")
        return
    try:
        with archive.open(member) as stream:
            yield from read_member(f"{name}/{member.filename}", cast(BinaryIO, stream), columns)
    except _DAMAGE as error:
        yield Reject(None, "corrupt_file", f"It cannot be unpacked ({error}). Copy the archive again.")
