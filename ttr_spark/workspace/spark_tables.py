"""A workspace's tables as DataFrames."""

import re
import uuid
from collections.abc import Sequence

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ttr_spark.storage import Location, spark_uri
from ttr_spark.tables import Table
from ttr_spark.workspace.folder import Workspace

_GLOB_CHARACTER = re.compile(r"[][{}*?\\]")


class SparkTables:
    def __init__(self, spark: SparkSession, workspace: Workspace) -> None:
        self.spark = spark
        self._workspace = workspace
        # Delta caches a log by its path, and the folder may have been replaced since the session last saw it.
        if hasattr(spark, "_jvm") and spark._jvm is not None:
            spark._jvm.org.apache.spark.sql.delta.DeltaLog.clearCache()

    def read(self, table: Table, files: Sequence[Location] | None = None) -> DataFrame:
        """As Parquet files: through Delta, each query would first run Spark jobs over the log."""
        files = self._workspace.files(table, latest=True) if files is None else files
        if not files:
            return self.spark.range(0).select(
                *(F.lit(None).cast(c.type).alias(c.name) for c in table.columns)
            )
        uris = (_GLOB_CHARACTER.sub(r"\\\g<0>", spark_uri(file)) for file in files)
        return self.spark.read.schema(table.schema()).parquet(*uris)

    def delete(self, table: Table, keys: DataFrame) -> None:
        """Removes the rows that match `keys` on all of its columns."""
        if keys.isEmpty():
            return
        # In SQL, which needs neither Delta's Python package nor its Connect plugin.
        view = f"ttr_{uuid.uuid4().hex}"
        target = spark_uri(self._workspace.path(table)).replace("`", "``")
        matches = " AND ".join(f"old.{name} <=> gone.{name}" for name in keys.columns)
        keys.createTempView(view)
        try:
            self._workspace.check_held()
            self.spark.sql(
                f"MERGE INTO delta.`{target}` old USING {view} gone ON {matches} WHEN MATCHED THEN DELETE"
            )
        finally:
            self.spark.catalog.dropTempView(view)
