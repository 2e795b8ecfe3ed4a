"""The paper's method under all of its settings. Each window is a commit, so a killed sweep goes on."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark import tables as t
from ttr_spark.analysis.gold import AS_PUBLISHED, HELD_OUT, TARGETS, Gold
from ttr_spark.analysis.measures import precision_at, unjudged_at
from ttr_spark.errors import TtrError
from ttr_spark.experiments.grid import Grid
from ttr_spark.formats.labels import Label, read_labels
from ttr_spark.pipeline.execution import Execution
from ttr_spark.pipeline.failures import stage_errors
from ttr_spark.pipeline.planning import list_stages, stale_stages
from ttr_spark.pipeline.request import Arguments, Progress, check_request, read_submitted
from ttr_spark.pipeline.scoring_stages import reference_set
from ttr_spark.query.lookup import TermLookup
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.session.given import hadoop_setting
from ttr_spark.stages.arrow_engine import sum_context_counts
from ttr_spark.stages.knn import collect_references
from ttr_spark.stages.mentions import extract_mentions
from ttr_spark.stages.sweep import find_best_terms
from ttr_spark.storage import Location
from ttr_spark.storage.s3_access import hadoop_settings
from ttr_spark.vectors.index import IndexSpace
from ttr_spark.vectors.windows import MAX_SIZE, WINDOWS, Window
from ttr_spark.workspace.folder import Workspace, existing_workspace, hold_workspace
from ttr_spark.workspace.manifest import fingerprint

# Raise this when the same workspace and gold give other rows.
_VERSION = 1
_PROTOCOLS = (AS_PUBLISHED, HELD_OUT)
_BASELINE_DEPTHS = (50, 100, 250, 500, 1000, 2000, 3000, 5000, 7500, 10_000)
Row = dict[str, Any]


def run_sweep(
    gold: str | Path, location: str | Location, windows: Sequence[str], draws: int, progress: Progress
) -> tuple[Location, pa.Table]:
    """The workspace's place, and its `evaluations`."""
    if unknown := [name for name in windows if name not in WINDOWS]:
        raise TtrError(f"There is no window {unknown[0]!r}. They are named like left-1 and around-5-ordered.")
    with hadoop_settings(hadoop_setting):
        root = existing_workspace(location)
        labels = read_labels(str(gold), read_submitted(str(gold), "gold file"), progress)
    with hold_workspace(root) as workspace:
        request = check_request(
            root, workspace.manifest, Arguments(step="score", sample=workspace.manifest.sample), progress
        )
        if stale_stages(list_stages(request), workspace.manifest, []):
            raise TtrError(f"{root} is not up to date. First: ttr run --workspace {root}")
        with Execution(request, workspace, progress) as execution, stage_errors("sweep", execution.log_file):
            _Sweep(execution, workspace, labels, draws).finish(
                windows or list(WINDOWS), request.settings.space(), progress
            )
        return root, workspace.read_rows(t.EVALUATIONS)


