"""The figures of docs/builtin-annotator.md. Run with -s to see them."""

import numpy as np
import pyarrow as pa
import pytest

from ttr_spark.text.annotator import shipped_model
from ttr_spark.text.conllu import read_conllu
from ttr_spark.text.model_file import load_model
from ttr_spark.text.training import tag_sentences

pytestmark = pytest.mark.slow


def tag_accuracy(sentences, recase):
    tagged = tag_sentences(shipped_model(), [list(map(recase, sentence.words)) for sentence in sentences])
    return np.mean(np.concatenate(tagged) == np.concatenate([sentence.tags for sentence in sentences]))


@pytest.mark.parametrize(("treebank", "floor"), [("ewt", 0.94), ("gum", 0.95), ("craft", 0.965)])
def test_tag_accuracy(data, treebank, floor):
    sentences = read_conllu(data / "treebanks" / f"{treebank}-test.conllu.gz")
    as_written, in_capitals = tag_accuracy(sentences, str), tag_accuracy(sentences, str.upper)
    print(f"\n{treebank}: tags {as_written:.2%}, in capitals {in_capitals:.2%}")
    assert as_written >= floor
    assert in_capitals >= floor - 0.03


@pytest.mark.parametrize("treebank", ["ewt", "gum"])
def test_lemma_accuracy_from_predicted_tags(data, treebank):
    sentences = read_conllu(data / "treebanks" / f"{treebank}-test.conllu.gz")
    tagger, lemmatiser = load_model(shipped_model())
    words = pa.array([word for sentence in sentences for word in sentence.words]).dictionary_encode()
    word_ids = words.indices.to_numpy()
    tag_ids = tagger.tag(
        words.dictionary, word_ids, np.array([len(sentence.words) for sentence in sentences])
    )
    lemmas = lemmatiser.lemmatise(words.dictionary, word_ids, tagger.tags, tag_ids).to_pylist()
    gold = np.array([lemma.lower() for sentence in sentences for lemma in sentence.lemmas])
    is_right = gold == lemmas
    is_plural = np.concatenate([sentence.tags for sentence in sentences]) == "NNS"
    print(
        f"\n{treebank}: lemmas {is_right[gold != ''].mean():.2%}, of plurals {is_right[is_plural].mean():.2%}"
    )
    assert is_right[gold != ""].mean() >= 0.97
