import random
from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_array
from toy_ranking import feature_rows, write_encoder

from ttr_spark.ranking.cold_start import choose_seeds
from ttr_spark.ranking.encoder import load_encoder
from ttr_spark.ranking.fitting import fit_ranker
from ttr_spark.ranking.linear import fit_linear, squared
from ttr_spark.ranking.model import PARTS, Ranker
from ttr_spark.ranking.sources import LocalTerms
from ttr_spark.ranking.threshold import Verdict, default_threshold, judge

MODIFIERS = [f"{start}{end}" for start, end in product("bdfgkl", ["ar", "im", "ux", "op", "ez"])]
# The cold start knows the first two heads. Only labels or an encoder can tell the last two apart.
CONTEXTS = {
    "spectroscopy": ["for/IN _ is/VBZ", "a/DT _ method/NN", "using/VBG _ ./."],
    "rate": ["a/DT _ of/IN", "the/DT _ was/VBD"],
    "wug": ["the/DT _ is/VBZ", "a/DT _ ./."],
    "dax": ["the/DT _ is/VBZ", "a/DT _ ./."],
}
SEEDS = choose_seeds(["methods"], [], [])


@pytest.fixture(scope="module")
def rows():
    rng = random.Random(0)
    return feature_rows(
        {
            (f"{modifier} {head}", "NN NN"): contexts * rng.randint(2, 4)
            for modifier, (head, contexts) in product(MODIFIERS, CONTEXTS.items())
        }
    )


def fit(rows, labels=None, seeds=SEEDS, encoder=None, shortlist=50, threshold=None):
    ids = dict(zip(rows["term"].to_pylist(), rows["term_id"].to_pylist(), strict=True))
    by_id = {ids[term]: label for term, label in (labels or {}).items()}
    return fit_ranker(LocalTerms(rows), by_id, seeds, encoder, shortlist=shortlist, threshold=threshold)


def label(count, **by_head):
    return {f"{modifier} {head}": name for head, name in by_head.items() for modifier in MODIFIERS[:count]}


def unseen(rows, fitted, head, column="score"):
    """The values of the terms with this head that no test labels."""
    values = dict(zip(rows["term"].to_pylist(), fitted.ranker.score(rows)[column].to_pylist(), strict=True))
    return np.array([values[f"{modifier} {head}"] for modifier in MODIFIERS[20:]])


def test_with_no_labels_technologies_pass_the_threshold(rows):
    fitted = fit(rows)
    assert (fitted.verdict, fitted.labels) == (Verdict(0.0, "default"), 0)
    assert unseen(rows, fitted, "spectroscopy").min() > 0 > unseen(rows, fitted, "rate").max()
    assert fitted.ranker.score(rows)["term_score"].null_count == rows.num_rows


@pytest.mark.parametrize(
    "labels",
    [
        label(1, wug="technology", dax="other"),
        label(3, wug="technology"),
        label(10, wug="technology"),
        label(10, dax="other"),
        label(20, wug="technology", dax="term"),
    ],
)
def test_any_labels_teach_and_keep_what_the_cold_start_knew(rows, labels):
    def lead(fitted):
        return unseen(rows, fitted, "wug").mean() - unseen(rows, fitted, "dax").mean()

    fitted = fit(rows, labels)
    assert lead(fitted) > lead(fit(rows)) + 0.1
    assert unseen(rows, fitted, "spectroscopy").min() > unseen(rows, fitted, "rate").max()


def test_labels_of_both_classes_set_the_threshold(rows):
    fitted = fit(rows, label(20, spectroscopy="technology", wug="technology", rate="term", dax="other"))
    assert unseen(rows, fitted, "wug").min() > fitted.verdict.threshold > unseen(rows, fitted, "dax").max()
    assert (fitted.verdict.threshold_from, fitted.verdict.auc, fitted.labels) == ("labels", 1, 80)


@pytest.mark.parametrize(
    "labels", [label(8, spectroscopy="other"), label(8, spectroscopy="other", rate="technology")]
)
def test_labelling_only_mistakes_does_not_turn_the_ranking_over(rows, labels):
    fitted = fit(rows, labels)
    assert unseen(rows, fitted, "spectroscopy").min() > unseen(rows, fitted, "rate").max()
    assert fitted.verdict.threshold_from == "default"


