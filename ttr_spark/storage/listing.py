"""The files that an input names."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from pyarrow import fs

from ttr_spark.storage import META_FOLDER, Location
from ttr_spark.storage.s3 import S3Path

_CLUTTER_PREFIXES = (".", "~$", "_SUCCESS", "_committed_", "_started_")
_DELTA_LOG = "_delta_log"
_CLUTTER = ("__MACOSX", _DELTA_LOG, "_temporary", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class InputFile:
    path: Location
    name: str
    size: int
    modified: int
    # The folder of a Delta table, whose files include those of its past versions.
    is_table: bool = False

    @property
    def source(self) -> str:
        return _printable(str(self.path))

    @property
    def stamp(self) -> str:
        return f"{self.size}:{self.modified}"

    def has_changed(self) -> bool:
        """Since it was listed."""
        now = _s3_status(self.path.info()) if isinstance(self.path, S3Path) else _local_status(self.path)
        return now != (self.size, self.modified)


def list_files(location: Location, skip: Location | None) -> list[InputFile]:
    """The files at a path or glob, less hidden ones, the folder `skip` and any workspace below it."""
    if isinstance(location, S3Path):
        return _list_objects(location, skip)
    if location.exists():
        matches = [location]
        root = location if location.is_dir() else location.parent
    else:
        matches = [Path(match) for match in sorted(glob.glob(str(location), recursive=True))]  # noqa: PTH207
        root = next(parent for parent in location.parents if parent.is_dir())
    is_workspace = cache(lambda folder: os.path.isdir(root / folder / META_FOLDER))  # noqa: PTH112
    paths = dict.fromkeys(path for match in matches for path in _walk(match, skip, set()))
    return [
        InputFile(path, _printable(str(path.relative_to(root))), *_local_status(path), _is_table(path))
        for path in paths
        if skip not in path.parents and not any(map(is_workspace, path.relative_to(root).parents[:-1]))
    ]


def _walk(path: Path, skip: Location | None, above: set[Path]) -> Iterator[Path]:
    if not path.is_dir():
        if path.is_file() or not path.exists():  # A broken link is reported; a pipe would block.
            yield path
    elif _is_table(path):
        yield path
    elif (real := path.resolve()) != skip and real not in above:
        try:
            children = sorted(path.iterdir())
        except OSError:
            yield path  # Reading it gives a reject with the reason.
            return
        for child in children:
            if not is_clutter(child.name):
                yield from _walk(child, skip, above | {real})


def _is_table(path: Path) -> bool:
    return os.path.isdir(path / _DELTA_LOG)  # noqa: PTH112  # `Path.is_dir` raises if it may not look.


def _list_objects(location: S3Path, skip: Location | None) -> list[InputFile]:
    info = location.info()
    if info.is_file:
        return [InputFile(location, location.name, *_s3_status(info))]
    parts = location.key.split("/") if location.key else []
    globs = [place for place, part in enumerate(parts) if re.search(r"[*?[]", part)]
    plain = globs[0] if globs and info.type == fs.FileType.NotFound else len(parts)
    files, workspaces, tables = [], set(), set()
    for path, info in replace(location, key="/".join(parts[:plain])).listing(recursive=True):
        names = path.key.split("/")[plain:]
        if META_FOLDER in names[1:]:
            workspaces.add("/".join(names[: names.index(META_FOLDER)]) + "/")
        if _DELTA_LOG in names[1:] and _matches(table := names[: names.index(_DELTA_LOG)], parts[plain:]):
            tables.add("/".join(table) + "/")
        is_wanted = _matches(names, parts[plain:]) and not any(map(is_clutter, names))
        if info.is_file and is_wanted and not str(path).startswith(f"{skip}/"):
            files.append(InputFile(path, "/".join(names), *_s3_status(info)))
    root = replace(location, key="/".join(parts[:plain]))
    files = [file for file in files if not file.name.startswith(tuple(tables))]
    files += [InputFile(root / name[:-1], name[:-1], 0, 0, is_table=True) for name in tables]
    outside = (file for file in files if not file.name.startswith(tuple(workspaces)))
    return sorted(outside, key=lambda file: file.name)


def _matches(names: list[str], pattern: list[str]) -> bool:
    """Whether a glob names this path, or a folder above it."""
    if not pattern or not names:
        return not pattern
    if pattern[0] == "**":
        return _matches(names, pattern[1:]) or _matches(names[1:], pattern)
    return fnmatchcase(names[0], pattern[0]) and _matches(names[1:], pattern[1:])


def is_clutter(name: str) -> bool:
    """What systems and tools leave beside a corpus."""
    return name.startswith(_CLUTTER_PREFIXES) or name in _CLUTTER


def _local_status(path: Path) -> tuple[int, int]:
    try:
        status = path.stat()
    except OSError:  # A broken link, or a file that has just gone. Reading it gives a reject.
        return 0, 0
    # The status time also moves when a file is made readable, or replaced with its old time kept.
    return status.st_size, max(status.st_mtime_ns, status.st_ctime_ns)


def _s3_status(info: fs.FileInfo) -> tuple[int, int]:
    # A listing may give fractions of a second, but one object's status does not.
    return info.size or 0, (info.mtime_ns or 0) // 10**9


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")
