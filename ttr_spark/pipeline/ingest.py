"""The two tables that come from outside: records and labels."""

import os
from dataclasses import astuple
from datetime import UTC, datetime

from ttr_spark.formats.files import READER_VERSION, UNREADABLE, InputFile
from ttr_spark.pipeline.context import Run
from ttr_spark.pipeline.request import Request
from ttr_spark.stages.records import parse_files, superseded_records
from ttr_spark.tables import LABELS, RECORDS
from ttr_spark.workspace.folder import Workspace
from ttr_spark.workspace.labels import current_user, save_labels
from ttr_spark.workspace.manifest import fingerprint


def unread_files(request: Request, workspace: Workspace) -> list[InputFile]:
    """Those that are new or changed, were read with other settings, or that only an executor cannot open."""
    readings = workspace.distinct_rows(RECORDS, "run_id", "source", "stamp", "reader", "reason")
    rows = sorted(readings.to_pylist(), key=lambda row: (row["run_id"], row["reason"] == UNREADABLE))
    last = {row["source"]: row for row in rows}
    reader = _reader(request)

    def is_read(file: InputFile) -> bool:
        row = last.get(file.source)
        if row is None or (row["stamp"], row["reader"]) != (file.stamp, reader):
            return False
        return row["reason"] != UNREADABLE or not os.access(file.path, os.R_OK)

    return [file for file in request.files if not is_read(file)]


def ingest_files(run: Run, files: list[InputFile]) -> None:
    before = run.workspace.state(RECORDS)
    reader = _reader(run.request)
    records = parse_files(run.tables.spark, files, run.request.columns, reader=reader, run_id=run.run_id)
    run.tables.write(RECORDS, records, "append" if before else "overwrite")
    if before:
        run.tables.delete(RECORDS, superseded_records(run.read(RECORDS)))
    stamps = [(file.source, file.stamp) for file in files]
    run.workspace.record(RECORDS, fingerprint(before and before.fingerprint, reader, stamps))


def ingest_labels(request: Request, workspace: Workspace) -> None:
    """The file of `--labels` replaces the labels of the last one. Imported labels stay."""
    stored = workspace.read_rows(LABELS).to_pylist()
    from_file = {(row["term"], row["label"]) for row in stored if not row["imported"]}
    wanted = from_file if request.labels is None else {(label.term, label.label) for label in request.labels}
    if wanted != from_file or not workspace.state(LABELS):
        origin = {
            "source": request.labels_file,
            "imported": False,
            "labelled_by": current_user(),
            "labelled_at": datetime.now(UTC),
        }
        rows = [{"term": term, "label": label, **origin} for term, label in sorted(wanted)]
        save_labels(workspace, rows + [row for row in stored if row["imported"]])


def _reader(request: Request) -> str:
    return fingerprint(READER_VERSION, astuple(request.columns))
