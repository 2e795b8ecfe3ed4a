"""Bad requests end with exit 2 before Spark starts, and leave the disk as it was."""

import pytest
from support import EXAMPLES

from ttr_spark.cli import main

CORPUS = str(EXAMPLES / "corpus.jsonl")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "ttr_spark.pipeline.execution.spark_session", lambda *_, **__: pytest.fail("Spark started")
    )
    (tmp_path / "empty").mkdir()
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis" / "draft.txt").write_text("Three years of work.")
    (tmp_path / "prices.csv").write_text("sku,price\n1,2\n")
    (tmp_path / "labels.csv").write_text("term,label\nlidar,perhaps\n")
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([CORPUS, "--workspace", "thesis"], "not a ttr workspace"),
        ([CORPUS, "--workspace", "prices.csv"], "is a file"),
        ([CORPUS, "--workspace", "hdfs://node/ws"], "is not a path"),
        (
            [CORPUS, "--workspace", "s3a://key:secret@bucket/ws"],
            "The workspace's URI seems to hold credentials",
        ),
        (["empty", "--mirror", "--workspace", "ws"], "--mirror removes nothing"),
        ([CORPUS, "--workspace", "ws", "--register", "a; DROP"], "Cannot register"),
        ([CORPUS, "--workspace", "ws[1]"], "cannot open a path"),
        (["--workspace", "ws"], "holds no corpus yet"),
        (["empty", "--workspace", "ws"], "holds no files"),
        ([CORPUS, "--workspace", "ws", "absent.csv"], "absent.csv does not exist"),
        (["prices.csv", "--workspace", "ws"], "sku"),
        ([CORPUS, "--workspace", "ws", "--labels", "absent.csv"], "Cannot read the label file"),
        ([CORPUS, "--workspace", "ws", "--labels", "labels.csv"], "perhaps"),
        ([CORPUS, "--workspace", "ws", "--set", "engin=arrow"], "nearest is 'engine'"),
        ([CORPUS, "--workspace", "ws", "--set", "stop_lists=absent.txt"], "stop list"),
        ([CORPUS, "--workspace", "ws", "--set", "model=thesis"], "thesis"),
    ],
)
def test_run_refuses(folder, capsys, arguments, message):
    before = sorted(folder.rglob("*"))
    assert main(["run", "--config", "paper", *arguments]) == 2
    output = capsys.readouterr()
    assert message in output.err
    assert output.out == ""
    assert sorted(folder.rglob("*")) == before


@pytest.mark.parametrize("command", [["sql", "SELECT 1"], ["export", "--out", "terms.csv"]])
def test_readers_refuse_a_folder_that_is_no_workspace(capsys, command):
    assert main([*command, "--workspace", "thesis"]) == 2
    assert "not a ttr workspace" in capsys.readouterr().err
