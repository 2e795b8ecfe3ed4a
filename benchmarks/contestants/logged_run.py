"""`ttr run` with Spark's event log on. Arguments: CORPUS WORKSPACE [STEP [KEY=VALUE...]]."""

import json
import sys
import tempfile
import time
from bisect import bisect
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any

import ttr_spark
from ttr_spark.config.loading import parse_assignments
from ttr_spark.session import spark_session

# Shorter tasks vary with whatever else the machine does.
_SHORTEST_TELLING_SECONDS = 1.0


def main(corpus: str, workspace: str, step: str | None = None, *assignments: str) -> None:
    starts: list[tuple[float, str]] = []

    def progress(message: str) -> None:
        print(message, file=sys.stderr)
        if message.endswith(" ..."):
            starts.append((time.time(), message.split()[-2]))

    with tempfile.TemporaryDirectory() as folder:
        logging = {"enabled": "true", "dir": folder, "compress": "false", "rolling.enabled": "false"}
        conf = {f"spark.eventLog.{name}": value for name, value in logging.items()}
        with spark_session(Path(f"{workspace}.log"), conf=conf):
            settings = parse_assignments(assignments)
            summary = ttr_spark.run(
                corpus, workspace=workspace, step=step, settings=settings, progress=progress
            )
        with next(Path(folder).iterdir()).open() as events:
            tasks = [
                json.loads(line) for line in events if line.startswith('{"Event":"SparkListenerTaskEnd"')
            ]
    shuffled = sum(task["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks)
    figures = {
        "stages": summary.stage_seconds,
        "shuffled": shuffled,
        "most_uneven": _most_uneven(tasks, starts),
    }
    print(json.dumps(figures | {"workspace": workspace}))


def _most_uneven(tasks: list[dict[str, Any]], starts: list[tuple[float, str]]) -> tuple[float, float, str]:
    """Of Spark's stages: the longest and the median task, and the table that it was for."""
    by_stage = defaultdict(list)
    for task in tasks:
        launched, finished = (task["Task Info"][f"{event} Time"] / 1000 for event in ("Launch", "Finish"))
        table = starts[bisect(starts, (launched, "")) - 1][1]
        by_stage[task["Stage ID"], table].append(finished - launched)
    stages = [(max(seconds), median(seconds), table) for (_, table), seconds in by_stage.items()]
    return max(stages, key=lambda stage: (stage[0] >= _SHORTEST_TELLING_SECONDS, stage[0] / stage[1]))


if __name__ == "__main__":
    main(*sys.argv[1:])
