"""One endpoint, region and set of keys for the three clients that reach S3: Arrow, delta-rs and Hadoop."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

HadoopSetting = Callable[[str], str | None]

_hadoop_setting: ContextVar[HadoopSetting] = ContextVar("hadoop_setting", default=lambda key: None)


@dataclass(frozen=True)
class S3Access:
    """What is None is left to each client's own search, such as for an instance's role."""

    endpoint: str | None = None
    region: str | None = None
    access_key: str | None = field(default=None, repr=False)
    secret_key: str | None = field(default=None, repr=False)
    session_token: str | None = field(default=None, repr=False)
    # Hadoop does not read an endpoint from the environment, so it has to be told.
    hadoop_lacks_endpoint: bool = field(default=False, compare=False)

    def delta_options(self) -> dict[str, str]:
        options = {
            "aws_endpoint_url": self.endpoint,
            "aws_region": self.region,
            "aws_access_key_id": self.access_key,
            "aws_secret_access_key": self.secret_key,
            "aws_session_token": self.session_token,
            "aws_allow_http": "true" if (self.endpoint or "").startswith("http:") else None,
        }
        return {name: value for name, value in options.items() if value}

    def spark_conf(self) -> dict[str, str]:
        """No keys, which would show on Java's command line: Spark reads them from the environment itself."""
        conf = {
            "endpoint": self.endpoint,
            "endpoint.region": self.region,
            "path.style.access": self.endpoint and "true",
        }
        return {f"spark.hadoop.fs.s3a.{name}": value for name, value in conf.items() if value}


@contextmanager
def hadoop_settings(setting: HadoopSetting) -> Iterator[None]:
    """Within this, Spark's own `fs.s3a.*` settings win over the environment."""
    token = _hadoop_setting.set(setting)
    try:
        yield
    finally:
        _hadoop_setting.reset(token)


def find_access(bucket: str) -> S3Access:
    def hadoop(name: str) -> str | None:
        setting = _hadoop_setting.get()
        return setting(f"fs.s3a.bucket.{bucket}.{name}") or setting(f"fs.s3a.{name}")

    def environment(*names: str) -> str | None:
        return next(filter(None, map(os.environ.get, names)), None)

    endpoint = hadoop("endpoint") or environment("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
    if endpoint and "://" not in endpoint:
        endpoint = f"{'http' if hadoop('connection.ssl.enabled') == 'false' else 'https'}://{endpoint}"
    region = hadoop("endpoint.region") or environment("AWS_REGION", "AWS_DEFAULT_REGION")
    keys = [hadoop(name) for name in ("access.key", "secret.key", "session.token")]
    if not keys[0]:
        keys = [
            environment(f"AWS_{name}") for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN")
        ]
    # With an endpoint but no region, clients would ask Amazon for one.
    region = region or (endpoint and "us-east-1")
    access_key, secret_key, token = keys
    return S3Access(
        endpoint, region, access_key, secret_key, token, bool(endpoint and not hadoop("endpoint"))
    )
