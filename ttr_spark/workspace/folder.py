"""A workspace held for writing, and the writes that need no JVM."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.dataset as ds
from deltalake import DeltaTable, write_deltalake

from ttr_spark.errors import TtrError
from ttr_spark.tables import TABLES, Table, arrow_schema
from ttr_spark.workspace.delta_log import changes_rows, data_files
from ttr_spark.workspace.manifest import META_FOLDER, TableState, is_workspace, read_manifest, write_manifest


def check_may_write(root: Path) -> None:
    """A folder that holds anything but a workspace is someone else's."""
    if odd := re.search(r"[][|\\]|%[0-9A-Fa-f]{2}", str(root)):
        raise TtrError(f"delta-rs cannot open a path that holds {odd[0]}, as {root} does. Give another.")
    if root.exists() and not root.is_dir():
        raise TtrError(f"The workspace {root} is a file. Give a new or empty folder.")
    if (
        root.exists()
        and not is_workspace(root)
        and {p.name for p in root.iterdir()} - {".DS_Store", "lost+found"}
    ):
        raise TtrError(f"{root} is not a ttr workspace, and is not empty. Give a new or empty folder.")


@contextmanager
def hold_workspace(root: Path) -> Iterator["Workspace"]:
    """The system frees the lock when its process dies, so a crash never blocks the next run."""
    import fcntl  # Windows has none, and may still read workspaces.

    check_may_write(root)
    try:
        (root / META_FOLDER).mkdir(parents=True, exist_ok=True)
        lock = (root / META_FOLDER / "lock").open("w")
    except OSError as error:
        raise TtrError(
            f"Cannot write to the workspace {root}: {error.strerror}. Give another folder."
        ) from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TtrError(f"Another ttr is writing to {root}. Wait for it to end, and try again.") from None
        workspace = Workspace(root)
        workspace.discard_unrecorded()
        yield workspace


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.manifest = read_manifest(root)

    def path(self, table: Table) -> Path:
        return self.root / table.name

    def state(self, table: Table) -> TableState | None:
        return self.manifest.tables.get(table.name)

    def rows(self, table: Table) -> int:
        state = self.state(table)
        return state.rows if state else 0

    def save(self) -> None:
        write_manifest(self.root, self.manifest)

    def record(self, table: Table, fingerprint: str, recipe: str = "") -> None:
        """Makes the table's latest commit the workspace's."""
        delta = DeltaTable(self.path(table))
        rows = sum(data_files(delta).values())
        self.manifest.tables[table.name] = TableState(delta.version(), rows, fingerprint, recipe)
        self.save()

    def drop(self, table: Table) -> None:
        """For a derived table that the settings no longer ask for, and that would go stale."""
        if self.manifest.tables.pop(table.name, None):
            self.save()
            shutil.rmtree(self.path(table))

    def files(self, table: Table) -> list[Path]:
        return [self.path(table) / name for name in data_files(DeltaTable(self.path(table)))]

    def read_rows(self, table: Table, *columns: str) -> pa.Table:
        return self._dataset(table, columns).to_table()

    def distinct_rows(self, table: Table, *columns: str) -> pa.Table:
        """Streams the table, so only the result need fit in memory."""
        dataset = self._dataset(table, columns)
        parts = [pa.table(batch).group_by(list(columns)).aggregate([]) for batch in dataset.to_batches()]
        return pa.concat_tables([dataset.schema.empty_table(), *parts]).group_by(list(columns)).aggregate([])

    def _dataset(self, table: Table, columns: tuple[str, ...]) -> ds.Dataset:
        files = self.files(table) if self.state(table) else []
        return ds.dataset(list(map(str, files)), arrow_schema(table.schema(*columns)), format="parquet")

    def write_rows(
        self, table: Table, rows: list[dict[str, Any]], mode: Literal["append", "overwrite"] = "overwrite"
    ) -> None:
        """For small tables made on the driver: milliseconds here, seconds through Spark."""
        data = pa.Table.from_pylist(rows, arrow_schema(table.schema()))
        if mode == "append" and self.state(table):
            write_deltalake(self.path(table), data, mode="append", schema_mode="merge")
        else:
            write_deltalake(self.path(table), data, mode="overwrite", schema_mode="overwrite")

    def discard_unrecorded(self) -> None:
        """Brings each table back to the rows that the manifest names, so that writers can read the latest."""
        before = dict(self.manifest.tables)
        for name, state in before.items():
            path = self.path(TABLES[name])
            if not DeltaTable.is_deltatable(str(path)):
                del self.manifest.tables[name]
                continue
            delta = DeltaTable(path)
            if delta.version() < state.version:
                raise TtrError(f"{path} is older than the workspace's manifest. Copy it again, or delete it.")
            if changes_rows(path, state.version, delta.version()):
                delta.restore(state.version)
            self.manifest.tables[name] = replace(state, version=delta.version())
        if self.manifest.tables != before:
            self.save()
