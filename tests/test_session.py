import os
import sys
from pathlib import Path

import pyspark
import pytest
from processes import call
from support import ROOT

from ttr_spark import TtrError, run
from ttr_spark.session.jars import delta_coordinate, not_in_spark
from ttr_spark.session.machine import GIB, check_java, size_spark


@pytest.fixture
def java(tmp_path, monkeypatch):
    """Puts a `java` that prints this banner alone on the path."""
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(banner):
        (tmp_path / "java").write_text(f"#!/bin/sh\necho '{banner}' >&2\n")
        (tmp_path / "java").chmod(0o755)

    return install


def test_missing_java(java):
    with pytest.raises(TtrError, match="none was found: install Java 17"):
        check_java("4.1.2")
    java("Unable to locate a Java Runtime.")
    with pytest.raises(TtrError, match="none was found"):
        check_java("4.1.2")


@pytest.mark.parametrize(
    ("spark", "version", "major"), [("4.1.2", "1.8.0_292", 8), ("4.1.2", "25", 25), ("3.5.10", "21.0.2", 21)]
)
def test_wrong_java(java, spark, version, major):
    java('openjdk version "17.0.9" 2023-10-17')
    check_java(spark)
    java(f'openjdk version "{version}"')
    with pytest.raises(TtrError, match=f"does not run on Java {major} .*install Java 17"):
        check_java(spark)


def test_java_home_without_java(monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(TtrError, match=r"JAVA_HOME is .* holds no Java"):
        check_java("4.1.2")


def test_windows_is_sent_to_wsl(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(TtrError, match="WSL"):
        run("corpus", workspace=tmp_path)


@pytest.mark.parametrize(("memory", "cores", "slots", "heap"), [(2, 8, 1, 1), (6, 8, 3, 2), (64, 16, 16, 10)])
def test_spark_is_sized_from_memory(memory, cores, slots, heap):
    assert size_spark(memory * GIB, cores) == (slots, heap * GIB)


def test_jars_follow_from_the_installed_versions():
    assert delta_coordinate("3.5.10", "3.3.3") == "io.delta:delta-spark_2.12:3.3.3"
    assert delta_coordinate("4.0.1", "4.0.0") == "io.delta:delta-spark_2.13:4.0.0"
    assert delta_coordinate("4.1.2", "4.4.1") == "io.delta:delta-spark_4.1_2.13:4.4.1"
    with pytest.raises(TtrError, match="does not work with delta-spark"):
        delta_coordinate("3.5.10", "4.4.1")


def test_a_fetched_jar_never_shadows_one_of_sparks():
    names = ["com.fasterxml.jackson.core_jackson-databind-2.13.5", "io.delta_delta-spark_4.1_2.13-4.4.1"]
    fetched = [Path(f"{name}.jar") for name in names]
    assert not_in_spark(fetched, [Path("jackson-databind-2.21.2.jar")]) == fetched[1:]


def test_a_worker_has_no_archive_to_list_again_before_each_task():
    code = """
import sys
from ttr_spark.worker_daemon import prepare
prepare()
print([path for path, finder in sys.path_importer_cache.items() if "zipimporter" in repr(finder)])
"""
    spark = Path(pyspark.__file__).parent
    path = os.pathsep.join(map(str, [*spark.glob("python/lib/*.zip"), *spark.glob("jars/spark-core*"), ROOT]))
    assert call(sys.executable, "-c", code, cwd=ROOT, PYTHONPATH=path).stdout == "[]\n"
