"""A workspace's tables as DataFrames."""

import re
from functools import reduce
from operator import and_
from typing import Literal

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ttr_spark.tables import Table
from ttr_spark.workspace.folder import Workspace

# Named, since a cluster's defaults could turn on features that delta-rs, DuckDB and Polars cannot read.
_PROPERTIES = {
    "delta.enableDeletionVectors": "false",
    "delta.columnMapping.mode": "none",
    "delta.dataSkippingNumIndexedCols": "3",
    "delta.checkpointInterval": "20",
}
_GLOB_CHARACTER = re.compile(r"[][{}*?\\]")


class SparkTables:
    def __init__(self, spark: SparkSession, workspace: Workspace) -> None:
        self.spark = spark
        self._workspace = workspace
        # Delta caches a log by its path, and the folder may have been replaced since the session last saw it.
        if hasattr(spark, "_jvm") and spark._jvm is not None:
            spark._jvm.org.apache.spark.sql.delta.DeltaLog.clearCache()

    def read(self, table: Table) -> DataFrame:
        """As Parquet files: through Delta, each query would first run Spark jobs over the log."""
        files = (_GLOB_CHARACTER.sub(r"\\\g<0>", f"file:{path}") for path in self._workspace.files(table))
        return self.spark.read.schema(table.schema()).parquet(*files)

    def write(
        self, table: Table, frame: DataFrame, mode: Literal["append", "overwrite"] = "overwrite"
    ) -> None:
        declared = [(column.name, column.type) for column in table.columns]
        if frame.dtypes != declared:
            raise TypeError(f"{table.name} is declared as {declared}, but its stage gave {frame.dtypes}")
        commented = frame.select(
            *(F.col(c.name).alias(c.name, metadata={"comment": c.comment}) for c in table.columns)
        )
        writer = commented.write.format("delta").mode(mode).options(**_PROPERTIES)
        writer.option("overwriteSchema", mode == "overwrite").save(self._uri(table))

    def delete(self, table: Table, keys: DataFrame) -> None:
        """Removes the rows that match `keys` on all of its columns."""
        from delta.tables import DeltaTable

        if not keys.isEmpty():
            matches = reduce(
                and_, (F.col(f"rows.{name}").eqNullSafe(F.col(f"keys.{name}")) for name in keys.columns)
            )
            rows = DeltaTable.forPath(self.spark, self._uri(table)).alias("rows")
            rows.merge(keys.alias("keys"), matches).whenMatchedDelete().execute()

    def _uri(self, table: Table) -> str:
        # With no scheme, a cluster would look in its default file system.
        return f"file:{self._workspace.path(table)}"
