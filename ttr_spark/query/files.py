"""Writing a file from a workspace: whole or not at all, and never over one of its inputs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ttr_spark.errors import TtrError
from ttr_spark.query.reader import WorkspaceReader


@contextmanager
def new_file(reader: WorkspaceReader, out: Path) -> Iterator[BinaryIO]:
    is_input = "records" in reader.manifest.tables and reader.rows(
        "SELECT 1 FROM records WHERE source = ? LIMIT 1", [str(out.resolve())]
    )
    if is_input or str(out.resolve()) == reader.manifest.labels_file:
        role = "an input" if is_input else "the label file"
        raise TtrError(f"{out} is {role} of this workspace. Give another name.")
    draft = out.with_name(f".{out.name}.draft")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                yield stream
            draft.replace(out)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TtrError(f"Cannot write {out}: {error.strerror or error}. Give another path.") from None


def check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise TtrError(f"top is {top}. Give 1 or more.")
