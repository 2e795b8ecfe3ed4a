"""The settings that the TTR paper's Tables 4 and 5 try."""

from collections.abc import Iterator, Sequence
from typing import Any

from ttr_spark.analysis.draws import DRAW_SIZES, balanced_draw
from ttr_spark.vectors.neighbours import choose_k
from ttr_spark.vectors.trials import Trial
from ttr_spark.vectors.windows import Window

SHARES = (0.001, 0.005, 0.01, 0.1, 0.2)
DEPTHS = {"windows": 250, "sizes": 500}


class Grid:
    """For one window. A cell has the start of a row of `evaluations`, its trial and its setting's number."""

    def __init__(
        self, window: Window, terms: Sequence[str], is_technology: Sequence[bool], draws: int
    ) -> None:
        in_table_5 = window.direction == "around" and not window.ordered and draws > 0
        sets: list[tuple[int | None, Sequence[int] | None]] = [(None, range(len(terms)))]
        if in_table_5:
            seeds = range(1, draws + 1)
            sets += [
                (seed, balanced_draw(terms, is_technology, size, seed))
                for size in DRAW_SIZES
                for seed in seeds
            ]
        self.trials: list[Trial] = []
        self.cells: list[tuple[dict[str, Any], Trial, int]] = []
        for draw, rows in sets:
            if rows:
                experiments = ["windows"] * (draw is None) + ["sizes"] * in_table_5
                self._add(list(_cells(window, len(rows), draw, experiments)), rows)

    def _add(self, cells: list[dict[str, Any]], rows: Sequence[int]) -> None:
        trial = Trial(rows, sorted({cell["k"] for cell in cells}))
        before = sum(len(earlier.ks) for earlier in self.trials)
        self.cells += [(cell, trial, before + trial.ks.index(cell["k"])) for cell in cells]
        self.trials.append(trial)


def _cells(
    window: Window, size: int, draw: int | None, experiments: Sequence[str]
) -> Iterator[dict[str, Any]]:
    for experiment in experiments:
        for share in SHARES if experiment == "windows" else (None, *SHARES):
            yield {
                "experiment": experiment,
                "ranker": "knn",
                "window": window.name,
                "reference_terms": size,
                "draw": draw,
                "neighbour_share": share,
                "k": choose_k(size, share) if share else 1,
                "target": "technologies",
                "n": DEPTHS[experiment],
            }
