"""Doing only the work that a changed corpus calls for."""

from collections.abc import Callable

from deltalake.exceptions import DeltaError
from pyspark.sql import DataFrame

from ttr_spark.pipeline.context import Run
from ttr_spark.storage import Location
from ttr_spark.tables import DOCUMENTS, Table
from ttr_spark.workspace.delta_log import data_files, open_table
from ttr_spark.workspace.folder import Workspace
from ttr_spark.workspace.manifest import fingerprint


def by_text(
    table: Table, source: Table, derive: Callable[[Run, DataFrame], DataFrame]
) -> Callable[[Run], None]:
    """An update that adds the rows of new texts, and removes those of texts that have gone."""

    def update(run: Run) -> None:
        live = run.read(DOCUMENTS).select("text_id")
        done = run.read(table).select("text_id").distinct()
        run.tables.delete(table, done.join(live, "text_id", how="left_anti"))
        new = live.join(done, "text_id", how="left_anti")
        run.tables.write(table, derive(run, run.read(source).join(new, "text_id", how="left_semi")), "append")

    return update


def digest_of_texts(workspace: Workspace) -> str:
    """So that a file which is written again, with the same texts, makes nothing later stale."""
    batches = workspace.dataset(DOCUMENTS, latest=True).to_batches(["text_id"])
    return fingerprint(sum(int(batch[0].to_numpy().sum()) for batch in batches) % 2**64)


def describe_files(workspace: Workspace, table: Table) -> str:
    delta = open_table(workspace.path(table))
    return f"{delta.version()}:{fingerprint(list(data_files(delta)))}"


def files_added_since(workspace: Workspace, table: Table, description: str) -> list[Location] | None:
    """None if any of the files described has gone, or they can no longer be told."""
    version, _, digest = description.partition(":")
    try:
        before = data_files(open_table(workspace.path(table), int(version)))
    except (DeltaError, ValueError):
        return None
    now = workspace.files(table)
    added = [file for file in now if file.name not in before]
    return added if digest == fingerprint(list(before)) and len(now) == len(before) + len(added) else None
