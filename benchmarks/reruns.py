"""Times re-runs against a full build, and checks that they end in the same ranking.

python -m benchmarks.reruns FOLDER LABELS

FOLDER holds a corpus as several Parquet files. The last by name is the one that gets added.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import ttr_spark

_FEW = 100


def timed_run(workspace: Path, *arguments: str | Path) -> float:
    start = time.monotonic()
    command = [sys.executable, "-m", "ttr_spark", "run", "--workspace", str(workspace), *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - start


def ranking(workspace: Path) -> pa.Table:
    return ttr_spark.sql("SELECT * EXCLUDE run_id FROM scored_terms ORDER BY rank", workspace=workspace)


def written_files(workspace: Path) -> dict[Path, int]:
    """Spark's log among them, which any JVM would write."""
    return {path: path.stat().st_mtime_ns for path in workspace.rglob("*.*")}


def compare(corpus: Path, labels: Path, scratch: Path) -> None:
    full, grown, inputs = scratch / "full", scratch / "grown", scratch / "inputs"
    first, *middle, last = sorted(corpus.glob("*.parquet"))
    seconds = {"full build": timed_run(full, corpus)}

    inputs.mkdir()
    documents = pq.read_table(first)
    pq.write_table(documents.slice(0, len(documents) - _FEW), inputs / first.name)
    for path in middle:
        shutil.copy(path, inputs)
    timed_run(grown, inputs)
    shutil.copy(last, inputs)
    seconds[f"adding {last.name}"] = timed_run(grown)
    pq.write_table(documents.slice(len(documents) - _FEW), inputs / "few.parquet")
    seconds[f"adding {_FEW} documents"] = timed_run(grown)
    is_same = ranking(grown).equals(ranking(full))

    seconds["new labels"] = timed_run(grown, "--labels", labels)
    before = written_files(grown)
    seconds["nothing new"] = timed_run(grown)

    print("| run | seconds | of the full build |\n|---|---|---|")
    for name, taken in seconds.items():
        print(f"| {name} | {taken:.1f} | {taken / seconds['full build']:.1%} |")
    print(f"The grown workspace ranks as the full build does: {is_same}")
    print(f"With nothing new, no file was written: {written_files(grown) == before}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the workspaces")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        compare(options.corpus, options.labels, options.keep or Path(scratch))


if __name__ == "__main__":
    main()
