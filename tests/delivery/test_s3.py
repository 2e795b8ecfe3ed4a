"""Against SeaweedFS on loopback. The endpoint, region and keys are all set, so no client looks elsewhere."""

import json
import os
import shutil
import time
from contextlib import suppress

import pytest
from processes import SPARK_ENVIRONMENT, TTR, call, free_port, running, spark_submit
from pyarrow import fs
from support import EXAMPLES, ROOT, contents, rows

from ttr_spark import TtrError
from ttr_spark.cli import main
from ttr_spark.session.jars import cache_folder
from ttr_spark.storage import locate
from ttr_spark.storage.listing import list_files
from ttr_spark.tables import REJECTS
from ttr_spark.workspace.folder import hold_workspace

WEED = shutil.which("weed")
KEY, SECRET = "TESTACCESSKEY", "a-secret-that-no-log-may-hold"

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not WEED, reason="SeaweedFS's `weed` is not on the PATH")]


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("s3"), free_port()
    user = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder / "users.json").write_text(json.dumps({"identities": [user]}))
    ports = [
        f"-{name}.port{kind}={free_port()}"
        for name in ("master", "volume", "filer")
        for kind in ("", ".grpc")
    ]
    ports += [f"-s3.port={port}", f"-s3.port.grpc={free_port()}", "-s3.port.iceberg=0"]
    options = [
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-master.telemetry=false",
        "-master.volumeSizeLimitMB=64",
    ]
    options += ["-dir=.", "-volume.max=32", "-s3", "-s3.config=users.json", *ports]
    url, log = f"http://127.0.0.1:{port}", folder / "weed.log"
    with running(WEED, "server", *options, log=log), pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        values = {
            "ENDPOINT_URL": url,
            "REGION": "us-east-1",
            "ACCESS_KEY_ID": KEY,
            "SECRET_ACCESS_KEY": SECRET,
        }
        for name, value in (values | {"EC2_METADATA_DISABLED": "true"}).items():
            patch.setenv(f"AWS_{name}", value)
        admin = fs.S3FileSystem(
            access_key=KEY,
            secret_key=SECRET,
            region="us-east-1",
            endpoint_override=url,
            allow_bucket_creation=True,
        )
        for _ in range(120):
            with suppress(OSError):
                admin.create_dir("test")
                upload("ready", b"yes")
                break
            time.sleep(0.5)
        else:
            pytest.fail(log.read_text()[-3000:])
        yield url


def s3(key):
    return locate(f"s3a://test/{key}", "test")


def upload(key, data):
    s3(key).write_bytes(data)


def test_folders_files_and_globs(endpoint):
    for key in ("a.txt", "x/b.txt", "x/y/c.csv", "x/.hidden", "x/_SUCCESS", "ws/terms/part.parquet"):
        upload(f"list/{key}", b"Lidar.")
    upload("list/x/other/_ttr/lease", b"[]")
    upload("list/x/other/sentences/part.parquet", b"Lidar.")

    def names(key):
        files = list_files(s3(key), s3("list/ws"))
        assert not any(file.has_changed() for file in files)
        return [file.name for file in files]

    assert names("list") == ["a.txt", "x/b.txt", "x/y/c.csv"]
    assert names("list/x/b.txt") == ["b.txt"]
    assert names("list/*.txt") == ["a.txt"]
    assert names("list/**/*.csv") == ["x/y/c.csv"]
    assert names("lis") == []


def test_a_lease_refuses_a_second_writer_runs_out_and_is_checked_before_a_commit(endpoint):
    root, lease = s3("leased"), s3("leased/_ttr/lease")
    with hold_workspace(root), pytest.raises(TtrError, match="Another ttr"), hold_workspace(root):
        pass
    lease.write_bytes(json.dumps(["dead/0", time.time() - 1]).encode())
    with hold_workspace(root) as workspace:
        lease.write_bytes(json.dumps(["other/0", time.time() + 60]).encode())
        with pytest.raises(TtrError, match="lost its lease"):
            workspace.write_rows(REJECTS, [{"reason": "late"}])
    assert not (root / "rejects").exists()
    assert b"other" in lease.read_bytes()


def test_a_wrong_key_and_a_prefix_in_use_are_refused(endpoint, monkeypatch, capsys):
    upload("theirs/thesis.txt", b"Three years of work.")
    arguments = [
        "run",
        str(EXAMPLES / "corpus.jsonl"),
        "--workspace",
        "s3a://test/theirs",
        "--config",
        "paper",
    ]
    assert main(arguments) == 2
    assert "is not empty" in capsys.readouterr().err
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    assert main(arguments) == 2
    assert "Cannot reach the workspace" in capsys.readouterr().err


def test_a_run_and_a_rerun_give_the_local_result_and_leak_no_key(endpoint, example_workspace, tmp_path):
    lines = (EXAMPLES / "corpus.jsonl").read_bytes().splitlines(keepends=True)
    upload("corpus/a.jsonl", b"".join([*lines[1:40], b'{"id": "demo-01", "text": "To be replaced."}\n']))
    upload("conf/labels.csv", (EXAMPLES / "labels.csv").read_bytes())
    upload("conf/stop.txt", b"warp drive")
    upload("conf/mine.toml", b'encoder = "off"\nstop_lists = ["stop.txt"]')
    workspace = "s3a://test/ws"
    first = [
        "s3a://test/corpus",
        "--config",
        "s3a://test/conf/mine.toml",
        "--labels",
        "s3a://test/conf/labels.csv",
    ]
    embedded = call(*TTR, "run", *first, "--workspace", workspace, "--step", "annotate", cwd=tmp_path)

    # Now with Spark's settings alone, as on a cluster.
    upload("corpus/a.jsonl", b"".join(lines))
    conf = {"endpoint": endpoint, "endpoint.region": "us-east-1", "path.style.access": "true"}
    conf |= {"access.key": KEY, "secret.key": SECRET}
    submit = spark_submit(
        tmp_path, {f"spark.hadoop.fs.s3a.{key}": value for key, value in conf.items()}, s3=True
    )
    unset = dict.fromkeys(("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"), "wrong")
    submitted = call(
        *submit, ROOT / "jobs/run.py", "--workspace", workspace, cwd=tmp_path, **SPARK_ENVIRONMENT, **unset
    )

    assert main(["maintain", "--workspace", workspace, "--keep-hours", "0"]) == 0
    assert contents(workspace) == contents(example_workspace)
    for command in (["status"], ["explain", "heat pump"], ["run"]):
        assert main([*command, "--workspace", workspace]) == 0
    written = [path.read_bytes().decode() for path in s3("ws/_ttr").iterdir()]
    logs = [log.read_text() for log in (cache_folder() / "logs").glob("*.log")]
    texts = [
        *written,
        *logs,
        str(rows(workspace, "FROM runs")),
        embedded.stderr,
        submitted.stdout,
        submitted.stderr,
    ]
    assert logs
    assert not [text for text in texts if SECRET in text or KEY in text]
