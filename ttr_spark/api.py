"""The public Python surface. Each function imports what it needs, so that reading never loads Spark."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ttr_spark.results import Explanation, LabelImport, RunSummary

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame


def to_stderr(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(
    inputs: str | Path | DataFrame | Sequence[str | Path | DataFrame] = (),
    *,
    workspace: str | Path,
    labels: str | Path | None = None,
    config: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    mirror: bool = False,
    step: str | None = None,
    register: str | None = None,
    sample: int | None = None,
    progress: Callable[[str], None] = to_stderr,
) -> RunSummary:
    """Read `inputs` (files, folders, globs, `table:NAME` or DataFrames) into `workspace`, and update it.

    The workspace remembers inputs, labels and settings, so any may be left out later. `config` is a TOML
    file or the name of a shipped one, and replaces the remembered settings; `settings` go on top.
    `mirror` also removes the documents that the inputs no longer hold. `step` stops after that step.
    `register` publishes the tables in that schema of Spark's catalog. `sample` takes so many documents.
    An active SparkSession is used and left running; otherwise one is started and stopped.
    """
    from ttr_spark.session.machine import check_platform

    check_platform()
    from ttr_spark.pipeline.request import Arguments
    from ttr_spark.pipeline.runner import run_pipeline

    arguments = Arguments(_as_list(inputs), labels, config, settings or {}, mirror, step, register, sample)
    return run_pipeline(workspace, arguments, progress)


def remove(
    doc_ids: str | Sequence[str],
    *,
    workspace: str | Path,
    undo: bool = False,
    progress: Callable[[str], None] = to_stderr,
) -> int:
    """Keep documents out for good, or let them back in, and return how many. The next `run` applies it."""
    from ttr_spark.pipeline.removal import remove_documents

    return remove_documents([doc_ids] if isinstance(doc_ids, str) else doc_ids, workspace, undo, progress)


def sql(query: str, *, workspace: str | Path) -> pa.Table:
    """Run a query in DuckDB's SQL on the workspace's tables, by their bare names. No JVM is started."""
    from ttr_spark.query.reader import WorkspaceReader

    return WorkspaceReader(workspace).table(query)


def export(
    out: str | Path, *, workspace: str | Path, top: int | None = None, format: str | None = None
) -> int:
    """Write `scored_terms`, best first, and return the number of rows.

    `format` is csv, xlsx, jsonl or parquet, as the name says; or vosviewer, for a map and a network file.
    """
    from ttr_spark.query.export import export_terms
    from ttr_spark.query.reader import WorkspaceReader

    return export_terms(WorkspaceReader(workspace), Path(out).expanduser(), top, format)


def explain(term: str, *, workspace: str | Path) -> Explanation:
    """Why a term, given by any variant or acronym, ranks where it does; or why it is absent."""
    from ttr_spark.query.explain import explain_term
    from ttr_spark.query.reader import WorkspaceReader

    return explain_term(WorkspaceReader(workspace), term)


def trends(
    terms: str | Sequence[str] = (),
    *,
    workspace: str | Path,
    top: int | None = None,
    as_of: int | None = None,
    where: str | Sequence[str] = (),
    trend: str | None = None,
    all_terms: bool = False,
    progress: Callable[[str], None] = to_stderr,
) -> pa.Table:
    """The trends of the technologies, or of `terms`, rising ones first. `where` is like "country=Japan"."""
    from ttr_spark.query.reader import WorkspaceReader
    from ttr_spark.query.trends import list_trends

    return list_trends(
        WorkspaceReader(workspace),
        terms=_as_list(terms),
        top=top,
        as_of=as_of,
        where=_as_list(where),
        trend=trend,
        all_terms=all_terms,
        notify=progress,
    )


def report(out: str | Path, *, workspace: str | Path, title: str | None = None, quotes: bool = True) -> int:
    """Write one self-contained HTML page, and return its bytes. `quotes` are sentences and titles."""
    from ttr_spark.query.reader import WorkspaceReader
    from ttr_spark.reporting.page import write_report

    return write_report(WorkspaceReader(workspace), Path(out).expanduser(), title, quotes)


def tag(texts: str | Sequence[str], *, workspace: str | Path, all_terms: bool = False) -> pa.Table:
    """A row for each mention of a known technology in new texts, whose `doc_id` counts from 1."""
    import pyarrow as pa

    from ttr_spark.formats.decoding import storable
    from ttr_spark.query.reader import WorkspaceReader
    from ttr_spark.query.tagging import MARKS, Tagger

    documents = ((str(number), None, storable(text)) for number, text in enumerate(_as_list(texts), 1))
    tagged = Tagger(WorkspaceReader(workspace), all_terms=all_terms).tag(documents)
    return pa.Table.from_pylist([mark for _, marks in tagged for mark in marks], MARKS)


def evaluate(
    gold: str | Path,
    *,
    workspace: str | Path,
    target: str = "technologies",
    as_published: bool = False,
    at: Sequence[int] = (250, 1000, 5000),
    by: str = "score",
    progress: Callable[[str], None] = to_stderr,
) -> pa.Table:
    """Measure the ranking, or that of the column `by`, against a label file, for technologies or `terms`."""
    from ttr_spark.query.reader import WorkspaceReader
    from ttr_spark.study.evaluation import evaluate_ranking, read_gold

    return evaluate_ranking(
        WorkspaceReader(workspace),
        read_gold(gold, progress),
        target=target,
        as_published=as_published,
        at=at,
        by=by,
        notify=progress,
    )


def sweep(
    gold: str | Path,
    *,
    workspace: str | Path,
    out: str | Path | None = None,
    windows: str | Sequence[str] = (),
    draws: int = 3,
    progress: Callable[[str], None] = to_stderr,
) -> pa.Table:
    """Measure k-nn under the paper's settings, draw figures in the folder `out`, and return `evaluations`."""
    from ttr_spark.session.machine import check_platform

    check_platform()
    from ttr_spark.experiments.sweep import run_sweep
    from ttr_spark.study.figures import draw_figures

    root, rows = run_sweep(gold, workspace, _as_list(windows), draws, progress)
    folder = Path(out).expanduser() if out else root / "figures"
    progress(
        draw_figures(rows.to_pylist(), folder) if isinstance(folder, Path) else "For figures, give --out."
    )
    return rows


