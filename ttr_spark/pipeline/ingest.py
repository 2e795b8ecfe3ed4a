"""Bringing `records` up to date with the input files."""

import os
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.errors import TtrError
from ttr_spark.formats.files import INTERRUPTIONS
from ttr_spark.pipeline.context import Run
from ttr_spark.pipeline.request import Request
from ttr_spark.stages.records import parse_files, superseded_records
from ttr_spark.storage import reason
from ttr_spark.storage.listing import InputFile
from ttr_spark.tables import RECORDS, TABLE_PREFIX
from ttr_spark.workspace.folder import Workspace
from ttr_spark.workspace.manifest import fingerprint

Reading = dict[str, Any]


@dataclass(frozen=True)
class FileChanges:
    unread: list[InputFile]
    # Only under `mirror`: sources that have left the inputs, and files whose old records may have left them.
    gone: list[str]
    shrunk: list[str]

    def __bool__(self) -> bool:
        return bool(self.unread or self.gone or self.shrunk)


def find_changes(request: Request, workspace: Workspace) -> FileChanges:
    if not request.reads_inputs:
        return FileChanges([], [], [])
    readings = _readings(workspace)
    unread = [file for file in request.files if not _is_read(file, readings.get(file.source), request.reader)]
    if not request.mirror:
        return FileChanges(unread, [], [])
    gone = sorted(readings.keys() - {file.source for file in request.files} - set(request.table_sources))
    for source in gone:
        _check_not_hidden(source)
    shrunk = [
        source
        for source, history in readings.items()
        if any(reading["whole"] for reading in history[1:]) and not source.startswith(TABLE_PREFIX)
    ]
    return FileChanges(unread, gone, shrunk)


def ingest_files(run: Run, changes: FileChanges) -> None:
    request, workspace = run.request, run.workspace
    before = workspace.state(RECORDS)
    if changes.unread:
        spark = run.tables.spark
        records = parse_files(
            spark, changes.unread, request.columns, reader=request.reader, run_id=run.run_id
        )
        run.write(RECORDS, records, "append" if before else "overwrite")
    readings = _readings(workspace, latest=True)
    histories = (readings[file.source] for file in changes.unread)
    if changes.gone or changes.shrunk or any(len(past) > 1 or past[0]["interrupted"] for past in histories):
        superseded = superseded_records(run.read(RECORDS), mirror=request.mirror, gone=changes.gone)
        run.tables.delete(RECORDS, superseded)
    workspace.record(RECORDS, fingerprint(before and before.fingerprint, run.run_id))


def _readings(workspace: Workspace, *, latest: bool = False) -> dict[str, list[Reading]]:
    """For each source, the runs that its stored records come from, oldest first. The table is streamed."""
    key = ["run_id", "source", "stamp", "reader"]
    flags = {"interrupted": pc.field("reason").isin(INTERRUPTIONS), "whole": pc.field("position").is_valid()}
    scanner = workspace.dataset(RECORDS, latest=latest).scanner(
        {name: pc.field(name) for name in key} | flags
    )

    def summed(rows: pa.Table) -> pa.Table:
        sums = rows.group_by(key).aggregate([("interrupted", "any"), ("whole", "all")])
        return sums.rename_columns({"interrupted_any": "interrupted", "whole_all": "whole"})

    parts = chain([scanner.projected_schema.empty_table()], map(pa.table, scanner.to_batches()))
    readings = defaultdict(list)
    for reading in summed(pa.concat_tables(map(summed, parts))).sort_by("run_id").to_pylist():
        readings[reading["source"]].append(reading)
    return dict(readings)


def _is_read(file: InputFile, history: list[Reading] | None, reader: str) -> bool:
    if not history or (history[-1]["stamp"], history[-1]["reader"]) != (file.stamp, reader):
        return False
    # What the driver cannot open either is not worth starting Spark for.
    is_hopeless = isinstance(file.path, Path) and not os.access(file.path, os.R_OK)
    return is_hopeless or not history[-1]["interrupted"]


def _check_not_hidden(source: str) -> None:
    """A glob passes over a folder that it may not read, without a word."""
    if source.startswith("/"):
        try:
            next(Path(source).parent.iterdir(), None)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            raise TtrError(
                f"Cannot tell whether {source} has gone ({reason(error)}), so --mirror removes nothing. "
                "Make its folder readable, and run again."
            ) from None
