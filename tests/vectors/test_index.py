import numpy as np
import plain_method
import pyarrow as pa
import pytest

from ttr_spark.vectors.index import TAG_BITS, IndexSpace, element_ids, tag_ids, word_ids
from ttr_spark.vectors.windows import WINDOWS

PENN_TAGS = (
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG "
    "VBN VBP VBZ WDT WP WP$ WRB . , : `` '' -LRB- -RRB- $ # HYPH NFP ADD AFX GW XX"
)


def ids_of(*pairs):
    return element_ids(*(pa.array(column).dictionary_encode() for column in zip(*pairs, strict=True)))


def test_hashes_are_those_of_the_first_release():
    elements = ids_of(("parser", "NN"))
    positions, signs = IndexSpace().vectors(elements)
    assert elements.tolist() == [-2754045745955924904]
    assert positions.tolist() == [[113, 331, 617, 791, 932, 1310, 1371, 1779]]
    assert signs.tolist() == [[1, 1, 1, -1, 1, 1, 1, 1]]


@pytest.mark.parametrize("space", [(1800, 8, 0), (7, 7, 1), (100, 3, 2**63 - 1)])
def test_vectors_match_a_plain_implementation(space):
    pairs = [("heat", "NN"), ("heat", "VB"), ("µm", "NN"), ("", ".")]
    for pair, positions, signs in zip(pairs, *IndexSpace(*space).vectors(ids_of(*pairs)), strict=True):
        expected = plain_method.index_vector(plain_method.element_id(*pair), *space)
        assert dict(zip(positions.tolist(), signs.tolist(), strict=True)) == expected


def test_entries_are_distinct_balanced_and_cover_all_dimensions():
    positions, signs = IndexSpace().vectors(np.arange(20_000))
    assert (np.diff(positions, axis=1) > 0).all()
    assert set(positions.ravel().tolist()) == set(range(1800))
    assert abs(signs.mean()) < 0.01


def test_an_id_gives_back_its_word_and_tag():
    [element] = ids_of(("pump", "NN"))
    assert element >> TAG_BITS == word_ids(["pump"])[0]
    assert element & 0xFFFF == tag_ids(["NN"])[0]
    assert len(set(tag_ids(PENN_TAGS.split()).tolist())) == len(PENN_TAGS.split())


def test_there_are_thirty_windows():
    assert len(WINDOWS) == 30
    assert WINDOWS["around-2-ordered"].offsets == [-2, -1, 1, 2]
    assert WINDOWS["left-1"].offsets == [-1]
