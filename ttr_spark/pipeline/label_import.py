"""Adding a file's labels to those that a workspace holds. No JVM is started, and no score changes."""

from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ttr_spark.formats.decoding import storable
from ttr_spark.query.lookup import Row, Subject, TermLookup
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.query.sheet_labels import read_sheet
from ttr_spark.results import LabelImport
from ttr_spark.storage import locate
from ttr_spark.tables import LABELS
from ttr_spark.terms.labelling import standing_label
from ttr_spark.workspace.folder import existing_workspace, hold_workspace
from ttr_spark.workspace.labels import current_user, save_labels


def add_labels(
    file: str | Path, location: str | Path, by: str | None, notify: Callable[[str], None]
) -> LabelImport:
    path = locate(file, "label file")
    root = existing_workspace(location)
    with hold_workspace(root) as workspace:
        lookup = TermLookup(WorkspaceReader(root))
        labels = read_sheet(lookup, path, notify)
        subjects, held = lookup.with_labels([label.term for label in labels])
        stored = workspace.read_rows(LABELS).to_pylist()
        origin = {
            "source": storable(str(path)),
            "imported": True,
            "labelled_by": storable(by or "").strip() or current_user(),
            "labelled_at": _after(stored),
        }
        given: dict[Subject, dict[str, Row]] = defaultdict(dict)
        for subject, label in zip(subjects, labels, strict=True):
            given[subject].setdefault(label.label, {"term": label.term, "label": label.label, **origin})

        new_rows, summary = _compare({key: list(rows.values()) for key, rows in given.items()}, held)
        if new_rows:
            save_labels(workspace, stored + new_rows)
    return summary


def _compare(
    given: dict[Subject, list[Row]], held: dict[Subject, list[Row]]
) -> tuple[list[Row], LabelImport]:
    """The rows to add. Earlier rows are kept, so that every person's opinion stays on record."""
    new_rows, conflicts, unknown = [], [], []
    added = changed = 0
    for subject, rows in given.items():
        chosen, earlier = standing_label(rows), held.get(subject, [])
        before = standing_label(earlier) if earlier else None
        overruled = [row for row in rows if row is not chosen]
        is_change = before is not None and before["label"] != chosen["label"]
        if before is None:
            added += 1
        elif is_change:
            changed += 1
            overruled.append(dict(before))
        own = {r["label"] for r in earlier if r["imported"] and r["labelled_by"] == chosen["labelled_by"]}
        if is_change or any(row["label"] not in own for row in rows):
            new_rows += rows
        conflicts += [
            {
                "term": chosen["term"],
                "label": chosen["label"],
                "overruled": row["label"],
                **{name: row[name] for name in ("labelled_by", "labelled_at", "source")},
            }
            for row in overruled
        ]
        if isinstance(subject, str):
            unknown.append(chosen["term"])
    return new_rows, LabelImport(added, changed, len(given) - added - changed, conflicts, unknown)


def _after(stored: list[Row]) -> datetime:
    """Now, unless the workspace comes from a machine whose clock is ahead: the latest label must stand."""
    return max([datetime.now(UTC), *(row["labelled_at"] + timedelta(microseconds=1) for row in stored)])
