"""A look at an input that is a Delta table, without Spark."""

from collections.abc import Iterator
from itertools import count

import pyarrow as pa
from deltalake.exceptions import DeltaError

from ttr_spark.formats.fields import missing_columns
from ttr_spark.formats.parquet_corpus import needed_columns, read_batch
from ttr_spark.formats.records import Columns, Record, Reject
from ttr_spark.storage import Location, parquet_dataset
from ttr_spark.workspace.delta_log import data_files, open_table


def first_records(folder: Location, columns: Columns, most: int) -> Iterator[Record | Reject]:
    """From its current files. Only a run heeds partition columns and deletion vectors."""
    try:
        delta = open_table(folder)
        schema = pa.schema(delta.schema().to_arrow())
        if error := missing_columns(schema.names, columns):
            yield Reject(None, error.reason, error.detail)
            return
        dataset = parquet_dataset([folder / name for name in data_files(delta)], schema)
        positions = count(1)
        for batch in dataset.head(most, needed_columns(schema.names, columns)).to_batches():
            yield from read_batch(batch, columns, positions)
    except (DeltaError, pa.ArrowException) as error:
        yield Reject(None, "corrupt_file", f"It cannot be shown ({error}). A run reads it through Spark.")
