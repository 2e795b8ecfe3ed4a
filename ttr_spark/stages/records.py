"""Files to records, parsed on executors."""

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from ttr_spark.formats.files import InputFile, read_file, share_out
from ttr_spark.formats.records import Columns
from ttr_spark.stages.batches import Batches, map_stream
from ttr_spark.tables import RECORDS, arrow_schema

_BYTES_PER_TASK = 16 * 2**20
_FILES_PER_TASK = 2000
_CHARACTERS_PER_BATCH = 8_000_000
_ROWS_PER_BATCH = 20_000


def parse_files(
    spark: SparkSession, files: Sequence[InputFile], columns: Columns, *, reader: str, run_id: int
) -> DataFrame:
    tasks = 1 + sum(file.size for file in files) // _BYTES_PER_TASK + len(files) // _FILES_PER_TASK
    groups = share_out(files, tasks)
    schema = arrow_schema(RECORDS.schema())

    def parse(numbers: Batches) -> Iterator[pa.RecordBatch]:
        rows: list[dict[str, Any]] = []
        characters = 0
        for file in (file for batch in numbers for n in batch["id"].to_pylist() for file in groups[n]):
            origin = {"source": file.source, "stamp": file.stamp, "reader": reader, "run_id": run_id}
            for row in read_file(file, columns):
                rows.append(row | origin)
                characters += sum(map(len, row.get("paragraphs", ())))
                if characters >= _CHARACTERS_PER_BATCH or len(rows) >= _ROWS_PER_BATCH:
                    yield pa.RecordBatch.from_pylist(rows, schema)
                    rows, characters = [], 0
        yield pa.RecordBatch.from_pylist(rows, schema)

    return map_stream(spark.range(len(groups), numPartitions=len(groups)), parse, RECORDS.schema())


def superseded_records(records: DataFrame) -> DataFrame:
    """What a newer reading of the same file replaces. A record that has merely left its file stays."""
    of_file = Window.partitionBy("source")
    is_record = F.col("text_id").isNotNull()
    is_old = F.col("run_id") < F.max("run_id").over(of_file)
    has_newer_self = F.col("run_id") < F.max("run_id").over(Window.partitionBy("source", "record_id"))
    # Other column settings give other ids, so nothing matches up: the last usable reading stands alone.
    usable_reader = F.max(F.when(is_record, F.struct("run_id", "reader"))).over(of_file)["reader"]
    is_replaced = is_old & (~is_record | has_newer_self | (F.col("reader") != usable_reader))
    return records.select(*RECORDS.key, is_replaced.alias("replaced")).where("replaced").drop("replaced")
