from pathlib import Path

import pytest
from support import EXAMPLES

from ttr_spark.cli import main
from ttr_spark.pipeline.failures import describe_failure
from ttr_spark.pipeline.ingest import find_changes
from ttr_spark.pipeline.request import Arguments, check_request
from ttr_spark.stages.batches import map_batches
from ttr_spark.tables import RECORDS
from ttr_spark.workspace.folder import hold_workspace


def test_a_failed_task_gives_its_cause_and_a_log(spark, tmp_path, monkeypatch, capsys):
    def parse_files(spark, *_, **__):
        def full_disk(batch):
            raise OSError(28, "No space left on device")

        return map_batches(spark.range(1), full_disk, RECORDS.schema())

    monkeypatch.setattr("ttr_spark.pipeline.ingest.parse_files", parse_files)
    arguments = [str(EXAMPLES / "corpus.jsonl"), "--workspace", str(tmp_path), "--config", "paper"]
    assert main(["run", *arguments]) == 1
    errors = capsys.readouterr().err
    assert "stage records failed: OSError: [Errno 28] No space left on device\nFree some disk space" in errors
    assert "Traceback" not in errors
    assert "full_disk" in (tmp_path / "logs" / "run-1.log").read_text()


def test_the_innermost_cause_is_named():
    details = (
        "py4j.protocol.Py4JJavaError: An error occurred while calling o1.save.\n"
        ": org.apache.spark.SparkException: Job aborted\n\tat org.apache.spark.Foo(Foo.scala:1)\n"
        "Caused by: java.lang.OutOfMemoryError: Java heap space\n\t... 1 more\n"
    )
    assert describe_failure("terms", details, Path("run.log")).startswith(
        "The stage terms failed: java.lang.OutOfMemoryError: Java heap space\nGive Spark more memory"
    )


@pytest.mark.parametrize(("reason", "again"), [("unreadable_file", True), ("corrupt_file", False)])
def test_a_file_that_an_executor_could_not_open_is_read_again(tmp_path, reason, again):
    with hold_workspace(tmp_path) as workspace:
        arguments = Arguments([EXAMPLES / "corpus.jsonl"], config="paper")
        request = check_request(tmp_path, workspace.manifest, arguments, print)
        [file] = request.files
        origin = {"source": file.source, "stamp": file.stamp, "reader": request.reader, "run_id": 1}
        workspace.write_rows(RECORDS, [origin | {"reason": reason}])
        workspace.record(RECORDS, "")
        assert find_changes(request, workspace).unread == [file] * again
