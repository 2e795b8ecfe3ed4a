"""What small jobs and reading commands cost. Each figure is the median of three."""

from collections.abc import Callable
from functools import partial

from benchmarks.speed.bench import ROOT, Bench, Result, Row, Rows, times


def demo(bench: Bench) -> Rows:
    corpus = ROOT / "examples" / "corpus.jsonl"
    ours = _median(lambda: bench.ttr("run", corpus, "--workspace", bench.fresh("demo")))
    theirs = _median(lambda: bench.contestant("empty_job", bench.fresh("empty")))
    ratio = f"{times(ours.seconds / theirs.seconds)} as long"
    yield Row("`make demo`'s run", str(ours), "Spark writing one Delta row", str(theirs), ratio)


def commands(bench: Bench) -> Rows:
    workspace = ("--workspace", bench.whole_run["workspace"])
    for command, *arguments in (
        ("--help",),
        ("status", *workspace),
        ("explain", "machine translation", *workspace),
        ("export", "--out", bench.scratch / "terms.csv", *workspace),
    ):
        result = _median(partial(bench.ttr, command, *arguments))
        yield Row(f"`ttr {command}`", f"{result}, {'a' if result.usage.started_java else 'no'} JVM")


def _median(run: Callable[[], Result]) -> Result:
    return sorted((run() for _ in range(3)), key=lambda result: result.seconds)[1]
