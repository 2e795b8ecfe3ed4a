"""Files to records, parsed on executors, and the records that a new reading replaces."""

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from ttr_spark.formats.files import INTERRUPTIONS, read_file
from ttr_spark.formats.records import Columns
from ttr_spark.stages.batches import Batches, frame_of
from ttr_spark.stages.sharing import share_out, task_slots
from ttr_spark.stages.sinks import Mapped
from ttr_spark.storage.listing import InputFile
from ttr_spark.tables import RECORDS, TABLE_PREFIX, arrow_schema

_BYTES_PER_TASK = 16 * 2**20
_CHARACTERS_PER_BATCH = 8_000_000
_ROWS_PER_BATCH = 20_000


def parse_files(
    spark: SparkSession, files: Sequence[InputFile], columns: Columns, *, reader: str, run_id: int
) -> Mapped:
    groups = share_out({file: file.size for file in files}, task_slots(spark), _BYTES_PER_TASK)
    schema = arrow_schema(RECORDS.schema())

    def parse(numbers: Batches) -> Iterator[pa.RecordBatch]:
        rows: list[dict[str, Any]] = []
        characters = 0
        for file, share in (
            piece for batch in numbers for n in batch["id"].to_pylist() for piece in groups[n]
        ):
            origin = {"source": file.source, "stamp": file.stamp, "reader": reader, "run_id": run_id}
            for row in read_file(file, columns, share):
                rows.append(row | origin)
                characters += row.get("characters", 0)
                if characters >= _CHARACTERS_PER_BATCH or len(rows) >= _ROWS_PER_BATCH:
                    yield pa.RecordBatch.from_pylist(rows, schema)
                    rows, characters = [], 0
        yield pa.RecordBatch.from_pylist(rows, schema)

    return Mapped(spark.range(len(groups), numPartitions=len(groups)), parse, RECORDS.schema())


def superseded_records(records: DataFrame, *, mirror: bool, gone: Sequence[str]) -> DataFrame:
    """What a newer reading of the same file replaces, and all of the sources that are `gone`.

    A record that has merely left its file stays, unless `mirror` is set and the file was read to its end.
    """
    of_file, of_reading = Window.partitionBy("source"), Window.partitionBy("source", "run_id")
    is_interruption = F.coalesce(F.col("reason").isin(*INTERRUPTIONS), F.lit(False))
    readings = records.where(~F.col("source").startswith(TABLE_PREFIX)).withColumns(
        {
            "interrupted": F.max(is_interruption).over(of_reading),
            "whole": F.min(F.col("position").isNotNull()).over(of_reading),
        }
    )
    run_id, is_record = F.col("run_id"), F.col("text_id").isNotNull()
    is_usable = is_record & ~F.col("interrupted")
    last_self = F.max(F.when(is_usable, run_id)).over(Window.partitionBy("source", "record_id"))
    # Other column settings may give other ids. Then a record goes if its file, or its text, was read again.
    latest = F.max(F.when(is_usable, F.struct("run_id", "reader", "stamp"))).over(of_file)
    last_text = F.max(F.when(is_usable, run_id)).over(Window.partitionBy("source", "text_id"))
    is_remapped = (F.col("reader") != latest["reader"]) & (
        (F.col("stamp") == latest["stamp"]) | (run_id < last_text)
    )
    is_replaced = (
        (F.col("interrupted") & ~is_interruption)
        | (~is_record & (run_id < F.max("run_id").over(of_file)))
        | (is_record & ((run_id < last_self) | is_remapped))
        | (F.lit(mirror) & (run_id < F.max(F.when(F.col("whole"), run_id)).over(of_file)))
    )
    key = [*RECORDS.key, "reason"]
    replaced = readings.select(*key, is_replaced.alias("replaced")).where("replaced").select(*key)
    if not gone:
        return replaced
    sources = frame_of(records.sparkSession, pa.table({"source": gone}), "source string")
    return replaced.union(records.join(sources, "source", how="left_semi").select(*key))
