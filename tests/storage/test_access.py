import pytest

from ttr_spark import TtrError
from ttr_spark.session import spark_session
from ttr_spark.session.given import hadoop_setting
from ttr_spark.storage import locate
from ttr_spark.storage.s3_access import S3Access, find_access, hadoop_settings


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name in ("AWS_ENDPOINT_URL_S3", "AWS_REGION", "AWS_DEFAULT_REGION"):
        monkeypatch.delenv(name, raising=False)
    values = {"ENDPOINT_URL": "http://127.0.0.1:1", "ACCESS_KEY_ID": "key", "SECRET_ACCESS_KEY": "hush"}
    for name, value in (values | {"SESSION_TOKEN": "token"}).items():
        monkeypatch.setenv(f"AWS_{name}", value)


def test_the_environment_gives_access_and_nothing_prints_the_keys():
    path = locate("s3://bucket/a/b/", "input")
    assert str(path / "c") == "s3a://bucket/a/b/c"
    assert path.access == S3Access("http://127.0.0.1:1", "us-east-1", "key", "hush", "token")
    assert "hush" not in f"{path!r} {path.access.spark_conf()}"


def test_sparks_settings_win_a_buckets_own_first_and_keys_are_never_mixed():
    settings = {
        "fs.s3a.endpoint": "127.0.0.1:2",
        "fs.s3a.bucket.own.endpoint": "http://127.0.0.1:3",
        "fs.s3a.access.key": "a",
        "fs.s3a.secret.key": "b",
    }
    with hadoop_settings(settings.get):
        assert find_access("other") == S3Access("https://127.0.0.1:2", "us-east-1", "a", "b", None)
        assert find_access("own").endpoint == "http://127.0.0.1:3"


def test_sparks_default_endpoint_never_replaces_the_environments(spark, tmp_path):
    with hadoop_settings(hadoop_setting):
        access = locate("s3a://bucket/ws", "workspace").access
    assert access.endpoint == "http://127.0.0.1:1"
    with pytest.raises(TtrError, match="would go to Amazon"), spark_session(tmp_path / "log", s3=access):
        pass
