"""Finding or starting the Spark session for a run."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyspark
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from ttr_spark.errors import TtrError
from ttr_spark.session import machine
from ttr_spark.session.given import active_session, is_embedded, is_submitted, submitted_conf
from ttr_spark.session.jars import SparkNlpJars, cached_jars, delta_coordinate
from ttr_spark.storage.s3_access import S3Access

_DELTA_CLASS = "io.delta.sql.DeltaSparkSessionExtension"
_DEFAULTS = {
    "spark.sql.extensions": _DELTA_CLASS,
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    # Our Delta logs are short; the default of 50 tasks to read one costs seconds a table.
    "spark.databricks.delta.snapshotPartitions": "1",
}
_JAVA_OPTIONS = " ".join(
    (
        "-XX:+UseParallelGC",
        # On few cores, compiling Spark's planner takes a third of the JVM's time from the tasks.
        "-XX:CompileThresholdScaling=8",
        "-XX:MaxInlineLevel=9",
        "-Darrow.enable_unsafe_memory_access=true",
        "-Darrow.enable_null_check_for_get=false",
    )
)
# For work that ends before generated code and Java's optimising compiler would pay for themselves.
SMALL_JOB_CONF = {
    "spark.driver.extraJavaOptions": (
        "-XX:+UseParallelGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m"
    ),
    "spark.sql.codegen.wholeStage": "false",
}


@contextmanager
def spark_session(
    log_file: Path,
    *,
    spark_nlp: SparkNlpJars = "none",
    progress: Callable[[str], None] = lambda message: None,
    conf: Mapping[str, str] | None = None,
    s3: S3Access | None = None,
) -> Iterator[SparkSession]:
    """The caller's own session, else the one that spark-submit describes, else an embedded one.

    `conf` is for an embedded one alone. `s3` is how to reach a workspace there.
    """
    s3_conf = s3.spark_conf() if s3 else {}
    if active := active_session():
        if "DeltaSparkSessionExtension" not in (active.conf.get("spark.sql.extensions", None) or ""):
            raise TtrError(
                "The active Spark session has no Delta. Stop it and ttr will start its own, or start it with "
                f"Delta's jar and spark.sql.extensions={_DELTA_CLASS}."
            )
        if s3 and s3.hadoop_lacks_endpoint and hasattr(active, "_jsparkSession"):
            raise TtrError(
                f"The environment names the S3 endpoint {s3.endpoint}, but the active Spark session would "
                "go to Amazon's. Start it with the same in spark.hadoop.fs.s3a.endpoint."
            )
        yield active
    elif is_submitted():
        with _submitted_session(s3_conf) as spark:
            yield spark
    else:
        with _embedded_session(
            log_file, spark_nlp, progress, {**s3_conf, **(conf or {})}, s3 is not None
        ) as spark:
            yield spark


def check_spark_can_start() -> None:
    if is_embedded():
        machine.check_platform()
        machine.check_java(pyspark.__version__)


@contextmanager
def _submitted_session(s3_conf: Mapping[str, str]) -> Iterator[SparkSession]:
    conf = submitted_conf()
    _check_delta_jar()
    for key, value in {**_DEFAULTS, **s3_conf}.items():
        conf.setIfMissing(key, value)
    with SparkSession.builder.config(conf=conf).getOrCreate() as spark:
        yield spark


def _check_delta_jar() -> None:
    assert SparkContext._jvm is not None
    try:
        SparkContext._jvm.java.lang.Thread.currentThread().getContextClassLoader().loadClass(_DELTA_CLASS)
    except Py4JError:
        delta = "3.3.3" if pyspark.__version__.startswith("3.") else "4.4.1"
        package = delta_coordinate(pyspark.__version__, delta)
        raise TtrError(f"This Spark has no Delta: add `--packages {package}` to spark-submit.") from None


@contextmanager
def _embedded_session(
    log_file: Path,
    spark_nlp: SparkNlpJars,
    progress: Callable[[str], None],
    extra: Mapping[str, str],
    s3: bool,
) -> Iterator[SparkSession]:
    check_spark_can_start()
    log_file.parent.mkdir(parents=True, exist_ok=True)
    with log_file.open("ab") as log, _embedded_environment():
        conf = SparkConf(loadDefaults=False)
        conf.setAll(list({**_embedded_conf(cached_jars(spark_nlp, log, progress, s3=s3)), **extra}.items()))
        try:
            gateway = launch_gateway(conf, {"stdout": log, "stderr": log})
        except RuntimeError:
            raise TtrError(f"Spark did not start; Java's own message is at the end of {log_file}.") from None
        try:
            with SparkSession(SparkContext(conf=conf, gateway=gateway)) as spark:
                yield spark
        finally:
            # A JVM keeps its jars, heap and log file, so the next run in this process needs a new one.
            gateway.shutdown()
            SparkContext._gateway = SparkContext._jvm = None
            _end(gateway.proc)


def _end(jvm: subprocess.Popen[bytes]) -> None:
    try:
        jvm.communicate(timeout=30)  # It exits when its stdin closes.
    except subprocess.TimeoutExpired:
        jvm.kill()


def _embedded_conf(jars: list[Path]) -> dict[str, str]:
    slots, heap = machine.size_spark(machine.memory_bytes(), machine.core_count())
    return {
        **_DEFAULTS,
        "spark.app.name": "ttr",
        "spark.master": f"local[{slots}]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": f"{heap // 2**20}m",
        "spark.driver.maxResultSize": "0",
        "spark.driver.extraClassPath": os.pathsep.join(map(str, jars)),
        "spark.driver.extraJavaOptions": _JAVA_OPTIONS,
        "spark.python.daemon.module": "ttr_spark.worker_daemon",
        # Short tasks, so that no core waits long for the last one.
        "spark.sql.adaptive.advisoryPartitionSizeInBytes": "16m",
        "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold": "64m",
        "spark.sql.files.maxPartitionBytes": "64m",
        "spark.sql.shuffle.partitions": str(8 * slots),
        "spark.sql.session.timeZone": "UTC",
        "spark.databricks.delta.writeChecksumFile.enabled": "false",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }


@contextmanager
def _embedded_environment() -> Iterator[None]:
    """PySpark reads these from the environment alone. A SPARK_HOME there may be another version's."""
    wanted = {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    if Path(pyspark.__file__).with_name("jars").is_dir():
        wanted["SPARK_HOME"] = str(Path(pyspark.__file__).parent)
    before = {name: os.environ.get(name) for name in wanted}
    os.environ.update(wanted)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
