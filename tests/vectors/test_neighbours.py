import numpy as np
import plain_method
import pytest
from scipy.sparse import csr_array

from ttr_spark.vectors import neighbours
from ttr_spark.vectors.neighbours import ReferenceSet, choose_k


@pytest.fixture(autouse=True)
def several_tiles(monkeypatch):
    monkeypatch.setattr(neighbours, "_TILE_COLUMNS", 64)


def scores(terms, references, is_technology, ks):
    return ReferenceSet(csr_array(references)).scores(csr_array(terms), np.array(is_technology, bool), ks)


def random_vectors(rng, count, scale):
    """Sparse and dense rows, and some all zero."""
    return rng.integers(-scale, scale + 1, (count, 60)) * (
        rng.random((count, 60)) < rng.random((count, 1)) ** 3
    )


def test_score_sums_the_cosines_of_technology_neighbours():
    references = np.array([[1, 0], [0, 2], [-1, 0]])
    # The cosines of (3, 4) are 0.6, 0.8 and -0.6; the nearest is no technology.
    assert scores(np.array([[3, 4]]), references, [True, False, True], [1, 2, 3, 99])[0] == pytest.approx(
        [0, 0.6, 0, 0]
    )


def test_a_tie_goes_to_the_earlier_reference():
    twins = np.array([[1, 1], [1, 1]])
    assert scores(twins[:1], twins, [True, False], [1])[0] == pytest.approx([1])
    assert scores(twins[:1], twins, [False, True], [1])[0] == [0]


def test_zero_vectors_and_an_empty_reference_set_score_zero():
    vectors = np.array([[0, 0], [1, 0]])
    assert scores(vectors, vectors, [True, True], [2]).tolist() == [[0], [1]]
    assert scores(vectors, vectors[:0], [], [1]).tolist() == [[0], [0]]


def test_references_that_float32_cannot_tell_apart():
    term = np.array([[2**24 + 1, 2**24]])
    assert scores(term, np.array([[0, 1], [1, 0]]), [False, True], [1])[0, 0] > 0.7


@pytest.mark.parametrize("scale", [1, 30, 200, 100_000])
def test_scores_match_a_plain_implementation(scale):
    rng = np.random.default_rng(scale)
    terms, references = random_vectors(rng, 40, scale), random_vectors(rng, 150, scale)
    is_technology = rng.random(150) < 0.5
    found = scores(terms, references, is_technology, [150, 200])
    expected = [
        plain_method.knn_score(term, references.tolist(), is_technology, 150) for term in terms.tolist()
    ]
    assert found[:, 0] == pytest.approx(expected, abs=1e-9)
    assert found[:, 1].tolist() == found[:, 0].tolist()


@pytest.mark.parametrize("scale", [300, 100_000])
@pytest.mark.parametrize("k", [1, 7])
def test_the_nearest_match_a_plain_implementation(scale, k):
    rng = np.random.default_rng(scale + k)
    terms, references = rng.integers(-scale, scale, (40, 60)), random_vectors(rng, 150, scale)
    terms[::2, 4:] = 0
    references[:, :2] = rng.integers(-scale, scale, (150, 2))
    is_technology = rng.random(150) < 0.5
    expected = [
        plain_method.knn_score(term, references.tolist(), is_technology, k) for term in terms.tolist()
    ]
    assert scores(terms, references, is_technology, [k])[:, 0] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("scale", [1, 2000])
def test_scores_do_not_depend_on_the_block(scale):
    rng = np.random.default_rng(0)
    terms, references = random_vectors(rng, 100, scale), random_vectors(rng, 300, scale)
    is_technology = rng.random(300) < 0.5
    one_by_one = [scores(term[None], references, is_technology, [1, 9])[0].tolist() for term in terms]
    assert scores(terms, references, is_technology, [1, 9]).tolist() == one_by_one


@pytest.mark.parametrize(
    ("references", "share", "k"),
    [(3490, 0.005, 17), (100, 0.001, 1), (100, 0.29, 29), (0, None, 1), (100, None, 10), (10_000, None, 100)],
)
def test_choice_of_k(references, share, k):
    assert choose_k(references, share) == k


def test_many_references_of_very_different_sizes():
    """Enough for several tiles and groups, with products on both sides of each number type's limit."""
    rng = np.random.default_rng(0)

    def vectors(count):
        entries = rng.integers(-3, 4, (count, 60)) * (rng.random((count, 60)) < 0.1)
        return entries * rng.choice([1, 7, 50, 3000], (count, 1)) + np.eye(60, dtype=int)[:1]

    terms, references = vectors(30), vectors(700)
    is_technology = rng.random(700) < 0.5
    for term, together in zip(terms, scores(terms, references, is_technology, [5]), strict=True):
        assert scores(term[None], references, is_technology, [5])[0] == together
        expected = plain_method.knn_score(term.tolist(), references.tolist(), is_technology, 5)
        assert together[0] == pytest.approx(expected, abs=1e-9)
