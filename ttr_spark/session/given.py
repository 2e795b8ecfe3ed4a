"""What the caller's own session, or spark-submit, gives to a run."""

import os
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

_SPARKS_DEFAULT_ENDPOINT = "s3.amazonaws.com"


def active_session() -> SparkSession | None:
    """Spark Connect's too."""
    if "SPARK_REMOTE" in os.environ:
        return SparkSession.builder.getOrCreate()
    return SparkSession.getActiveSession()


def is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def is_embedded() -> bool:
    return not is_submitted() and not active_session()


def submitted_conf() -> SparkConf:
    SparkContext._ensure_initialized()  # Until then, SparkConf cannot see what spark-submit gave.
    return SparkConf()


def hadoop_setting(key: str) -> str | None:
    """From `spark.hadoop.*`, core-site.xml or a Hadoop credential store."""
    active: Any = active_session()
    if active and not hasattr(active, "_jsparkSession"):
        return None  # A Connect client uses its own environment.
    if active:
        hadoop = active._jsparkSession.sessionState().newHadoopConf()
    elif is_submitted():
        conf = submitted_conf()
        jvm: Any = SparkContext._jvm
        hadoop = jvm.org.apache.spark.deploy.SparkHadoopUtil.get().newConfiguration(conf._jconf)
    else:
        return None
    value = "".join(hadoop.getPassword(key) or ())
    # Spark 3.5 fills this in where nobody has chosen an endpoint, and it must not beat the environment's.
    return None if value in ("", _SPARKS_DEFAULT_ENDPOINT) else value


def submitted_file(name: str | Path) -> str | Path:
    """A name that `--files` gave. YARN and Kubernetes put it in the working folder; other masters do not."""
    if is_submitted() and not Path(name).exists():
        conf = submitted_conf()
        for uri in f"{conf.get('spark.files', '')},{conf.get('spark.yarn.dist.files', '')}".split(","):
            if uri and str(name) == uri.rpartition("/")[2]:
                return uri
    return name
