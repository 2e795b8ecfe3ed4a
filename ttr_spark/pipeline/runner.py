"""Bringing a workspace up to date, or saying what that would take."""

from datetime import UTC, datetime

from ttr_spark import tables as t
from ttr_spark.pipeline.execution import Execution
from ttr_spark.pipeline.failures import stage_errors
from ttr_spark.pipeline.history import record_history
from ttr_spark.pipeline.ingest import find_changes, ingest_files
from ttr_spark.pipeline.planning import list_stages, stale_stages
from ttr_spark.pipeline.request import Arguments, Progress, Request, check_request
from ttr_spark.pipeline.summary import summarise
from ttr_spark.pipeline.table_inputs import has_changed, ingest_table, read_label_table
from ttr_spark.results import RunSummary
from ttr_spark.session import check_spark_can_start
from ttr_spark.session.given import hadoop_setting
from ttr_spark.storage import Location, locate
from ttr_spark.storage.s3_access import hadoop_settings
from ttr_spark.workspace.catalog import quote_schema, register_tables
from ttr_spark.workspace.folder import Workspace, check_may_write, hold_workspace
from ttr_spark.workspace.labels import replace_labels, save_labels
from ttr_spark.workspace.manifest import read_manifest

_NOT_DERIVED = (t.RECORDS, t.REMOVALS, t.LABELS, t.RANK_HISTORY, t.RUNS, t.EVALUATIONS, t.SWEEP_COUNTS)


def run_pipeline(location: str | Location, arguments: Arguments, progress: Progress) -> RunSummary:
    started_at = datetime.now(UTC)
    root, request = _check(location, arguments, progress)
    if not read_manifest(root).tables:
        check_spark_can_start()
    with hold_workspace(root) as workspace, Execution(request, workspace, progress) as execution:
        with stage_errors("inputs", execution.log_file):
            changes = find_changes(request, workspace)
            tables = [source for source in request.tables if has_changed(execution.run, source)]
            _ingest_labels(request, workspace, execution, progress)
            _remember(request, workspace)

        stages = list_stages(request, arguments.step)
        has_input = bool(changes or tables)
        stale = stale_stages(stages, workspace.manifest, [t.RECORDS] * has_input)
        if stale:
            execution.begin(has_input + len(stale))
            if has_input:
                with execution.timed(t.RECORDS) as run:
                    if changes:
                        ingest_files(run, changes)
                    for source in tables:
                        ingest_table(run, source)
            execution.run_stages(stale)
        else:
            progress("Everything is up to date.")

        is_complete = stages[-1].table == t.SCORED_TERMS
        with stage_errors("runs", execution.log_file):
            if is_complete:
                for table in set(t.TABLES.values()) - {*_NOT_DERIVED, *(stage.table for stage in stages)}:
                    workspace.drop(table)
            record_history(workspace, request.settings, started_at, execution.seconds)
        if arguments.register:
            with stage_errors("register", execution.log_file):
                count = register_tables(execution.run.tables.spark, workspace, arguments.register)
            progress(f"{count} tables are registered in {arguments.register}.")
        return summarise(workspace, execution.seconds, progress if is_complete else lambda message: None)


def plan_pipeline(location: str | Location, arguments: Arguments, progress: Progress) -> list[str]:
    """The tables that a run would write. Nothing is written, and no Spark started."""
    root, request = _check(location, arguments, progress)
    workspace = Workspace(root)
    changes = find_changes(request, workspace)
    progress(f"{len(changes.unread):,} of {len(request.files):,} input files are new or changed.")
    for source in changes.gone:
        progress(f"The documents of {source} would be removed.")
    if request.mirror and (changes.unread or changes.shrunk):
        progress("Any records that have left their files would be removed.")
    label_table = [source for source in [request.labels_source or ""] if source.startswith(t.TABLE_PREFIX)]
    if unknown := request.tables + label_table:
        progress(f"Only a run can tell whether {' or '.join(unknown)} has changed. This assumes so.")
    new_labels = label_table or replace_labels(workspace, request.labels, request.labels_source) is not None
    changing = [t.RECORDS] * bool(changes or request.tables) + [t.LABELS] * bool(new_labels)
    stale = stale_stages(list_stages(request, arguments.step), workspace.manifest, changing)
    return [table.name for table in (*changing, *(stage.table for stage in stale))]


def _check(location: str | Location, arguments: Arguments, progress: Progress) -> tuple[Location, Request]:
    if arguments.register is not None:
        quote_schema(arguments.register)
    with hadoop_settings(hadoop_setting):
        root = locate(location, "workspace")
        check_may_write(root)
        return root, check_request(root, read_manifest(root), arguments, progress)


def _ingest_labels(request: Request, workspace: Workspace, execution: Execution, progress: Progress) -> None:
    source, labels = request.labels_source, request.labels
    if source and source.startswith(t.TABLE_PREFIX):
        labels = read_label_table(execution.run.tables.spark, source, progress)
    if (rows := replace_labels(workspace, labels, source)) is not None:
        save_labels(workspace, rows)


def _remember(request: Request, workspace: Workspace) -> None:
    manifest = workspace.manifest
    asked = (request.overrides, request.inputs, request.labels_source, request.sample)
    if asked != (manifest.settings, manifest.inputs, manifest.labels_file, manifest.sample):
        manifest.settings, manifest.inputs, manifest.labels_file, manifest.sample = asked
        workspace.save()
