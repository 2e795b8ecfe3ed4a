"""Rows of a catalog's table to records. A row's `position` is its hash, so only new rows are parsed."""

from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ttr_spark.errors import TtrError
from ttr_spark.formats.fields import missing_columns
from ttr_spark.formats.files import to_row
from ttr_spark.formats.parquet_corpus import needed_columns, read_batch
from ttr_spark.formats.records import Columns
from ttr_spark.stages.sinks import Mapped
from ttr_spark.tables import RECORDS, TABLE_PREFIX, arrow_schema

_HASH = "_ttr_hash"


def hashed_rows(table: DataFrame, source: str, columns: Columns, reader: str) -> DataFrame:
    if error := missing_columns(table.columns, columns):
        raise TtrError(f"Cannot read {source}. {error.detail}")
    needed = [F.col(f"`{name.replace('`', '``')}`") for name in needed_columns(table.columns, columns)]
    row_hash = F.shiftrightunsigned(F.xxhash64(F.lit(reader), F.to_json(F.struct(*needed))), 1)
    return table.select(*needed, row_hash.alias(_HASH))


def unread_positions(rows: DataFrame, stored: DataFrame) -> DataFrame:
    """`stored` are the records of the same source."""
    return _positions(rows).join(stored.select("position"), "position", how="left_anti")


def _positions(rows: DataFrame) -> DataFrame:
    """Identical rows take the numbers after their hash, so that each is counted."""
    last = F.col(_HASH) + F.col("count") - 1
    return rows.groupBy(_HASH).count().select(_HASH, F.explode(F.sequence(_HASH, last)).alias("position"))


def parse_rows(
    rows: DataFrame, positions: DataFrame, source: str, columns: Columns, *, reader: str, run_id: int
) -> Mapped:
    origin = {"source": source, "stamp": "", "reader": reader, "run_id": run_id}
    names = rows.columns[:-1]

    def parse(batch: pa.RecordBatch) -> pa.RecordBatch:
        cells = batch.drop_columns([_HASH, "position"]).rename_columns(names)
        items = read_batch(cells, columns, batch["position"].to_pylist())
        records = [to_row(item, source.removeprefix(TABLE_PREFIX)) | origin for item in items]
        return pa.RecordBatch.from_pylist(records, arrow_schema(RECORDS.schema()))

    # `mapInArrow` trips over a dot in a column's name.
    plain = rows.toDF(*(f"column_{place}" for place in range(len(names))), _HASH)
    wanted = plain.join(positions, _HASH, how="inner").dropDuplicates(["position"])
    return Mapped(wanted, partial(map, parse), RECORDS.schema())


def superseded_rows(rows: DataFrame, stored: DataFrame, *, reader: str, mirror: bool) -> DataFrame:
    """Records whose row has changed. One whose row has merely gone stays, unless `mirror` is set."""
    hashes = _positions(rows).select("position")
    live = stored.join(hashes, "position", how="left_semi")
    gone = stored.join(hashes, "position", how="left_anti")
    for name in ("record_id", "text_id"):
        gone = gone.join(live.select(name, F.lit(True).alias(f"live_{name}")).distinct(), name, how="left")
    is_remapped = (F.col("reader") != reader) & F.col("live_text_id")
    is_replaced = F.lit(mirror) | F.col("live_record_id") | F.col("text_id").isNull() | is_remapped
    return gone.where(is_replaced).select(*RECORDS.key)
