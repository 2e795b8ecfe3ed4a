import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import EXAMPLES, run


def pytest_collection_modifyitems(items):
    for item in items:
        if "spark" in item.fixturenames:
            item.add_marker(pytest.mark.spark)


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    from ttr_spark.session import SMALL_JOB_CONF, spark_session

    folder = tmp_path_factory.mktemp("spark")
    conf = SMALL_JOB_CONF | {
        "spark.master": "local[2]",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
    }
    jars = "light" if find_spec("sparknlp") else "none"
    with spark_session(folder / "spark.log", spark_nlp=jars, conf=conf) as session:
        yield session


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora."""
    if not os.environ.get("TTR_DATA"):
        pytest.skip("TTR_DATA is not set")
    return Path(os.environ["TTR_DATA"])


@pytest.fixture(scope="session")
def example_workspace(spark, tmp_path_factory):
    """The bundled corpus and labels, with no encoder. Tests share it, so none may write to it."""
    folder = tmp_path_factory.mktemp("example") / "workspace"
    run(EXAMPLES / "corpus.jsonl", workspace=folder, labels=EXAMPLES / "labels.csv")
    return folder


@pytest.fixture
def workspace_copy(example_workspace, tmp_path):
    return Path(shutil.copytree(example_workspace, tmp_path / "copy"))
