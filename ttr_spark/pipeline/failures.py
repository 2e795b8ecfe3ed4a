"""A failure inside Spark, told in a few lines instead of several hundred."""

import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from deltalake.exceptions import DeltaError
from py4j.protocol import Py4JError
from pyspark.errors import PySparkException

from ttr_spark.errors import StageError
from ttr_spark.session.given import is_submitted

_CAUSE = re.compile(r"^(?:Caused by: |: )?((?:[\w$]+\.)*\w*(?:Error|Exception)\b.*)", re.MULTILINE)
_REMEDIES = {
    "No space left": "Free some disk space, for the workspace and Spark's scratch (SPARK_LOCAL_DIRS).",
    "OutOfMemoryError": "Give Spark more memory, as with spark-submit --driver-memory.",
    "S3AFileSystem not found": "Add the hadoop-aws jar that matches Spark's Hadoop to --packages.",
    "No module named": "Install the same ttr-spark for the Python of every executor.",
}


@contextmanager
def stage_errors(stage: str, log_file: Path) -> Iterator[None]:
    try:
        yield
    except (Py4JError, PySparkException, DeltaError, OSError) as error:
        try:
            details = "".join(traceback.format_exception(error))
        except (Py4JError, ConnectionError):  # Java's message lives in a JVM that may be gone.
            details = "ConnectionError: the JVM has stopped"
        if is_submitted():  # A cluster's operator reads the driver's output.
            print(details, file=sys.stderr)
        with suppress(OSError):
            log_file.parent.mkdir(parents=True, exist_ok=True)
            with log_file.open("a") as log:
                log.write(details)
        raise StageError(describe_failure(stage, details, log_file)) from error


def describe_failure(stage: str, details: str, log_file: Path) -> str:
    cause = (_CAUSE.findall(details) or ["unknown"])[-1][:300]
    remedies = "".join(f"{remedy} " for sign, remedy in _REMEDIES.items() if sign in details)
    return (
        f"The stage {stage} failed: {cause}\n"
        f"{remedies}The details are in {log_file}. Finished stages are kept; run again to go on."
    )
