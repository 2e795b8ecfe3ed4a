"""Storing the labels that users give."""

import getpass
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from ttr_spark.formats.labels import Label
from ttr_spark.tables import LABELS
from ttr_spark.workspace.folder import Workspace
from ttr_spark.workspace.manifest import fingerprint


def replace_labels(
    workspace: Workspace, labels: Sequence[Label] | None, source: str | None
) -> list[dict[str, Any]] | None:
    """The rows with these in place of the last `--labels`, or None if unchanged. Imported ones stay."""
    stored = workspace.read_rows(LABELS).to_pylist()
    before = {(row["term"], row["label"]) for row in stored if not row["imported"]}
    wanted = before if labels is None else {(label.term, label.label) for label in labels}
    if wanted == before and workspace.state(LABELS):
        return None
    origin = {
        "source": source,
        "imported": False,
        "labelled_by": current_user(),
        "labelled_at": datetime.now(UTC),
    }
    rows = [{"term": term, "label": label, **origin} for term, label in sorted(wanted)]
    return rows + [row for row in stored if row["imported"]]


def save_labels(workspace: Workspace, rows: list[dict[str, Any]]) -> None:
    workspace.write_rows(LABELS, rows)
    workspace.record(LABELS, fingerprint([(row["term"], row["label"], row["imported"]) for row in rows]))


def current_user() -> str | None:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return None
