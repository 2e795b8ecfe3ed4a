"""Labelling what `ttr labels suggest` picks, against labelling at random. Annotations play the person.

python -m benchmarks.learning_curve WORKSPACE GOLD

The terms are split in two by a hash. The person is asked only about annotated terms of one half, and the
ranking is measured on the other, so that labelling good terms does not take them off the measured list.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from benchmarks.quality import Bench
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.query.suggest import pool_query, with_cues
from ttr_spark.ranking.suggest import choose_batch, rank_span
from ttr_spark.terms.labelling import TECHNOLOGY

_LABEL_COUNTS = (50, 100, 200, 300)
_MEASURES = ("strict@1000", "judged@5000", "F1 of is_technology")


class Person:
    def __init__(self, bench: Bench, reader: WorkspaceReader, gold: dict[int, str], split: int) -> None:
        self.bench, self.reader, self.gold = bench, reader, gold
        self.ids = bench.rows["term_id"].to_numpy()
        self.is_measured = self.ids >> split & 1 == 1
        self.is_judged = np.isin(self.ids, list(gold))
        self.is_technology = np.isin(self.ids, [id for id, label in gold.items() if label == TECHNOLOGY])
        self.is_askable = self.is_judged & ~self.is_measured
        self.chance = np.random.default_rng(split)

    def curve(self, strategy: str, cold: tuple[np.ndarray, float]) -> Iterator[tuple[int, list[float]]]:
        labels: dict[int, str] = {}
        scores, threshold = cold
        for count in _LABEL_COUNTS:
            is_open = self.is_askable & ~np.isin(self.ids, list(labels))
            if strategy == "suggest":
                asked = self._suggested(scores, threshold, is_open, labels, count - len(labels))
            else:
                asked = self.chance.choice(self.ids[is_open], count - len(labels), replace=False).tolist()
            labels |= {term_id: self.gold[term_id] for term_id in asked}
            scores, threshold = fit(self.bench, labels)
            yield count, self.measure(scores, threshold)

    def measure(self, scores: np.ndarray, threshold: float) -> list[float]:
        """On half of the terms, so at half of each depth."""
        order = np.argsort(-scores, kind="stable")
        order = order[self.is_measured[order]]
        judged = order[self.is_judged[order]]
        right, called = self.is_technology[judged], scores[judged] >= threshold
        f1 = 2 * (right & called).sum() / (right.sum() + called.sum())
        return [self.is_technology[order[:500]].mean(), right[:2500].mean(), f1]

    def _suggested(
        self, scores: np.ndarray, threshold: float, is_open: np.ndarray, labels: dict[int, str], count: int
    ) -> list[int]:
        ranks = np.argsort(np.argsort(-scores, kind="stable")) + 1
        terms = pa.table({"term": self.bench.rows["term"], "term_id": self.ids, "rank": ranks})
        connection = duckdb.connect()
        connection.register("open_terms", terms.filter(is_open))
        connection.execute("CREATE VIEW scored_terms AS SELECT *, 0 frequency, 0 documents FROM open_terms")
        is_first = {label == TECHNOLOGY for label in labels.values()} != {True, False}
        span = rank_span(int((scores >= threshold).sum()), len(scores), is_first=is_first)
        pool = connection.sql(pool_query(span, labels)).to_arrow_table()
        if is_first:
            pool = with_cues(self.reader, pool, self.bench.settings.cue_words)
        labelled = terms.filter(np.isin(self.ids, list(labels)))["term"].to_pylist()
        return pool["term_id"].take(choose_batch(pool, span, labelled, count)).to_pylist()


def fit(bench: Bench, labels: dict[int, str]) -> tuple[np.ndarray, float]:
    return bench.scores(labels)["score"].to_numpy(), bench.fitted.verdict.threshold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--splits", type=int, default=3, help="how many to average")
    options = parser.parse_args()

    bench, reader = Bench(options.workspace, []), WorkspaceReader(options.workspace)
    gold, cold = bench.term_labels(options.gold), fit(bench, {})
    results = defaultdict(list)
    for split, strategy in product(range(options.splits), ("suggest", "random")):
        person = Person(bench, reader, gold, split)
        results[0, ""].append(person.measure(*cold))
        for count, measures in person.curve(strategy, cold):
            results[count, strategy].append(measures)
    print(f"| labels | chosen by | {' | '.join(_MEASURES)} |\n{'|---' * (len(_MEASURES) + 2)}|")
    for (count, strategy), splits in sorted(results.items()):
        print(f"| {count} | {strategy} | {' | '.join(f'{mean:.3f}' for mean in np.mean(splits, axis=0))} |")


if __name__ == "__main__":
    main()
