"""A workspace, the hold that lets one write to it, and the writes that need no JVM."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from deltalake import Schema, write_deltalake
from deltalake.transaction import AddAction, create_table_with_add_actions

from ttr_spark.errors import TtrError
from ttr_spark.storage import Location, locate, parquet_dataset, remove_folder
from ttr_spark.tables import TABLES, Table, arrow_schema
from ttr_spark.workspace.delta_log import (
    address,
    changes_rows,
    data_files,
    is_table,
    open_recorded,
    open_table,
)
from ttr_spark.workspace.locks import CheckHeld, lock
from ttr_spark.workspace.manifest import (
    FORMAT_VERSION,
    TableState,
    is_workspace,
    read_manifest,
    write_manifest,
)

_PROPERTIES = {"delta.checkpointInterval": "20"}

Mode = Literal["append", "overwrite"]


def existing_workspace(location: str | Location) -> Location:
    root = locate(location, "workspace")
    if not is_workspace(root):
        raise TtrError(f"{root} is not a ttr workspace. Make one: ttr run INPUT --workspace DIR")
    return root


def check_may_write(root: Location) -> None:
    """A folder that holds anything but a workspace is someone else's."""
    if odd := re.search(r"[][|\\]|%[0-9A-Fa-f]{2}", str(root)):
        raise TtrError(f"delta-rs cannot open a path that holds {odd[0]}, as {root} does. Give another.")
    if is_workspace(root) or not root.exists():
        return
    if not root.is_dir():
        raise TtrError(f"The workspace {root} is a file. Give a new or empty folder.")
    if {path.name for path in root.iterdir()} - {".DS_Store", "lost+found"}:
        raise TtrError(f"{root} is not a ttr workspace, and is not empty. Give a new or empty folder.")


@contextmanager
def hold_workspace(root: Location) -> Iterator["Workspace"]:
    check_may_write(root)
    with lock(root) as check_held:
        workspace = Workspace(root, check_held)
        workspace.discard_unrecorded()
        workspace.migrate()
        yield workspace


def _commented_schema(table: Table) -> pa.Schema:
    fields = zip(arrow_schema(table.schema()), table.columns, strict=True)
    return pa.schema(field.with_metadata({"comment": column.comment}) for field, column in fields)


def _not_held() -> None:
    raise RuntimeError("Only a held workspace may be written to")


class Workspace:
    def __init__(self, root: Location, check_held: CheckHeld = _not_held) -> None:
        self.root = root
        self.manifest = read_manifest(root)
        self.check_held = check_held
        # Those that a user has deleted are stale.
        tables = self.manifest.tables
        self.manifest.tables = {name: state for name, state in tables.items() if is_table(root / name)}

    def path(self, table: Table) -> Location:
        return self.root / table.name

    def state(self, table: Table) -> TableState | None:
        return self.manifest.tables.get(table.name)

    def rows(self, table: Table) -> int:
        state = self.state(table)
        return state.rows if state else 0

    def save(self) -> None:
        self.check_held()
        write_manifest(self.root, self.manifest)

    def record(self, table: Table, fingerprint: str, **details: Any) -> None:
        """Makes the table's latest commit the workspace's. `details` are further fields of `TableState`."""
        delta = open_table(self.path(table))
        rows = sum(data_files(delta).values())
        self.manifest.tables[table.name] = TableState(delta.version(), rows, fingerprint, **details)
        self.save()

    def drop(self, table: Table) -> None:
        """For a derived table that the settings no longer ask for, and that would go stale."""
        if self.manifest.tables.pop(table.name, None):
            self.save()
            remove_folder(self.path(table))

    def latest_files(self, table: Table, measure: str = "num_records") -> dict[Location, int]:
        """The rows, or the `size_bytes`, of each file in the table's latest commit."""
        path = self.path(table)
        return {path / name: size for name, size in data_files(open_table(path), measure).items()}

    def files(self, table: Table, *, latest: bool = False) -> list[Location]:
        """As the manifest has them; or the `latest`, with what this writer has not yet recorded."""
        path, state = self.path(table), self.state(table)
        if latest:
            return list(self.latest_files(table))
        return [path / name for name in data_files(open_recorded(path, state.version))] if state else []

    def dataset(self, table: Table, *, latest: bool = False) -> ds.Dataset:
        return parquet_dataset(self.files(table, latest=latest), arrow_schema(table.schema()))

    def read_rows(self, table: Table, *columns: str, where: pc.Expression | None = None) -> pa.Table:
        return self.dataset(table).to_table(list(columns) or None, filter=where)

    def write_rows(
        self,
        table: Table,
        rows: list[dict[str, Any]] | pa.Table,
        mode: Mode = "overwrite",
    ) -> None:
        """For small tables made on the driver: milliseconds here, seconds through Spark."""
        schema = _commented_schema(table)
        data = pa.Table.from_pylist(rows, schema) if isinstance(rows, list) else rows.cast(schema)
        uri, options = address(self.path(table))
        self.check_held()
        if mode == "append" and self.state(table):
            write_deltalake(uri, data, mode="append", schema_mode="merge", storage_options=options)
        else:
            write_deltalake(uri, data, mode="overwrite", schema_mode="overwrite", storage_options=options)

    def commit_files(self, table: Table, files: Iterable[Sequence[Any]], mode: Mode = "overwrite") -> None:
        """Takes in Parquet files that are in the table's folder: the name, bytes and rows of each."""
        now, schema = int(time.time() * 1000), Schema.from_arrow(_commented_schema(table))
        added: list[Any] = [
            AddAction(name, size, {}, now, True, json.dumps({"numRecords": rows}))
            for name, size, rows in files
        ]
        path = self.path(table)
        self.check_held()
        if is_table(path):
            open_table(path).create_write_transaction(added, mode, schema)
        else:
            uri, options = address(path)
            create_table_with_add_actions(
                uri, schema, added, configuration=_PROPERTIES, storage_options=options
            )

    def migrate(self) -> None:
        """From an earlier format. New columns are null in the old files, which stay as they are."""
        if self.manifest.format_version == FORMAT_VERSION:
            return
        for name, state in self.manifest.tables.items():
            delta = open_table(self.path(TABLES[name]))
            present = {field.name for field in delta.schema().fields}
            declared = Schema.from_arrow(_commented_schema(TABLES[name])).fields
            if missing := [field for field in declared if field.name not in present]:
                self.check_held()
                delta.alter.add_columns(missing)
                self.manifest.tables[name] = replace(state, version=delta.version())
        self.manifest.format_version = FORMAT_VERSION
        self.save()

    def discard_unrecorded(self) -> None:
        """Brings each table back to the rows that the manifest names, so that writers can read the latest."""
        for name, state in self.manifest.tables.items():
            path = self.path(TABLES[name])
            delta = open_table(path)
            if delta.version() < state.version:
                raise TtrError(f"{path} is older than the workspace's manifest. Copy it again, or delete it.")
            if changes_rows(path, state.version, delta.version()):
                self.check_held()
                delta.restore(state.version)
            self.manifest.tables[name] = replace(state, version=delta.version())
        if self.manifest.tables != read_manifest(self.root).tables:
            self.save()
