"""A standalone master and two workers, whose Python has the libraries but neither PySpark nor ttr-spark."""

import re
import shutil
import sys
import sysconfig
import zipfile
from contextlib import ExitStack
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pytest
from annotators.toy_treebank import toy_sentences, write_conllu
from processes import SPARK_ENVIRONMENT, SPARK_HOME, call, free_port, running, spark_submit, wait_for
from support import EXAMPLES, ROOT, contents, rows, run, write_jsonl

import ttr_spark

pytestmark = pytest.mark.slow


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.url, self.workers = folder, f"spark://127.0.0.1:{free_port()}", []
        call(sys.executable, "-m", "venv", "--without-pip", "python", cwd=folder)
        packages = next(folder.glob("python/lib/*/site-packages"))
        for path in Path(sysconfig.get_path("purelib")).iterdir():
            if not re.search(r"pyspark|py4j|^delta(_spark.*)?$|ttr|\.pth$", path.name):
                (packages / path.name).symlink_to(path)
        self.environment = SPARK_ENVIRONMENT | {"PYSPARK_PYTHON": folder / "python/bin/python"}
        call("make", "archive", f"DIST={folder}", f"PIP={sys.executable} -m pip", cwd=ROOT)
        self.archive = folder / "ttr_spark.zip"

        def start(kind, name, ready, *arguments):
            command = [
                SPARK_HOME / "bin/spark-class",
                f"org.apache.spark.deploy.{kind}",
                "--host",
                "127.0.0.1",
            ]
            log = folder / f"{name}.log"
            server = running(*command, "--webui-port", 0, *arguments, log=log, **self.environment)
            wait_for(ready, log, process := stack.enter_context(server))
            return process

        start("master.Master", "master", "ALIVE", "--port", self.url.rpartition(":")[2])
        for name in ("one", "two"):
            sizes = ["--cores", 1, "--memory", "1g", "--work-dir", folder / name, self.url]
            self.workers.append(start("worker.Worker", name, "Successfully registered", *sizes))

    def submit(self, script, *arguments, options=(), archive=None, conf=None, **jars):
        """The script is copied, so that nothing is found through the checkout."""
        command = spark_submit(self.folder, {"spark.master": self.url, **(conf or {})}, **jars)
        job = shutil.copy(ROOT / "jobs" / script, self.folder)
        return [*command, "--py-files", archive or self.archive, *options, job, *arguments]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


def test_each_step_then_the_whole_run_and_a_killed_executor(cluster, example_workspace, tmp_path):
    workspace, log = tmp_path / "ws", tmp_path / "submit.log"
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf/mine.toml").write_text('encoder = "off"')
    files = ["--files", f"{tmp_path}/conf/mine.toml,{EXAMPLES}/labels.csv"]
    first = [EXAMPLES / "corpus.jsonl", "--config", "mine.toml", "--labels", "labels.csv"]
    codec = {"spark.sql.parquet.compression.codec": "gzip"}
    for script in ("ingest.py", "annotate.py", "extract.py", "vectorise.py", "score.py", "run.py"):
        arguments = [*first * (script == "ingest.py"), "--workspace", workspace]
        command = cluster.submit(script, *arguments, options=files, conf=codec)
        with running(*command, log=log, **cluster.environment) as driver:
            if script == "extract.py":
                wait_for("] forms ...", log, driver)
                # The executors of the last step may not have gone yet.
                executors = (child for one in cluster.workers for child in psutil.Process(one.pid).children())
                max(executors, key=psutil.Process.create_time).kill()
                wait_for("Lost executor", log, driver)
            assert driver.wait() == 0, log.read_text()[-3000:]
    assert "Everything is up to date" in log.read_text()
    assert rows(workspace, "SELECT count(*) FROM runs") == [(5,)]
    assert contents(workspace) == contents(example_workspace)
    written = pq.read_metadata(next(workspace.glob("scored_terms/*.parquet")))
    assert written.row_group(0).column(0).compression == "GZIP", "spark-submit's settings must stand"

    sweep = [EXAMPLES / "gold.csv", "--workspace", workspace, "--window", "left-3"]
    call(*cluster.submit("sweep.py", *sweep), cwd=tmp_path, **cluster.environment)
    assert rows(workspace, "SELECT count(*) FROM evaluations WHERE window = 'left-3'") == [(10,)]


def test_the_reference_config(cluster, spark, tmp_path):
    treebank = write_conllu(tmp_path / "toy.conllu", toy_sentences())
    ttr_spark.train_tagger(treebank, tmp_path / "model", annotator="spark-nlp", progress=lambda message: None)
    texts = [" ".join(word for word, *_ in sentence) for sentence in toy_sentences(40)]
    corpus = write_jsonl(tmp_path / "corpus.jsonl", dict(enumerate(texts)))
    run(corpus, workspace=tmp_path / "local", config="reference", settings={"model": tmp_path / "model"})
    arguments = [corpus, "--workspace", "ws", "--config", "reference", "--set", "model=model"]
    call(*cluster.submit("run.py", *arguments, spark_nlp="light"), cwd=tmp_path, **cluster.environment)
    assert rows(tmp_path / "ws", "SELECT count(*) > 20 FROM scored_terms") == [(True,)]
    assert contents(tmp_path / "ws") == contents(tmp_path / "local")


def test_an_executor_with_another_version_says_so(cluster, tmp_path):
    with zipfile.ZipFile(cluster.archive) as ours, zipfile.ZipFile(tmp_path / "old.zip", "w") as old:
        for name in ours.namelist():
            old.writestr(name, '__version__ = "0.0.1"' if name == "ttr_spark/version.py" else ours.read(name))
    job = tmp_path / "job.py"
    job.write_text(
        f"import sys; sys.path.insert(0, '{cluster.archive}')\n{(ROOT / 'jobs/run.py').read_text()}"
    )
    command = spark_submit(tmp_path, {"spark.master": cluster.url, "spark.task.maxFailures": 1})
    arguments = [EXAMPLES / "corpus.jsonl", "--workspace", "ws", "--config", "paper"]
    done = call(
        *command, "--py-files", "old.zip", job, *arguments, cwd=tmp_path, code=1, **cluster.environment
    )
    assert "records failed: RuntimeError: An executor has ttr-spark 0.0.1, but the driver has" in done.stdout


def test_a_spark_without_delta_names_the_package(tmp_path):
    arguments = [ROOT / "jobs/run.py", EXAMPLES / "corpus.jsonl", "--workspace", "ws", "--config", "paper"]
    done = call(SPARK_HOME / "bin/spark-submit", *arguments, cwd=tmp_path, code=2, **SPARK_ENVIRONMENT)
    assert "has no Delta: add `--packages io.delta:" in done.stdout
