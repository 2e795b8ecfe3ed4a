"""Input paths to files, and a file to rows of `records`."""

import glob
import os
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

from ttr_spark.formats.corpus import read_records
from ttr_spark.formats.records import Columns, Record, Reject
from ttr_spark.text.paragraphs import cut_paragraphs

# Raise this when the same file gives other records.
READER_VERSION = 1
UNREADABLE = "unreadable_file"


@dataclass(frozen=True)
class InputFile:
    path: str
    name: str
    size: int
    modified: int

    @property
    def source(self) -> str:
        return _printable(self.path)

    @property
    def stamp(self) -> str:
        return f"{self.size}:{self.modified}"


def list_files(location: str, skip: Path) -> list[InputFile]:
    """The files at a path or glob, less hidden ones and the folder `skip`. Empty if there is nothing."""
    if Path(location).exists():
        matches = [Path(location)]
        root = matches[0] if matches[0].is_dir() else matches[0].parent
    else:
        matches = [Path(match) for match in sorted(glob.glob(location, recursive=True))]  # noqa: PTH207
        root = next(parent for parent in Path(location).parents if parent.is_dir())
    paths = dict.fromkeys(path for match in matches for path in _walk(match, skip, set()))
    return [_describe(path, root) for path in paths if skip not in path.parents]


def read_file(file: InputFile, columns: Columns) -> Generator[dict[str, Any], None, None]:
    """One row for each record or reject."""
    try:
        with Path(file.path).open("rb") as stream:
            for item in read_records(file.name, stream, columns):
                yield _record_row(item, file) if isinstance(item, Record) else _reject_row(item)
    except OSError as error:
        detail = f"The file cannot be opened ({error.strerror}). Let every executor read it, and run again."
        yield _reject_row(Reject(None, UNREADABLE, detail))


def share_out(files: Iterable[InputFile], tasks: int) -> list[list[InputFile]]:
    """Groups of similar total size, the largest first."""
    groups: list[list[InputFile]] = [[] for _ in range(tasks)]
    for place, file in enumerate(sorted(files, key=lambda file: -file.size)):
        lap, seat = divmod(place, tasks)
        groups[tasks - 1 - seat if lap % 2 else seat].append(file)
    return [group for group in groups if group]


def _walk(path: Path, skip: Path, above: set[Path]) -> Iterator[Path]:
    if not path.is_dir():
        if path.is_file() or not path.exists():  # A broken link is reported; a pipe would block.
            yield path
    elif (real := path.resolve()) != skip and real not in above:
        try:
            children = sorted(path.iterdir())
        except OSError:
            yield path  # Reading it gives a reject with the reason.
            return
        for child in children:
            if not _is_clutter(child):
                yield from _walk(child, skip, above | {real})


def _is_clutter(path: Path) -> bool:
    """What systems and tools leave beside a corpus."""
    return path.name.startswith((".", "~$", "_SUCCESS", "_committed_", "_started_")) or path.name in (
        "__MACOSX",
        "_delta_log",
        "_temporary",
        "Thumbs.db",
        "desktop.ini",
    )


def _describe(path: Path, root: Path) -> InputFile:
    status = path.stat() if path.exists() else path.lstat()
    # The status time also moves when a file is made readable, or replaced with its old time kept.
    modified = max(status.st_mtime_ns, status.st_ctime_ns)
    return InputFile(str(path), _printable(str(path.relative_to(root))), status.st_size, modified)


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def _record_row(record: Record, file: InputFile) -> dict[str, Any]:
    paragraphs = cut_paragraphs(record.title, record.text)
    digest = blake2b("\n\n".join(paragraphs).encode(), digest_size=8).digest()
    return {
        "position": record.position,
        "text_id": int.from_bytes(digest, "big") >> 1,
        "record_id": record.id or f"{file.name}#{record.position}",
        "title": record.title,
        "year": record.year,
        "paragraphs": paragraphs,
    }


def _reject_row(reject: Reject) -> dict[str, Any]:
    return {"position": reject.position, "reason": reject.reason, "detail": reject.detail}