def suggest_labels(
    out: str | Path, *, workspace: str | Path, top: int = 50, progress: Callable[[str], None] = to_stderr
) -> int:
    """Write the terms most worth labelling as a .csv or .xlsx sheet, and return how many."""
    from ttr_spark.query.reader import WorkspaceReader
    from ttr_spark.query.suggest import write_suggestions

    return write_suggestions(WorkspaceReader(workspace), Path(out).expanduser(), top, progress)


def import_labels(
    file: str | Path,
    *,
    workspace: str | Path,
    by: str | None = None,
    progress: Callable[[str], None] = to_stderr,
) -> LabelImport:
    """Add the labels in a sheet or any label file to the workspace's. The next `run` learns from them."""
    from ttr_spark.pipeline.label_import import add_labels

    return add_labels(file, workspace, by, progress)


def train_tagger(
    treebanks: str | Path | Sequence[str | Path],
    out: str | Path,
    *,
    annotator: str = "builtin",
    held_out: str | Path | Sequence[str | Path] = (),
    passes: int | None = None,
    max_sentences: int | None = None,
    progress: Callable[[str], None] = to_stderr,
) -> dict[str, float]:
    """Train a model for the `model` setting from CoNLL-U files, and return its held-out accuracies.

    With no `held_out`, a tenth of the sentences are kept out of training and scored.
    """
    from ttr_spark import training

    return training.train_tagger(
        _as_list(treebanks),
        out,
        annotator=annotator,
        held_out=_as_list(held_out),
        passes=passes,
        max_sentences=max_sentences,
        progress=progress,
    )


def _as_list(given: Any) -> list[Any]:
    # A DataFrame of any library can be iterated too.
    return [given] if isinstance(given, str | PathLike) or hasattr(given, "columns") else list(given)
