"""Runs ttr and its peers on the same input, one at a time, and prints the tables of docs/performance.md.

TTR_DATA=FOLDER python -m benchmarks.speed SCRATCH [WORK...]

SCRATCH keeps the corpora and models that it makes for the next time, and a log. Nothing timed is reused.
"""

import argparse
import os
from pathlib import Path

from benchmarks.speed import overheads, peers, scaling
from benchmarks.speed.bench import Bench

WORKS = {
    "demo": overheads.demo,
    "abstracts": peers.abstracts,
    "papers": peers.papers,
    "annotation": peers.annotation,
    "vectors": peers.vectors,
    "knn": peers.knn,
    "commands": overheads.commands,
    "cores": scaling.cores,
    "skew": scaling.skew,
    "scale": scaling.scale,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("works", nargs="*", metavar="WORK", help=f"all, or some of: {', '.join(WORKS)}")
    options = parser.parse_args()
    if unknown := set(options.works) - WORKS.keys():
        parser.error(f"there is no work {min(unknown)!r}. Choose from: {', '.join(WORKS)}")
    if not os.environ.get("TTR_DATA"):
        parser.error("set TTR_DATA to the folder of real corpora; docs/performance.md lists them")
    # They would hold BLAS to an older processor's kernels.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)

    bench = Bench(Path(os.environ["TTR_DATA"]).resolve(), options.scratch.resolve())
    print("| Work | ttr | Against | Its figures | Ratio |\n|---|---|---|---|---|")
    try:
        for name in options.works or WORKS:
            for row in WORKS[name](bench):
                print(f"| {' | '.join(row)} |", flush=True)
    finally:
        print("", *bench.tables, sep="\n")


if __name__ == "__main__":
    main()
