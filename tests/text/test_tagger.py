import numpy as np
import pyarrow as pa
import pytest

from ttr_spark.text import tagger as limits
from ttr_spark.text.features import FEATURES, describe, embedding_rows
from ttr_spark.text.model_file import load_model, shipped_model
from ttr_spark.text.training import tag_sentences


def test_features_of_words():
    values = dict(zip(FEATURES, describe(pa.array(["CRISPR-Cas9", "Batteries", "αβ", "C++"])), strict=True))
    assert values["word"].to_pylist() == ["crispr-cas0", "batteries", "αβ", "c"]
    assert values["shape"].to_pylist() == ["XXX-Xxx0", "Xxxx", "gg", "X"]
    assert values["stem"].to_pylist() == ["crispr-cas0", "batter", "αβ", "c"]
    assert values["suffix3"].to_pylist() == ["as0", "ies", "αβ", "c"]


def test_no_sum_can_pass_what_its_type_holds_exactly():
    assert len(FEATURES) * limits.WIDTH * limits.WEIGHT_LIMIT**2 < 2**24
    assert limits.BIAS_LIMIT > 0
    assert (limits.WINDOW + 1) * limits.CONTRIBUTION_LIMIT < 2**15


def plain_tags(tagger, words):
    """The network a token at a time, in 64-bit integers."""
    rows = embedding_rows(pa.array(words), tagger.feature_values)
    edges = [tagger.embeddings[-1].astype(np.int64)] * 2
    vectors = edges + list(tagger.embeddings[rows].astype(np.int64).sum(axis=0)) + edges
    roles = tagger.roles[rows[0]].tolist()
    fixed = dict(zip(tagger.fixed_words.to_pylist(), tagger.fixed_tag_ids, strict=True))
    tags = []
    for place, word in enumerate(words):
        before, after = (
            max((role for role in side if role != limits.FULL_STOP), default=0)
            for side in (roles[:place], roles[place + 1 :])
        )
        hidden = tagger.state_biases[6 * before + 2 * after + (roles[-1] == limits.FULL_STOP)].astype(
            np.int64
        )
        for vector, weights in zip(vectors[place : place + 5], tagger.hidden_weights, strict=True):
            hidden += ((vector @ weights).astype(np.float32) * tagger.hidden_scale).astype(np.int64)
        scores = hidden.clip(0, limits.ACTIVATION_LIMIT) @ tagger.output_weights + tagger.output_bias
        tags.append(tagger.tags[fixed.get(word, scores.argmax())])
    return tags


def test_tags_in_a_large_batch_equal_plain_integer_arithmetic():
    tagger = load_model(shipped_model()).tagger
    random = np.random.default_rng(0)
    vocabulary = [*tagger.feature_values[0].to_pylist()[:1500], *[".", "is", "use", "Zyx-9"] * 60]
    sentences = [random.choice(vocabulary, random.integers(1, 25)).tolist() for _ in range(80)]
    assert tag_sentences(shipped_model(), sentences) == [plain_tags(tagger, words) for words in sentences]


@pytest.mark.parametrize(
    ("sentence", "kinds"),
    [
        ("The photoanodes were annealed in a glovebox .", "DT N V V IN DT N ."),
        ("Lithium batteries swell .", "N N V ."),
        ("Laser welding works .", "N N V ."),
        ("Fuel cells work .", "N N V ."),
        ("We write C++ templates .", "PRP V N N ."),
        ("DESIGN OF WIND TURBINE BLADES", "N IN N N N"),
        ("Models for Machine Translation", "N IN N N"),
    ],
)
def test_technical_text_and_headings(sentence, kinds):
    [tags] = tag_sentences(shipped_model(), [sentence.split()])
    assert [tag[: len(kind)] for tag, kind in zip(tags, kinds.split(), strict=True)] == kinds.split()


def test_empty_sentences_have_no_tags():
    assert tag_sentences(shipped_model(), []) == []
    assert tag_sentences(shipped_model(), [[], ["the"], []]) == [[], ["DT"], []]
