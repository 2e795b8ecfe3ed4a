"""Starting commands and servers for the slow tests. Servers listen on loopback only."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pyspark

from ttr_spark.session import SMALL_JOB_CONF
from ttr_spark.session.jars import cached_jars

SPARK_HOME = Path(pyspark.__file__).parent
SPARK_ENVIRONMENT = {
    "SPARK_HOME": SPARK_HOME,
    "SPARK_LOCAL_IP": "127.0.0.1",
    "PYSPARK_PYTHON": sys.executable,
}
TTR = [sys.executable, "-m", "ttr_spark"]


def _environment(changes):
    inherited = {name: value for name, value in os.environ.items() if not re.match("(PY)?SPARK|MAKE", name)}
    return inherited | {name: str(value) for name, value in changes.items()}


def call(*command, cwd, code=0, **environment):
    words = list(map(str, command))
    done = subprocess.run(words, cwd=cwd, env=_environment(environment), capture_output=True, text=True)
    assert done.returncode == code, done.stdout[-3000:] + done.stderr[-3000:]
    return done


@contextmanager
def running(*command, log, **environment):
    """In the log's folder. It is killed at the end, with all that it has started."""
    with log.open("w") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=log.parent,
            env=_environment(environment),
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_for(text, log, process, seconds=300):
    deadline = time.monotonic() + seconds
    while text not in log.read_text():
        assert process.poll() is None, log.read_text()[-3000:]
        assert time.monotonic() < deadline, log.read_text()[-3000:]
        time.sleep(0.05)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def spark_submit(folder, conf, *, spark_nlp="none", s3=False):
    """With the jars on the class path, as a cluster has its own."""
    with (folder / "ivy.log").open("ab") as log:
        jars = os.pathsep.join(map(str, cached_jars(spark_nlp, log, print, s3=s3)))
    settings = SMALL_JOB_CONF | {
        "spark.master": "local[2]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraClassPath": jars,
        "spark.executor.extraClassPath": jars,
        "spark.executor.extraJavaOptions": SMALL_JOB_CONF["spark.driver.extraJavaOptions"],
        "spark.sql.shuffle.partitions": 3,
        "spark.ui.enabled": "false",
    }
    pairs = (("--conf", f"{key}={value}") for key, value in (settings | conf).items())
    return [SPARK_HOME / "bin/spark-submit", *(word for pair in pairs for word in pair)]
