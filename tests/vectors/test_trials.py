import numpy as np
import plain_method
import pytest
from scipy.sparse import csr_array

from ttr_spark.vectors.neighbours import ReferenceSet
from ttr_spark.vectors.svm import fit_svm, svm_scores
from ttr_spark.vectors.trials import BELOW, SCALE, Trial, Trials


@pytest.mark.parametrize("seed", range(3))
def test_each_trial_scores_as_the_plain_method_and_floors_hide_only_what_is_below(seed):
    draw = np.random.default_rng(seed)
    references, terms = (
        draw.integers(-30, 30, (rows, 40)) * (draw.random((rows, 40)) < 0.5) for rows in (30, 60)
    )
    terms[0], terms[1] = 0, terms[2]
    labels = draw.random(30) < 0.5
    trials = [Trial(range(30), [1, 4, 30]), Trial([2, 3, 5, 7, 11, 13], [2])]
    scorer = Trials(csr_array(references), labels, trials)
    expected = [
        [
            plain_method.knn_score(term, references[list(rows)].tolist(), labels[list(rows)].tolist(), k)
            for rows, ks in trials
            for k in ks
        ]
        for term in terms.tolist()
    ]
    scores = scorer.scores(csr_array(terms))
    assert scores / SCALE == pytest.approx(np.array(expected), abs=1e-4)

    floors = np.array([0.5, 1.5, 9, 0.5]) * SCALE
    screened = scorer.scores(csr_array(terms), floors)
    assert ((screened == scores) | ((screened == BELOW) & (scores < floors))).all()
    assert (screened == BELOW).any()


def test_votes_count_the_technologies_among_the_nearest():
    references = ReferenceSet(csr_array([[1, 0], [5, 1], [0, 1]]))
    assert references.votes(
        csr_array([[1, 0], [0, 2], [0, 0]]), np.array([True, True, False]), 2
    ).tolist() == [2, 1, 0]


def test_the_svm_of_two_opposite_points():
    # w^2 / 2 + 2 (1 - w)^2 is least at w = 0.8.
    model = fit_svm(csr_array([[3, 0], [-7, 0]]), np.array([True, False]))
    assert svm_scores(model, csr_array([[1, 0], [-3, 4], [0, 0]])) == pytest.approx([0.8, -0.48, 0], abs=1e-3)
