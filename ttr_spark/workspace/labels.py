"""Storing the labels that users give."""

import getpass
from typing import Any

from ttr_spark.tables import LABELS
from ttr_spark.workspace.folder import Workspace
from ttr_spark.workspace.manifest import fingerprint


def save_labels(workspace: Workspace, rows: list[dict[str, Any]]) -> None:
    workspace.write_rows(LABELS, rows)
    workspace.record(LABELS, fingerprint([(row["term"], row["label"], row["imported"]) for row in rows]))


def current_user() -> str | None:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return None
