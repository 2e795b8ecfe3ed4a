"""The jars that match the installed Python packages, fetched once into a cache."""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import IO, Literal

import pyspark
from pyspark.find_spark_home import _find_spark_home

from ttr_spark.errors import TtrError

SparkNlpJars = Literal["none", "light", "full"]

# Only neural stages need these, and they are over a gigabyte.
NEURAL_JARS = (
    "com.johnsnowlabs.nlp:tensorflow-cpu_2.12",
    "com.johnsnowlabs.nlp:jsl-openvino-cpu_2.12",
    "com.johnsnowlabs.nlp:jsl-llamacpp-cpu_2.12",
    "com.microsoft.onnxruntime:onnxruntime",
    "org.rocksdb:rocksdbjni",
    "com.google.cloud:google-cloud-storage",
)


def delta_coordinate(spark_version: str, delta_version: str) -> str:
    spark, delta = (tuple(map(int, text.split(".")[:2])) for text in (spark_version, delta_version))
    if spark[0] != delta[0]:
        raise TtrError(
            f"pyspark {spark_version} does not work with delta-spark {delta_version}: "
            f"run `pip install 'delta-spark=={spark[0]}.*'`."
        )
    if spark[0] == 3:
        return f"io.delta:delta-spark_2.12:{delta_version}"
    line = f"_{spark[0]}.{spark[1]}" if delta >= (4, 1) else ""
    return f"io.delta:delta-spark{line}_2.13:{delta_version}"


def cached_jars(
    spark_nlp: SparkNlpJars, log: IO[bytes], progress: Callable[[str], None], *, s3: bool = False
) -> list[Path]:
    jars = _fetch(delta_coordinate(pyspark.__version__, version("delta-spark")), (), log, progress)
    if s3:
        jars += _fetch(f"org.apache.hadoop:hadoop-aws:{_hadoop_version()}", (), log, progress)
    if spark_nlp != "none":
        coordinate = f"com.johnsnowlabs.nlp:spark-nlp_2.12:{version('spark-nlp')}"
        jars += _fetch(coordinate, NEURAL_JARS if spark_nlp == "light" else (), log, progress)
    return not_in_spark(jars, _spark_jars())


def not_in_spark(fetched: list[Path], sparks_own: list[Path]) -> list[Path]:
    """Fetched jars come first on the class path, where an older copy of a library would break Spark."""

    def library(name: str) -> str:
        return re.sub(r"-\d.*", "", name)

    present = {library(jar.name) for jar in sparks_own}
    # Ivy puts the group's name in front.
    return [jar for jar in fetched if library(jar.name.partition("_")[2]) not in present]


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ttr-spark"


def _spark_jars(pattern: str = "*.jar") -> list[Path]:
    return list(Path(_find_spark_home(), "jars").glob(pattern))


def _hadoop_version() -> str:
    return _spark_jars("hadoop-client-api-*.jar")[0].stem.rpartition("-")[2]


def _fetch(
    coordinate: str, excludes: tuple[str, ...], log: IO[bytes], progress: Callable[[str], None]
) -> list[Path]:
    """Resolving through Ivy costs seconds on every start, so it is done once and the result kept."""
    digest = hashlib.sha256(repr(excludes).encode()).hexdigest()[:8]
    folder = cache_folder() / "jars" / f"{coordinate.replace(':', '-')}-{digest}"
    if not folder.is_dir():
        progress(f"Fetching {coordinate} into {folder.parent} (first run only)")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as ivy:
            _resolve(coordinate, excludes, Path(ivy), log)
            try:
                Path(ivy, "jars").rename(folder)
            except OSError:
                if not folder.is_dir():  # Otherwise another process fetched the same jars first.
                    raise
    return sorted(folder.glob("*.jar"))


def _resolve(coordinate: str, excludes: tuple[str, ...], ivy: Path, log: IO[bytes]) -> None:
    """Submits an empty job, so that the user's own Ivy settings in spark-defaults.conf apply."""
    job = ivy / "nothing.py"
    job.touch()
    command = [str(Path(_find_spark_home(), "bin", "spark-submit")), "--master", "local[1]"]
    command += ["--packages", coordinate, "--conf", f"spark.jars.ivy={ivy}"]
    command += ["--conf", f"spark.pyspark.driver.python={sys.executable}"]
    command += ["--exclude-packages", ",".join(excludes)] if excludes else []
    if subprocess.run([*command, str(job)], stdout=log, stderr=log).returncode:
        raise TtrError(
            f"Could not fetch {coordinate} from Maven (details in {log.name}). Check the network or proxy, "
            f"or copy {cache_folder()} from a machine that has run ttr."
        )
