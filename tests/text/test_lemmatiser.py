import numpy as np
import pyarrow as pa
import pytest

from ttr_spark.text.conllu import TaggedSentence
from ttr_spark.text.lemmatiser import fit_lemmatiser
from ttr_spark.text.model_file import load_model, shipped_model


def lemma_of(lemmatiser, word, tag):
    return lemmatiser.lemmatise(pa.array([word]), np.array([0]), [tag], np.array([0]))[0].as_py()


@pytest.mark.parametrize(
    ("tag", "pairs"),
    [
        ("NNS", "analyses:analysis batteries:battery corpora:corpus matrices:matrix hypotheses:hypothesis"),
        ("NNS", "databases:database bases:base processes:process viruses:virus approaches:approach dies:die"),
        ("NNS", "data:data semantics:semantics metrics:metric species:species GPUs:gpu n-grams:n-gram"),
        ("NNS", "meta-analyses:meta-analysis isoforms:isoform supplies:supply caches:cache women:woman"),
        ("NNPS", "Networks:network"),
        ("NNP", "HMMs:hmm Bayes:bayes AWS:aws"),
        ("NN", "parsing:parsing analysis:analysis TiO2:tio2 left:left"),
        ("VBG", "parsing:parse tagging:tag labelling:label clustering:cluster doping:dope lying:lie"),
        ("VBD", "left:leave was:be queried:query tied:tie agreed:agree added:add annotated:annotate"),
        ("VBZ", "is:be has:have ’s:be uses:use does:do"),
        ("JJR", "larger:large bigger:big easier:easy better:good"),
        ("RB", "n't:not"),
    ],
)
def test_lemmas(tag, pairs):
    lemmatiser = load_model(shipped_model()).lemmatiser
    expected = dict(pair.split(":") for pair in pairs.split())
    assert {word: lemma_of(lemmatiser, word, tag) for word in expected} == expected


def test_lemmas_near_zeroed_digits_are_not_learned():
    good = [TaggedSentence(["geese", "12"], ["NNS", "CD"], ["goose", "12"])] * 50
    zeroed = TaggedSentence(["Tbx15"], ["NN"], ["tbx0"])
    wrong = TaggedSentence(["geese"], ["NNS"], ["geese"])
    assert lemma_of(fit_lemmatiser(good + [zeroed, wrong] * 200), "geese", "NNS") == "goose"
    assert lemma_of(fit_lemmatiser(good + [wrong] * 200), "geese", "NNS") == "geese"
