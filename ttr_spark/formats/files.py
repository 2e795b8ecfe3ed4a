"""An input file to rows of `records`."""

import io
from collections.abc import Generator, Iterable
from hashlib import blake2b
from typing import Any, BinaryIO

from ttr_spark.formats.corpus import read_records
from ttr_spark.formats.records import Columns, Record, Reject
from ttr_spark.storage import reason
from ttr_spark.storage.listing import InputFile
from ttr_spark.text.paragraphs import cut_paragraphs

# Raise this when the same file gives other records.
READER_VERSION = 1
# A reading that ends in one of these counts for nothing, and the file's old records stand.
INTERRUPTIONS = ("unreadable_file", "changed_file")

_BUFFER_BYTES = 2**20


def read_file(file: InputFile, columns: Columns) -> Generator[dict[str, Any], None, None]:
    """One row for each record or reject."""
    try:
        with file.path.open("rb") as stream:
            watched = _Watched(stream)
            for item in read_records(file.name, io.BufferedReader(watched, _BUFFER_BYTES), columns):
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
    paragraphs = cut_paragraphs(item.title, item.text)
    digest = blake2b("\n\n".join(paragraphs).encode(), digest_size=8).digest()
    return {
        "position": item.position,
        "text_id": int.from_bytes(digest, "big") >> 1,
        # Not its position, which another record takes when a row is added or the file is replaced.
        "record_id": item.id or f"{file_name}#{digest.hex()}",
        "title": item.title,
        "year": item.year,
        "paragraphs": paragraphs,
    }


def share_out(files: Iterable[InputFile], tasks: int) -> list[list[InputFile]]:
    """Groups of similar total size, the largest first."""
    groups: list[list[InputFile]] = [[] for _ in range(tasks)]
    for place, file in enumerate(sorted(files, key=lambda file: -file.size)):
        lap, seat = divmod(place, tasks)
        groups[tasks - 1 - seat if lap % 2 else seat].append(file)
    return [group for group in groups if group]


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
