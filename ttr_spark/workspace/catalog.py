"""Publishing a workspace's tables in Spark's catalog."""

import re
from urllib.parse import unquote

from pyspark.sql import SparkSession

from ttr_spark.errors import TtrError
from ttr_spark.storage import spark_uri
from ttr_spark.tables import TABLES
from ttr_spark.tables.views import VIEWS
from ttr_spark.workspace.folder import Workspace


def quote_schema(schema: str) -> str:
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)?", schema):
        raise TtrError(f"Cannot register in {schema!r}. Give SCHEMA or CATALOG.SCHEMA, such as technologies.")
    return ".".join(f"`{part}`" for part in schema.split("."))


def register_tables(spark: SparkSession, workspace: Workspace, schema: str) -> int:
    """As external tables, so that dropping one deletes no data. Returns how many the schema now has."""
    quoted = quote_schema(schema)
    spark.sql(f"CREATE SCHEMA IF NOT EXISTS {quoted}")
    present = {
        row["tableName"] for row in spark.sql(f"SHOW TABLES IN {quoted}").collect() if row["namespace"]
    }
    public = [table for table in TABLES.values() if table.public]
    held = [table for table in public if workspace.state(table)]
    for table in (table for table in held if table.name in present):
        described = spark.sql(f"DESCRIBE EXTENDED {quoted}.{table.name}").collect()
        location = next((row[1] for row in described if row[0] == "Location"), "")
        if unquote(location).rstrip("/") != spark_uri(workspace.path(table)):
            raise TtrError(
                f"The catalog has a table {schema}.{table.name} that is not this workspace's. "
                "Drop it, or register in another schema. The workspace itself is up to date."
            )
    for table in (table for table in held if table.name not in present):
        literal = re.sub(r"(['\\])", r"\\\1", spark_uri(workspace.path(table)))
        spark.sql(f"CREATE TABLE {quoted}.{table.name} USING DELTA LOCATION '{literal}'")
    for view in (view for view in VIEWS.values() if view.reads <= {table.name for table in held}):
        spark.sql(f"CREATE VIEW IF NOT EXISTS {quoted}.{view.name} AS {view.sql(quoted + '.')}")
    return len(held)
