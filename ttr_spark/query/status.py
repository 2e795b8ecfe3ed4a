"""A workspace's state, from its manifest and Delta logs alone."""

import json
from typing import Any

from ttr_spark import tables as t
from ttr_spark.workspace.delta_log import data_files, open_recorded
from ttr_spark.workspace.folder import Workspace


def describe_workspace(workspace: Workspace) -> dict[str, str]:
    manifest = workspace.manifest
    runs = workspace.read_rows(t.RUNS, "run_id", "started_at", "seconds").sort_by("run_id").to_pylist()
    last = runs[-1] if runs else None
    return {
        "workspace": f"{workspace.root} (format {manifest.format_version})",
        "inputs": ", ".join(manifest.inputs) + f" (a sample of {manifest.sample})" * bool(manifest.sample),
        "labels": manifest.labels_file or "none from a file",
        "settings": json.dumps(manifest.settings, ensure_ascii=False)
        if manifest.settings
        else "the defaults",
        "last run": "{run_id}, at {started_at:%Y-%m-%d %H:%M} UTC, in {seconds} s".format(**last)
        if last
        else "none",
        "result": _result(workspace, last["run_id"] if last else 0),
    }


def list_tables(workspace: Workspace) -> list[dict[str, Any]]:
    rows = []
    for table in t.TABLES.values():
        if state := workspace.state(table):
            sizes = data_files(open_recorded(workspace.path(table), state.version), "size_bytes")
            megabytes = round(sum(sizes.values()) / 1e6)
            rows.append({"table": table.name, "rows": state.rows, "files": len(sizes), "MB": megabytes})
    return rows


def _result(workspace: Workspace, last_run: int) -> str:
    scored = workspace.state(t.SCORED_TERMS)
    if workspace.manifest.run_id > last_run:
        return f"run {workspace.manifest.run_id} is under way, or failed; `ttr run` goes on from there"
    if not scored:
        return "none yet; `ttr run` makes it"
    for name, state in workspace.manifest.tables.items():
        if state.made_from != workspace.manifest.identities(state.made_from):
            return f"behind, from {name} on; `ttr run` brings it up to date"
    return "up to date with the workspace; `ttr run --dry-run` looks at the inputs too"
