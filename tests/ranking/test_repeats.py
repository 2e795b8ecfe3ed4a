import numpy as np
import pytest

from ttr_spark.ranking.repeats import repeat_adjustments


def adjust(best_first, standalone=None, wording=None, vectors=None):
    scores = -np.arange(len(best_first), dtype=float)
    return repeat_adjustments(
        best_first, scores, np.array(standalone or scores), np.array(wording or 0 * scores), vectors
    ).tolist()


@pytest.mark.parametrize(
    "later",
    [
        "machine translation method",
        "machine translation system modules",
        "automatic machine translation",
        "machine translation-based approach",
        "translation of machines",
        "MT",
        "MT system",
    ],
)
def test_a_repeat_of_a_better_term_pays(later):
    assert adjust(["machine translation", later]) == [0, -4]


@pytest.mark.parametrize(
    ("better", "later"),
    [
        ("machine translation", "neural machine translation"),
        ("language", "language model"),
        ("tool", "system"),
    ],
)
def test_other_concepts_do_not_pay(better, later):
    assert adjust([better, later]) == [0, 0]


def test_a_name_takes_the_place_of_its_own_start():
    assert adjust(["Viterbi", "lidar", "Viterbi algorithm"], standalone=[3, 9, 50]) == [-4, 0, 2]
    assert adjust(["retrieval system", "retrieval"], standalone=[3, 50], wording=[0, -3]) == [0, -4]


def test_the_rarer_of_two_terms_that_differ_by_an_inner_word_pays():
    assert adjust(["solar power plant", "solar plants"], standalone=[9, 3]) == [0, -2.5]
    assert adjust(["solar power plant", "solar plants"], standalone=[3, 9]) == [-2.5, 0]


def test_the_rarer_of_two_near_synonyms_pays_by_their_cosine():
    vectors = np.array([[1, 0], [0.9, np.sqrt(1 - 0.9**2)], [0, -1]])
    terms = ["electric motor", "electrical motor", "heat pump"]
    assert adjust(terms, [9, 3, 1], vectors=vectors) == pytest.approx([0, -2, 0], abs=0.02)
    assert adjust(terms, [3, 9, 1], vectors=vectors) == pytest.approx([-2, 0, 0], abs=0.02)