def test_labels_that_mean_nothing_are_reported_as_such(rows):
    rng = random.Random(0)
    labels = {term: rng.choice(["technology", "other"]) for term in rows["term"].to_pylist()}
    assert fit(rows, labels).verdict.auc < 0.65


def test_invalid_labels_give_a_term_score(rows):
    fitted = fit(rows, label(10, wug="term", dax="invalid"))
    assert (
        unseen(rows, fitted, "wug", "term_score").min()
        > 0.5
        > unseen(rows, fitted, "dax", "term_score").max()
    )


def test_a_users_seeds_reach_other_words_through_the_encoder(rows, tmp_path):
    vectors = {"wug": [1, 0], "blicket": [1, 0.1], "dax": [0, 1], "toma": [0.1, 1]}
    encoder = load_encoder(str(write_encoder(tmp_path, vectors)))
    for technology, other, high, low in [
        ("blicket", "toma", "wug", "dax"),
        ("toma", "blicket", "dax", "wug"),
    ]:
        # A shortlist of 1 leaves these terms to the guess from their words.
        fitted = fit(
            rows, seeds=choose_seeds(["methods"], [technology], [other]), encoder=encoder, shortlist=1
        )
        assert (
            unseen(rows, fitted, high, "part_meaning").min() > unseen(rows, fitted, low, "part_meaning").max()
        )


def test_scores_are_sums_of_parts_and_the_same_in_any_order_and_batches(rows):
    labels = label(6, wug="technology", dax="invalid")
    whole = fit(rows, labels).ranker.score(rows)
    assert whole["score"].to_numpy() == pytest.approx(sum(whole[f"part_{part}"].to_numpy() for part in PARTS))
    shuffled = rows.take(np.random.default_rng(0).permutation(rows.num_rows))
    ranker = Ranker.from_bytes(fit(shuffled, labels).ranker.to_bytes())
    pieces = [shuffled.slice(start, 7) for start in range(0, rows.num_rows, 7)]
    assert (
        pa.Table.from_batches(map(ranker.score, pieces)).sort_by("term_id").to_pylist() == whole.to_pylist()
    )
    best = pa.Table.from_batches(ranker.best(pieces, 9))
    assert best["term_id"].to_pylist() == whole.sort_by([("score", "descending")])["term_id"].to_pylist()[:9]


@pytest.mark.parametrize("name", [None, "technology", "invalid"])
def test_one_term_with_no_context_is_scored(name):
    rows = feature_rows({("lidar", "NN"): ["_"]})
    assert np.isfinite(fit(rows, name and {"lidar": name}).ranker.score(rows)["score"].to_numpy()).all()


def test_quality_is_measured_at_the_threshold():
    scores, is_technology = np.array([9, 8, 7, 3, 1, 6, 3, 0, 0, 0]), np.arange(10) < 5
    # Of the 25 pairs, 3 x 5 + 3.5 + 3 are in order.
    assert judge(scores, is_technology, 3, 0) == Verdict(3, "setting", 21.5 / 25, 4 / 6, 4 / 5)
    assert judge(scores[:5], is_technology[:5], None, 2) == Verdict(2, "default", recall=4 / 5)
    assert judge(np.repeat([7.0, 3.0], 500), np.arange(1000) < 500, None, 0).threshold == 5
    assert list(map(default_threshold, [0, 500, 10_000, 10**6])) == [0, 0, 1, 3]


def test_a_ridge_fit_matches_the_closed_form():
    rng = np.random.default_rng(0)
    design, targets = rng.normal(size=(40, 5)), rng.normal(size=40)
    design[:, 1] = 0
    centred = design - design.mean(axis=0)
    expected = np.linalg.solve(centred.T @ centred + 2 * np.eye(5), centred.T @ targets)
    fitted = fit_linear(
        targets, sparse=csr_array(design[:, :3]), dense=design[:, 3:], penalty=2, loss=squared
    )
    assert [*fitted.sparse, *fitted.dense] == pytest.approx(expected, abs=1e-3)
