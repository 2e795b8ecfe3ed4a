"""Delta tables without a JVM."""

import json
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from deltalake import DeltaTable

from ttr_spark.storage import Location
from ttr_spark.storage.s3 import S3Path


def address(path: Location) -> tuple[str, Any]:
    """The URI and the storage options that delta-rs takes."""
    return (
        (f"s3://{path.path}", path.access.delta_options()) if isinstance(path, S3Path) else (str(path), None)
    )


def is_table(path: Location) -> bool:
    """Raises if the storage cannot tell, as "no" would have the table written anew."""
    return (path / "_delta_log").is_dir()


def open_table(path: Location, version: int | None = None) -> DeltaTable:
    uri, options = address(path)
    return DeltaTable(uri, version, options)


def open_recorded(path: Location, version: int) -> DeltaTable:
    """The rows of a version. After compaction and VACUUM, they are in a later version's files."""
    delta = open_table(path)
    if changes_rows(path, version, delta.version()):
        delta.load_as_version(version)
    return delta


def data_files(delta: DeltaTable, measure: str = "num_records") -> dict[str, int]:
    """Rows by file name. With no deletion vectors or column mapping, these Parquet files are the table."""
    if not delta.file_uris():
        return {}
    added = pa.table(delta.get_add_actions()).select(["path", measure]).sort_by("path")
    return {unquote(file["path"]): file[measure] for file in added.to_pylist()}


def changes_rows(path: Location, after: int, until: int) -> bool:
    """Whether commits did more than maintenance, such as OPTIMIZE or VACUUM."""
    commits = (path / "_delta_log" / f"{version:020}.json" for version in range(after + 1, until + 1))
    actions = (
        json.loads(line) for commit in commits if commit.exists() for line in commit.read_bytes().splitlines()
    )
    return any((action.get("add") or action.get("remove") or {}).get("dataChange") for action in actions)
