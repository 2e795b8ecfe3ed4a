import random

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from ttr_spark.terms.keys import term_keys, to_form

# One term a line.
VARIANTS = """
spectral analysis, Spectral Analyses
lithium battery, lithium batteries
database, data base, data-base, data‑base, data–base, data − base, databases, data bases, data\u00adbase
part of speech, parts of speech, parts-of-speech, part-of-speech
bag of words, bags-of-words
corpus, corpora, corpuses
subcorpus, sub-corpora, subcorpora
matrix, matrices
automaton, automata, automatons
criterion, criteria
hypothesis, hypotheses
axis, axes
antenna, antennae, antennas
storage medium, storage media
cache, caches
approach, approaches
process, processes
bus, buses
fuse, fuses
virus, viruses
apparatus, apparatuses
clause, clauses
cookie, cookies
die, dies
echo, echoes
valve, valves
half-life, half-lives
bias, biases
gas, gases
biogas, bio-gas, biogases
microlens, micro lens, microlenses
heuristic, heuristics
distance metric, distance metrics
k-means, k means, kmeans
hmm, hmms, hmm's
crf, crfs
svm, svms
gpu, gpus
api, apis
fpga, fpgas
pc, pcs
base np, base nps, basenps
plug-in, plug-ins, plugins
hearing aid, hearing aids
parkinson's disease, parkinson ’s disease, parkinson disease
bayes' rule, bayes ' rule, bayes's rule, bayes rule
naïve bayes, naive bayes, nai\u0308ve bayes
co₂ laser, co2 laser
µ-law, μ law
wi-fi®, wifi™, wifi
tf/idf, tf / idf, tf-idf, tfidf
optimisation, optimization, optimisations
tokeniser, tokenizers
pairwise, pair-wise
highrise, high rise
analyser, analyzers
colour map, color map, colourmaps
nearest neighbours, nearest neighbor
optical fibres, optical fiber
user-centred design, user centered design
nanometre, nanometers
modelling, modeling
labelled data, labeled data
dialogue system, dialog systems
analogue, analogs, analogues
haemoglobin, hemoglobin
oestrogen, estrogen
manoeuvring, maneuvering
manoeuvres, maneuver
aluminium sulphate, aluminum sulfate
fulfilment, fulfillment
"""
DIFFERENT = """
physics physic, semantics semantic, biometrics biometric, bias bia, gas ga, lens len, series sery, news new,
bayes baye, means mean, bases basis, pos po, tts tt, gps gp, aids aid, https http, c++ c, c# c, c++ c#,
a* a, s/n sn, prise prize, four for, tour tor, prologue prolog, filling filing, acre acer, data datum,
vae va, parser parsing, мой мои, कुल कल, - --
"""
GROUPS = [line.split(", ") for line in VARIANTS.strip().split("\n")]


def keys(texts):
    return term_keys(pa.array([to_form(text) for text in texts], pa.string())).to_pylist()


@pytest.mark.parametrize("variants", GROUPS, ids=lambda variants: variants[0])
def test_variants_merge(variants):
    assert len(set(keys(variants))) == 1


def test_terms_stay_apart():
    assert len(set(keys(variants[0] for variants in GROUPS))) == len(GROUPS)


@pytest.mark.parametrize("pair", [pair.strip() for pair in DIFFERENT.split(",")])
def test_near_misses_stay_apart(pair):
    one, other = keys(pair.split())
    assert one != other


def test_keys_are_stable_because_ids_hash_them():
    forms = ["hidden markov models", "degrees of freedom", "colour centres", "c++"]
    assert keys(forms) == ["hiddenmarkovmodel", "degreeoffreedom", "colorcenter", "c++"]


def test_nulls_and_empty_input():
    assert term_keys(pa.array([None, "", "pumps", "'s"])).to_pylist() == [None, "", "pump", "'s"]
    assert keys([]) == []


def test_other_arrow_layouts():
    forms = pa.array(["x", "heat pumps", "naïve"])
    for layout in (forms.cast(pa.large_string()), forms.dictionary_encode(), pa.chunked_array([forms])):
        assert term_keys(layout[1:]).to_pylist() == ["heatpump", "naive"]


def test_a_key_does_not_depend_on_its_batch():
    rng = random.Random(0)
    words = ["of", "parts", "pos", "colour", "-", "'s", "é", "analyses", "aids", ""]
    forms = [" ".join(rng.choices(words, k=rng.randint(1, 3))) for _ in range(200)]
    assert keys(forms) == [keys([form])[0] for form in forms]


def test_to_form():
    assert to_form(" Machine\u00a0\u2009LEARNING\n") == "machine learning"
    assert to_form("Cafe\u0301") == "café"
    assert to_form("a\udcff") == "a?"
    assert to_form("ΟΔΟΣ İzmir") == pc.utf8_lower("ΟΔΟΣ İzmir").as_py()
