"""Measures the ranking of a finished workspace against the ACL RD-TEC annotations.

python -m benchmarks.quality WORKSPACE GOLD [LABELS...] [--set KEY=VALUE] [--ablate] [--out DIR]

It fits again outside Spark, with no labels and with each label file. Files named alike but for a last
number, such as draw-1.tsv and draw-2.tsv, are averaged. The workspace is not changed.
"""

import argparse
import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from ttr_spark.analysis.gold import HELD_OUT, UNJUDGED, Gold
from ttr_spark.analysis.measures import precision_at
from ttr_spark.config.loading import check_settings, parse_assignments
from ttr_spark.formats.labels import Label, read_labels
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.ranking.cold_start import choose_seeds
from ttr_spark.ranking.encoder import load_encoder
from ttr_spark.ranking.fitting import fit_ranker
from ttr_spark.ranking.model import PARTS
from ttr_spark.ranking.sources import LocalTerms
from ttr_spark.study.evaluation import labels_by_key

MEASURES = ("strict@250", "strict@1000", "judged@1000", "judged@5000")
_DEPTH = 50_000


def labels_in(path: Path | None) -> list[Label]:
    return read_labels(str(path), path.read_bytes()) if path else []


def precisions(best_first: Sequence[str], gold: Gold, given: Iterable[str]) -> list[float]:
    """Strict counts a term that nobody annotated as wrong; judged skips it."""
    strict = gold.judge(pa.array(best_first), given)
    verdicts = {"strict": strict, "judged": strict[strict != UNJUDGED]}
    cuts = (measure.split("@") for measure in MEASURES)
    return [precision_at(verdicts[kind], int(depth)) for kind, depth in cuts]


class Bench:
    def __init__(self, workspace: Path, assignments: Sequence[str]) -> None:
        reader = WorkspaceReader(workspace)
        self.settings = check_settings(reader.manifest.settings | parse_assignments(assignments))
        self.encoder = load_encoder(self.settings.encoder)
        [self.rows] = reader.table("FROM term_features ORDER BY term_id").combine_chunks().to_batches()
        keyed = reader.table("SELECT unnest([key, term_key]) AS key, term_id FROM variants ORDER BY term_id")
        self.id_of = dict(zip(*keyed.to_pydict().values(), strict=True))

    def term_labels(self, path: Path | None) -> dict[int, str]:
        by_key = labels_by_key(labels_in(path))
        return {self.id_of[key]: one.label for key, one in by_key.items() if key in self.id_of}

    def scores(self, labels: Mapping[int, str]) -> pa.RecordBatch:
        """The rows of `ranker_scores` that a run with these labels would write."""
        settings = self.settings
        seeds = choose_seeds(settings.technology_kinds, settings.seed_technologies, settings.seed_others)
        self.fitted = fit_ranker(
            LocalTerms(self.rows), labels, seeds, self.encoder, shortlist=settings.shortlist, threshold=None
        )
        return self.fitted.ranker.score(self.rows)

    def rankings(self, labels: Mapping[int, str], *, ablate: bool) -> Iterator[tuple[str, list[str]]]:
        scores = self.scores(labels)
        for part in ("", *PARTS) if ablate else ("",):
            score = scores["score"].to_numpy() - (scores[f"part_{part}"].to_numpy() if part else 0)
            order = np.argsort(-score, kind="stable")
            yield (
                part and f" without {part}",
                self.rows["term"].take(order[:_DEPTH]).to_pylist(),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("labels", type=Path, nargs="*")
    parser.add_argument(
        "--set", action="append", default=[], help="a setting of the fit, such as encoder=off"
    )
    parser.add_argument("--ablate", action="store_true", help="also take each part out of the score")
    parser.add_argument("--out", type=Path, help="a folder for the rankings, as CSV")
    options = parser.parse_args()

    bench = Bench(options.workspace, options.set)
    gold = Gold.of(labels_in(options.gold), "technologies", HELD_OUT)
    results = defaultdict(list)
    for path in (None, *options.labels):
        name, given = path.stem if path else "none", [one.term for one in labels_in(path)]
        for variant, terms in bench.rankings(bench.term_labels(path), ablate=options.ablate):
            results[re.sub(r"-\d+$", "", name) + variant].append(precisions(terms, gold, given))
            if options.out:
                options.out.mkdir(parents=True, exist_ok=True)
                with (options.out / f"{name}{variant}.csv").open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows([term] for term in ["term", *terms])
    print(f"| labels | {' | '.join(MEASURES)} |\n{'|---' * (len(MEASURES) + 1)}|")
    for name, draws in results.items():
        print(f"| {name} | {' | '.join(f'{mean:.3f}' for mean in np.mean(draws, axis=0))} |")


if __name__ == "__main__":
    main()
