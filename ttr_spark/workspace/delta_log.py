"""What a Delta log says about its table, read without a JVM."""

import json
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
from deltalake import DeltaTable


def data_files(delta: DeltaTable) -> dict[str, int]:
    """Rows by file name. With no deletion vectors or column mapping, these Parquet files are the table."""
    if not delta.file_uris():
        return {}
    added = pa.table(delta.get_add_actions()).select(["path", "num_records"]).sort_by("path")
    return {unquote(file["path"]): file["num_records"] for file in added.to_pylist()}


def changes_rows(path: Path, after: int, until: int) -> bool:
    """Whether commits did more than maintenance, such as a user's own OPTIMIZE or VACUUM."""
    commits = (path / "_delta_log" / f"{version:020}.json" for version in range(after + 1, until + 1))
    actions = (
        json.loads(line) for commit in commits if commit.exists() for line in commit.read_bytes().splitlines()
    )
    return any((action.get("add") or action.get("remove") or {}).get("dataChange") for action in actions)
