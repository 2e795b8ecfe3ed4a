"""ttr against itself: on fewer cores, with a hot term, and on ten times the text."""

from functools import partial
from pathlib import Path

import ttr_spark
from benchmarks.speed.bench import Bench, Result, Row, Rows, times
from benchmarks.speed.corpora import count_words, write_copies, write_skewed

_COPIES = 10


def cores(bench: Bench) -> Rows:
    ours, one = bench.whole_run, bench.logged_run(bench.papers, "one-core", one_core=True)
    bench.fresh("one-core")
    yield Row("Papers, on all cores", str(ours), "One core", str(one), times(one.seconds / ours.seconds))


def skew(bench: Bench) -> Rows:
    result = bench.logged_run(bench.kept("skewed-papers", partial(write_skewed, bench.papers)), "skewed")
    query = "SELECT max(frequency) / (SELECT count(*) FROM mentions) FROM terms"
    share = ttr_spark.sql(query, workspace=result["workspace"])[0][0].as_py()
    bench.fresh("skewed")
    longest, median, stage = result["most_uneven"]
    yield Row(
        f"One term is {share:.0%} of the mentions",
        f"Longest task of `{stage}`: {longest:.1f} s",
        "Its median task",
        f"{median:.1f} s",
        f"{times(longest / median)} as long",
    )


def scale(bench: Bench) -> Rows:
    corpus = bench.kept("copied-papers", partial(write_copies, bench.papers, copies=_COPIES))
    once, larger = bench.whole_run, bench.logged_run(corpus, "copies")
    memory = times(larger.usage.peak_bytes / once.usage.peak_bytes)
    ratio = f"{times(larger.seconds / once.seconds)} as long, in {memory} the memory"
    yield Row(f"{_COPIES} times the papers", str(larger), "The papers", str(once), ratio)

    words = count_words(bench.papers)
    columns = _profile(once, words), _profile(larger, _COPIES * words)
    bench.tables += [f"| | The papers | {_COPIES} times |", "|---|---|---|"]
    bench.tables += [f"| {name} | {columns[0][name]} | {columns[1][name]} |" for name in columns[0]]
    bench.fresh("copies")


def _profile(run: Result, words: int) -> dict[str, str]:
    workspace = Path(run["workspace"])
    counts = "SELECT (SELECT count(*) FROM documents) AS Documents, (SELECT count(*) FROM terms) AS Terms"
    stored = sum(file.stat().st_size for file in workspace.rglob("*.parquet"))
    return {
        **{
            name: f"{count:,}"
            for name, count in ttr_spark.sql(counts, workspace=workspace).to_pylist()[0].items()
        },
        **{f"`{stage}`, s": f"{seconds:,.0f}" for stage, seconds in run["stages"].items()},
        "Bytes stored a word": f"{stored / words:.0f}",
        "Bytes shuffled a word": f"{run['shuffled'] / words:.0f}",
    }
