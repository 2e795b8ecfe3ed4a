"""The same work by ttr and by others."""

from functools import partial
from pathlib import Path

import ttr_spark
from benchmarks.speed.bench import Bench, Result, Row, Rows, times
from benchmarks.speed.corpora import count_words, write_sample

_TREEBANKS = ("ewt", "gum", "craft")
# JATE holds every parsed document, and its rate falls as a corpus grows. So a small sample flatters it.
_EVERY_PAPER = 40
_EVERY_ABSTRACT = 8


def abstracts(bench: Bench) -> Rows:
    ours = bench.ttr("run", bench.abstracts, "--workspace", bench.fresh("abstracts"))
    for settings in ("default", "fastest"):
        theirs = _jate(bench, bench.abstracts, settings)
        ratio = times(theirs.seconds / ours.seconds)
        yield Row("Abstracts, text to ranked terms", str(ours), f"JATE, {settings}", str(theirs), ratio)


def papers(bench: Bench) -> Rows:
    sample = bench.kept("paper-sample", partial(write_sample, bench.papers, every=_EVERY_PAPER))
    ours, theirs = bench.whole_run, _jate(bench, sample, "default")
    our_rate, their_rate = count_words(bench.papers) / ours.seconds, count_words(sample) / theirs.seconds
    yield Row(
        "Papers, text to ranked terms",
        f"{ours}, {our_rate:,.0f} words/s",
        f"JATE, default, on {count_words(sample) / 1e6:.1f}M words",
        f"{theirs}, {their_rate:,.0f} words/s",
        times(our_rate / their_rate),
    )


def annotation(bench: Bench) -> Rows:
    sample = bench.kept("abstract-sample", partial(write_sample, bench.abstracts, every=_EVERY_ABSTRACT))
    train, test = (
        [bench.data / "treebanks" / f"{name}-{split}.conllu.gz" for name in _TREEBANKS]
        for split in ("train", "test")
    )
    training = ("train-tagger", *train, "--annotator", "spark-nlp", "--max-sentences", 8000, "--out")
    model = bench.kept("spark-nlp-model", partial(bench.ttr, *training))

    def describe(result: Result) -> str:
        rate = count_words(sample) / result["seconds"]
        accuracies = " / ".join(f"{100 * share:.1f}" for share in result["accuracies"])
        return f"{rate:,.0f} words/s, {result.memory}, {accuracies}% right"

    ours, spacy, spark_nlp = (
        bench.contestant("annotators", name, model, sample, *test, one_core=True)
        for name in ("builtin", "spacy", "spark-nlp")
    )
    for name, theirs in (("spaCy", spacy), ("Spark NLP", spark_nlp)):
        ratio = times(theirs["seconds"] / ours["seconds"])
        yield Row("Annotation, on one core", describe(ours), name, describe(theirs), ratio)


def vectors(bench: Bench) -> Rows:
    def sum_vectors(engine: str, *stages: str) -> tuple[float, str, object]:
        workspace = bench.fresh(f"{engine}-engine")
        result = bench.contestant("logged_run", bench.abstracts, workspace, "vectorise", f"engine={engine}")
        seconds = sum(result["stages"][stage] for stage in stages)
        rows = ttr_spark.sql("FROM context_vectors ORDER BY term_id", workspace=workspace)
        return seconds, f"{seconds:.1f} s, {result.memory}", rows

    our_seconds, ours, our_rows = sum_vectors("arrow", "context_counts", "context_vectors")
    their_seconds, theirs, their_rows = sum_vectors("literal", "context_vectors")
    theirs += ", the same integers" if our_rows == their_rows else ", OTHER INTEGERS"
    ratio = times(their_seconds / our_seconds)
    yield Row("Context vectors of the abstracts", ours, "`engine=literal`", theirs, ratio)


def knn(bench: Bench) -> Rows:
    labels = bench.data / "references" / "cue.tsv"
    building = ("run", bench.papers, "--config", "paper", "--labels", labels, "--workspace")
    workspace = bench.kept("all-candidates", partial(bench.ttr, *building))
    ours, faiss, gemm = (
        bench.contestant("neighbours", name, workspace, one_core=True) for name in ("ttr", "faiss", "gemm")
    )

    def describe(result: Result) -> str:
        return f"{result['seconds']:.1f} s, {result.memory}"

    is_same = abs(ours["cosines"] / faiss["cosines"] - 1) < 1e-5
    work = f"Exact k-nn of {ours['terms']:,} candidates, on one core"
    for name, theirs, remark in (
        ("FAISS flat", faiss, ", the same cosines" if is_same else ", OTHER COSINES"),
        ("NumPy's dense product alone", gemm, ""),
    ):
        yield Row(
            work, describe(ours), name, describe(theirs) + remark, times(theirs["seconds"] / ours["seconds"])
        )


def _jate(bench: Bench, corpus: Path, settings: str) -> Result:
    light = bench.kept("spacy-light", partial(bench.contestant, "spacy_light"))
    return bench.contestant("jate_terms", corpus, *([light] if settings == "fastest" else []))
