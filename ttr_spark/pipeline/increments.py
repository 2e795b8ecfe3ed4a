"""Doing only the work that a changed corpus calls for."""

from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc
from deltalake.exceptions import DeltaError
from pyspark.sql import DataFrame

from ttr_spark.pipeline.context import Rows, Run
from ttr_spark.storage import Location
from ttr_spark.tables import DOCUMENTS, PARAGRAPHS, Table
from ttr_spark.terms.hashing import xxhash64
from ttr_spark.workspace.delta_log import data_files, open_table
from ttr_spark.workspace.folder import Workspace
from ttr_spark.workspace.manifest import fingerprint


def by_text(
    table: Table, source: Table, derive: Callable[[Run, DataFrame], Rows], *, wanted: Table = PARAGRAPHS
) -> Callable[[Run], None]:
    """An update that adds the rows of texts that are new in `wanted`, and removes those that have gone."""

    def update(run: Run) -> None:
        live = run.read(wanted).select("text_id").distinct()
        done = run.read(table).select("text_id").distinct()
        run.tables.delete(table, done.join(live, "text_id", how="left_anti"))
        new = live.join(done, "text_id", how="left_anti")
        run.write(table, derive(run, run.read(source).join(new, "text_id", how="left_semi")), "append")

    return update


def digest_of_texts(run: Run) -> str:
    """So that a file which is written again, with the same texts, makes nothing later stale."""
    batches = run.workspace.dataset(DOCUMENTS, latest=True).to_batches(["text_id"])
    return fingerprint(sum(int(batch[0].to_numpy().sum()) for batch in batches) % 2**64)


def digest_of_documents(run: Run) -> str:
    total, columns = 0, ["doc_id", "text_id", "year", "facets"]
    for rows in run.workspace.dataset(DOCUMENTS, latest=True).to_batches(columns):
        parts = [
            *(rows[name].cast(pa.string()) for name in columns[:-1]),
            pc.binary_join(rows["facets"], "\0"),
        ]
        total += int(xxhash64(pc.binary_join_element_wise(*parts, "\0", null_handling="replace")).sum())
    return fingerprint(total % 2**64)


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
