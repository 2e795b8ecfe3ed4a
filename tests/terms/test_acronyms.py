import random

import pyarrow as pa
import pytest

from ttr_spark.terms.acronyms import DEFINITIONS, choose_long_form, find_definitions


def definitions(sentence):
    return [(row["acronym"], row["long_form"]) for row in find_definitions(pa.array([sentence])).to_pylist()]


@pytest.mark.parametrize(
    "sentence",
    [
        "We train a hidden Markov model (HMM) on it.",
        "We train an HMM (hidden Markov model) on it.",
        "We train an HMM (a hidden Markov model; see below).",
        "A hidden Markov model (HMM; Rabiner 1989) is used.",
        "A hidden Markov model (HMM, Rabiner 1989) is used.",
        "A “hidden Markov model” (henceforth “HMM”) is used.",
        "Hidden Markov model ( HMM ) or hidden Markov model(HMM).",
        "Here a hidden Markov model (HMM for short) helps.",
        "word " * 100 + "hidden Markov model (HMM)",
    ],
)
def test_ways_to_define(sentence):
    assert definitions(sentence) == [("HMM", "hidden markov model")]


@pytest.mark.parametrize(
    ("long_form", "acronym"),
    [
        ("part-of-speech", "POS"),
        ("Department of Energy", "DOE"),
        ("Association for Computational Linguistics", "ACL"),
        ("text to speech", "TTS"),
        ("maximum entropy", "MaxEnt"),
        ("extensible markup language", "XML"),
        ("head-driven phrase structure grammar", "HPSG"),
        ("electroencephalogram", "EEG"),
        ("messenger ribonucleic acid", "mRNA"),
        ("research and development", "R&D"),
        ("heating, ventilation and air-conditioning", "HVAC"),
        ("statistical semantic smoothing", "SSS"),
    ],
)
def test_spellings(long_form, acronym):
    assert definitions(f"It suits the {long_form} ({acronym}).") == [(acronym, long_form.lower())]


def test_a_word_may_follow_bare_initials():
    assert definitions("A long term evolution network (LTE)") == [("LTE", "long term evolution")]
    assert definitions("A heat pump network (HP)") == []


def test_plural_acronyms_lose_their_s():
    found = definitions("Support vector machines (SVMs) beat neural networks (NN's).")
    assert found == [("SVM", "support vector machines"), ("NN", "neural networks")]


@pytest.mark.parametrize(
    "sentence",
    [
        "As shown in many important tests (Smith, 1999).",
        "See Church and Hanks (CH90).",
        "It uses iron ions (II).",
        "The heat pump (12) has a pipe (12A).",
        "A new one under nets (noun).",
        "The system (SM) works.",
        "The model that learns (ML) works.",
        "Many years of learning (ML).",
        "We stop at markets, learning (ML).",
        "The SVM model (SVM) works.",
        "HMM (which has many modes)",
        "(HMM) ((AB)) )CD(",
    ],
)
def test_not_definitions(sentence):
    assert definitions(sentence) == []


def test_rows_count_from_the_start_of_a_slice():
    found = find_definitions(pa.array(["fuel cell (FC)", None, "", "heat pump (HP)"])[1:])
    assert found.to_pylist() == [{"row": 2, "acronym": "HP", "long_form": "heat pump"}]


def test_no_sentences():
    found = find_definitions(pa.array([], pa.string()))
    assert (found.schema, found.num_rows) == (DEFINITIONS, 0)


def test_a_long_form_is_always_in_its_sentence():
    rng = random.Random(0)
    pieces = ["(", ")", "(AB)", "AB", "BAs", "alpha", "beta", "a", "of", "-", "a-", ",", "'", "&", "İİ", "()"]
    sentences = [" ".join(rng.choices(pieces, k=12)) for _ in range(3000)]
    found = find_definitions(pa.array(sentences)).to_pylist()
    assert found
    assert all(row["long_form"] in sentences[row["row"]].lower() for row in found)


@pytest.mark.parametrize(
    ("documents", "winner"),
    [
        ({}, None),
        ({"heatpump": 1}, "heatpump"),
        ({"machinelearning": 60, "maximumlikelihood": 40}, None),
        ({"machinetranslation": 95, "modeltheory": 5}, "machinetranslation"),
        ({"hiddenmarkovmodeling": 5, "hiddenmarkovmodel": 5}, "hiddenmarkovmodel"),
        ({"heatpump": 1, "highpressure": 1}, None),
    ],
)
def test_choose_long_form(documents, winner):
    assert choose_long_form(documents) == winner
    assert choose_long_form(dict(reversed(documents.items()))) == winner