class _Sweep:
    def __init__(self, execution: Execution, workspace: Workspace, labels: list[Label], draws: int) -> None:
        self._execution, self._workspace, self._labels, self._draws = execution, workspace, labels, draws
        self._reader = WorkspaceReader(workspace.root)
        self._gold = {protocol: Gold.of(labels, "technologies", protocol) for protocol in _PROTOCOLS}
        by_id = dict(sorted(reference_set(workspace).items()))
        if not by_id or self._reader.rows("SELECT 1 FROM reference_terms WHERE weak LIMIT 1"):
            raise TtrError(
                "A sweep needs labelled technologies and other terms in the corpus, as its reference set. "
                "Make one with `ttr study references`, and give it to `ttr run --labels`."
            )
        names = TermLookup(self._reader).names(by_id)
        self._ids, self._terms = list(by_id), [names[term_id] for term_id in by_id]
        self._is_technology = list(by_id.values())
        self._given = [row["term"] for row in self._reader.rows("SELECT term FROM labels")] + self._terms

    def finish(self, windows: Sequence[str], space: IndexSpace, progress: Progress) -> None:
        workspace = self._workspace
        made_from = workspace.manifest.identities(table.name for table in (t.TERMS, t.REFERENCE_TERMS))
        identity = fingerprint(
            _VERSION, made_from, astuple(space), list(map(astuple, self._labels)), self._draws
        )
        if not (state := workspace.state(t.EVALUATIONS)) or state.fingerprint != identity:
            workspace.write_rows(t.EVALUATIONS, list(self._baselines()))
            workspace.record(t.EVALUATIONS, identity)
        done = set(workspace.read_rows(t.EVALUATIONS, "window")["window"].to_pylist())
        for place, name in enumerate(windows, 1):
            if name not in done:
                progress(f"[{place:>2}/{len(windows)}] {name} ...")
                start = time.monotonic()
                workspace.write_rows(t.EVALUATIONS, self._measure(WINDOWS[name]), "append")
                workspace.record(t.EVALUATIONS, identity)
                done.add(name)
                progress(f"[{place:>2}/{len(windows)}] {name}: {time.monotonic() - start:.1f} s")
        workspace.drop(t.SWEEP_COUNTS)

    @cached_property
    def _counts(self) -> t.Table:
        """A run keeps only the words that its own windows reach. Those further out take one more pass."""
        run = self._execution.run
        if run.settings.reach == MAX_SIZE:
            return t.CONTEXT_COUNTS
        identity = fingerprint(self._workspace.manifest.identities([t.CONTEXT_COUNTS.name]))
        if not (state := self._workspace.state(t.SWEEP_COUNTS)) or state.fingerprint != identity:
            settings = run.settings.model_copy(update={"windows": list(WINDOWS)})
            mentions = extract_mentions(run.scan(t.SENTENCES), settings, run.request.ngram_stop_words)
            buckets = run.buckets(self._workspace.rows(t.MENTIONS) * MAX_SIZE // 2)
            run.write(t.SWEEP_COUNTS, sum_context_counts(run.term_mentions(mentions), MAX_SIZE, buckets))
            self._workspace.record(t.SWEEP_COUNTS, identity)
        return t.SWEEP_COUNTS

    @cached_property
    def _references(self) -> pa.Table:
        return collect_references(self._execution.run.scan(self._counts), self._ids, self._counts)

    def _measure(self, window: Window, slack: int = 3) -> list[Row]:
        """`slack` allows for spelling variants, which count once, or not at all if they are a reference's."""
        run, grid = self._execution.run, Grid(window, self._terms, self._is_technology, self._draws)
        depth = slack * max(cell["n"] for cell, _, _ in grid.cells)
        counts, labels = run.scan(self._counts), np.array(self._is_technology)
        best = find_best_terms(
            counts, window, run.settings.space(), self._references, labels, grid.trials, depth
        )
        names = self._reader.table(
            "SELECT term_id, term FROM terms SEMI JOIN (SELECT unnest(?) AS term_id) USING (term_id)",
            [np.unique(np.concatenate(best))],
        )
        rows = []
        for cell, trial, setting in grid.cells:
            terms = names["term"].take(pc.index_in(best[setting], names["term_id"])).combine_chunks()
            given = [self._terms[row] for row in trial.references] if cell["draw"] else self._given
            for protocol, gold in self._gold.items():
                verdicts = gold.judge(terms, given)
                if len(verdicts) < cell["n"] and len(terms) < self._workspace.rows(t.TERMS):
                    return self._measure(window, 4 * slack)
                rows.append(cell | _measured(verdicts, cell["n"], protocol))
        return rows

    def _baselines(self) -> Iterator[Row]:
        targets = ["technologies"] if any(one.label == "other" for one in self._labels) else TARGETS
        depth = 2 * (max(_BASELINE_DEPTHS) + len(self._given))
        for ranker, column in (("c-value", "c_value"), ("tf-idf", "tf_idf")):
            query = f"SELECT term FROM terms ORDER BY {column} DESC, term_id LIMIT {depth}"
            terms = self._reader.table(query)["term"].combine_chunks()
            for target, protocol in ((target, protocol) for target in targets for protocol in _PROTOCOLS):
                verdicts = Gold.of(self._labels, target, protocol).judge(terms, self._given)
                cell = {"experiment": "baselines", "ranker": ranker, "target": target}
                yield from (cell | _measured(verdicts, n, protocol) for n in _BASELINE_DEPTHS)


def _measured(verdicts: np.ndarray, n: int, protocol: str) -> Row:
    return {
        "protocol": protocol,
        "n": n,
        "precision": precision_at(verdicts, n),
        "unjudged": unjudged_at(verdicts, n),
    }
