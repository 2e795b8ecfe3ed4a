"""Writes one row to a Delta table, on the same Spark and settings as a small `ttr run`. Argument: FOLDER."""

import sys
from pathlib import Path

from ttr_spark.session import SMALL_JOB_CONF, spark_session

if __name__ == "__main__":
    with spark_session(Path(f"{sys.argv[1]}.log"), conf=SMALL_JOB_CONF) as spark:
        spark.range(1).write.format("delta").save(sys.argv[1])
