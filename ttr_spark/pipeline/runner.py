"""Bringing a workspace up to date."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ttr_spark.formats.files import InputFile
from ttr_spark.pipeline.context import Run, Stage
from ttr_spark.pipeline.corpus_stages import corpus_stages
from ttr_spark.pipeline.failures import stage_errors
from ttr_spark.pipeline.ingest import ingest_files, ingest_labels, unread_files
from ttr_spark.pipeline.request import Progress, Request, check_request
from ttr_spark.pipeline.scoring_stages import scoring_stages
from ttr_spark.pipeline.summary import summarise
from ttr_spark.results import RunSummary
from ttr_spark.session import SMALL_JOB_CONF, check_spark_can_start, spark_session
from ttr_spark.tables import LABELS, RECORDS, RUNS, TABLES, Table
from ttr_spark.version import __version__
from ttr_spark.workspace.folder import Workspace, check_may_write, hold_workspace
from ttr_spark.workspace.manifest import fingerprint, local_path, read_manifest
from ttr_spark.workspace.spark_tables import SparkTables

_SMALL_CORPUS_BYTES = 2**20


def run_pipeline(
    inputs: Sequence[str | Path],
    location: str | Path,
    labels: str | Path | None,
    config: str | Path | None,
    changes: Mapping[str, Any],
    progress: Progress,
) -> RunSummary:
    started_at = datetime.now(UTC)
    root = local_path(location, "workspace")
    check_may_write(root)
    request = check_request(root, read_manifest(root), inputs, labels, config, changes, progress)
    check_spark_can_start()
    with hold_workspace(root) as workspace:
        _remember(request, workspace)
        ingest_labels(request, workspace)
        stages = [*corpus_stages(request), *scoring_stages(request)]
        files = unread_files(request, workspace)
        stale = stages if files else _stale(stages, workspace)
        seconds: dict[str, float] = {}
        if stale:
            seconds = _run_stages(request, workspace, files, stale, progress)
            _record_run(request, workspace, started_at, seconds)
        else:
            progress("Everything is up to date.")
        wanted = {RECORDS, LABELS, RUNS, *(stage.table for stage in stages)}
        for table in set(TABLES.values()) - wanted:
            workspace.drop(table)
        return summarise(workspace, seconds, progress)


def _remember(request: Request, workspace: Workspace) -> None:
    manifest = workspace.manifest
    asked = (request.overrides, list(dict.fromkeys(manifest.inputs + request.inputs)), request.labels_file)
    if asked != (manifest.settings, manifest.inputs, manifest.labels_file):
        manifest.settings, manifest.inputs, manifest.labels_file = asked
        workspace.save()


def _stale(stages: Sequence[Stage], workspace: Workspace) -> list[Stage]:
    stale = []
    expected = {name: state.fingerprint for name, state in workspace.manifest.tables.items()}
    for stage in stages:
        wanted = _fingerprint(stage, expected)
        if expected.get(stage.table.name) != wanted:
            stale.append(stage)
        expected[stage.table.name] = wanted
    return stale


def _fingerprint(stage: Stage, fingerprints: Mapping[str, str]) -> str:
    return fingerprint(stage.version, stage.depends_on, [fingerprints[table.name] for table in stage.reads])


def _run_stages(
    request: Request,
    workspace: Workspace,
    files: list[InputFile],
    stages: Sequence[Stage],
    progress: Progress,
) -> dict[str, float]:
    workspace.manifest.run_id += 1
    workspace.save()
    seconds: dict[str, float] = {}
    total = len(stages) + bool(files)
    log_file = workspace.root / "logs" / f"run-{workspace.manifest.run_id}.log"

    @contextmanager
    def timed(table: Table) -> Iterator[None]:
        step = f"[{len(seconds) + 1:>2}/{total}] {table.name}"
        progress(f"{step} ...")
        start = time.monotonic()
        with stage_errors(table.name, log_file):
            yield
        seconds[table.name] = round(time.monotonic() - start, 1)
        progress(f"{step}: {workspace.rows(table):,} rows in {seconds[table.name]} s")

    conf = SMALL_JOB_CONF if _is_small(workspace, files) else {}
    with spark_session(log_file, spark_nlp=request.annotator.jars, progress=progress, conf=conf) as spark:
        run = Run(request, workspace, SparkTables(spark, workspace), progress)
        if files:
            with timed(RECORDS):
                ingest_files(run, files)
        for stage in stages:
            with timed(stage.table):
                _run_stage(run, stage)
    return seconds


def _is_small(workspace: Workspace, files: list[InputFile]) -> bool:
    stored = sum(path.stat().st_size for path in workspace.path(RECORDS).glob("*.parquet"))
    return stored + sum(file.size for file in files) < _SMALL_CORPUS_BYTES


def _run_stage(run: Run, stage: Stage) -> None:
    states = run.workspace.manifest.tables
    recipe = ""
    if stage.update:
        recipe = fingerprint(
            stage.version, stage.depends_on, [states[table.name].recipe for table in stage.reads]
        )
    before = run.workspace.state(stage.table)
    if stage.update and before and before.recipe == recipe:
        stage.update(run)
    elif (rows := stage.build(run)) is not None:
        run.tables.write(stage.table, rows)
    inputs = {name: state.fingerprint for name, state in states.items()}
    run.workspace.record(stage.table, _fingerprint(stage, inputs), recipe)


def _record_run(
    request: Request, workspace: Workspace, started_at: datetime, seconds: dict[str, float]
) -> None:
    row = {
        "run_id": workspace.manifest.run_id,
        "started_at": started_at,
        "seconds": round((datetime.now(UTC) - started_at).total_seconds(), 1),
        "version": __version__,
        "settings": request.settings.model_dump_json(),
        "stage_seconds": json.dumps(seconds),
        "row_counts": json.dumps({name: state.rows for name, state in workspace.manifest.tables.items()}),
    }
    workspace.write_rows(RUNS, [row], "append")
    workspace.record(RUNS, "")
