"""Corpora and labels that come from Spark's catalog, as `table:NAME`."""

import io

from pyspark.errors import AnalysisException, ParseException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ttr_spark.errors import TtrError
from ttr_spark.formats.export import write_csv
from ttr_spark.formats.labels import Label, read_labels
from ttr_spark.pipeline.context import Run
from ttr_spark.pipeline.request import Progress
from ttr_spark.stages.batches import collect_arrow
from ttr_spark.stages.table_records import hashed_rows, parse_rows, superseded_rows, unread_positions
from ttr_spark.tables import RECORDS, TABLE_PREFIX
from ttr_spark.workspace.manifest import fingerprint

_MOST_LABELS = 1_000_000


def has_changed(run: Run, source: str) -> bool:
    rows, stored = _rows(run, source), _stored(run, source, latest=False)
    if (run.request.mirror or not run.workspace.state(RECORDS)) and rows.isEmpty():
        raise TtrError(f"The input {source} has no rows, so nothing was changed. Fill it, and run again.")
    return not (unread_positions(rows, stored).isEmpty() and _superseded(run, rows, stored).isEmpty())


def ingest_table(run: Run, source: str) -> None:
    request, before = run.request, run.workspace.state(RECORDS)
    rows = _rows(run, source)
    new = unread_positions(rows, _stored(run, source, latest=False))
    records = parse_rows(rows, new, source, request.columns, reader=request.reader, run_id=run.run_id)
    run.write(RECORDS, records, "append" if before else "overwrite")
    if before:
        run.tables.delete(RECORDS, _superseded(run, rows, _stored(run, source, latest=True)))
    run.workspace.record(RECORDS, fingerprint(before and before.fingerprint, run.run_id))


def read_label_table(spark: SparkSession, source: str, progress: Progress) -> list[Label]:
    """By way of CSV, so that it is read just as a label file is."""
    table = _open(spark, source)
    as_text = table.select(
        *(table[place].cast("string").alias(name) for place, name in enumerate(table.columns))
    )
    rows = collect_arrow(as_text.limit(_MOST_LABELS + 1))
    if rows.num_rows > _MOST_LABELS:
        raise TtrError(f"{source} has over {_MOST_LABELS:,} rows. Give a view of the labelled ones.")
    stream = io.BytesIO()
    write_csv(rows.to_reader(), stream)
    return read_labels(source, stream.getvalue(), progress)


def _open(spark: SparkSession, source: str) -> DataFrame:
    try:
        table = spark.table(source.removeprefix(TABLE_PREFIX))
        table.schema  # noqa: B018  # Spark Connect looks a table up only when asked about it.
    except (AnalysisException, ParseException) as error:
        raise TtrError(
            f"Cannot open {source}: {str(error).strip().splitlines()[0]} "
            "Check its name, and use spark-submit or your own session, which know your catalog."
        ) from None
    return table


def _rows(run: Run, source: str) -> DataFrame:
    frames = run.request.frames
    table = frames[source] if source in frames else _open(run.tables.spark, source)
    return hashed_rows(table, source, run.request.columns, run.request.reader)


def _stored(run: Run, source: str, *, latest: bool) -> DataFrame:
    return run.tables.read(RECORDS, run.workspace.files(RECORDS, latest=latest)).where(
        F.col("source") == source
    )


def _superseded(run: Run, rows: DataFrame, stored: DataFrame) -> DataFrame:
    return superseded_rows(rows, stored, reader=run.request.reader, mirror=run.request.mirror)
