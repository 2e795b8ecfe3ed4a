import math

import numpy as np
import pytest
from toy_ranking import feature_rows, term_rows

from ttr_spark.ranking.contexts import context_features, count_neighbours
from ttr_spark.ranking.features import Terms
from ttr_spark.ranking.words import initials, split_words
from ttr_spark.vectors.counts import ContextCounts

PLAIN = ["of/IN the/DT _ is/VBZ"] * 10


def column(rows, name):
    return dict(zip(rows["term"].to_pylist(), rows[name].to_pylist(), strict=True))


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("Li-ion batteries", ["li", "ion", "battery"]),
        ("internal rates of return", ["return", "internal", "rate"]),
        ("tf/idf", ["tf", "idf"]),
        ("-", ["-"]),
    ],
)
def test_the_head_comes_last_in_the_singular(term, words):
    assert split_words(term) == words


def test_initials_skip_connectives():
    assert initials("carbon capture and Storage") == "ccs"


def test_neighbours_are_counted_by_kind():
    sentences = [
        "for/IN _ techniques/NNS",
        "using/VBG a/DT _ (/-LRB- hps/NNS",
        "using/VBG _ (/-LRB- 1999/CD",
        "the/DT geothermal/JJ _ design/NN",
        "geothermal/JJ _ design/NN",
        "gas/NN _",
    ]
    counts = ContextCounts.from_arrow(term_rows({("heat pump", "NN NN"): sentences}))
    found = count_neighbours(counts, ["heat pump"], ["technique"])
    assert {name: values.item() for name, values in vars(found).items()} == {
        "cue_after": 1,
        "noun_after": 3,
        "acronym_after": 1,
        "for_before": 1,
        "using_before": 2,
        "determiner_before": 1,
        "modifier_before": 3,
        "usual_before": 2,
        "usual_after": 2,
    }


def test_context_features_are_unit_rows_of_log_counts_less_rare_words():
    rows = term_rows({("pump", "NN"): ["the/DT _"] * 400 + ["a/DT _"]})
    features = context_features(ContextCounts.from_arrow(rows), np.array([401]))
    word, tag = math.log(401), math.log(402)
    assert sorted(features.data) == pytest.approx([word / math.hypot(word, tag), tag / math.hypot(word, tag)])


def test_fragments_lose_wholeness_on_either_side():
    wholeness = column(
        feature_rows(
            {
                ("statistical machine", "JJ NN"): ["of/IN _ translation/NN"] * 10,
                ("carlo sampling", "NN NN"): ["monte/NN _ is/VBZ"] * 10,
                ("heat pump", "NN NN"): [*PLAIN[:8], "gas/NN _", "_ design/NN"],
            }
        ),
        "wholeness",
    )
    by_hand = 0.3 * math.log(0.5 / 12) + 0.5 * math.log(1 / 11) - 5 * (10 / 11) ** 2
    assert wholeness["statistical machine"] == wholeness["carlo sampling"] == round(by_hand, 4)
    assert wholeness["heat pump"] > -0.5


def test_wording_sinks_boilerplate_and_clauses_but_not_names_with_an_acronym():
    rows = feature_rows(
        {
            ("heat pump", "NN NN"): PLAIN,
            ("pump", "NN"): PLAIN,
            ("proposed method", "VBN NN"): PLAIN,
            ("use of pumps", "NN IN NNS"): PLAIN,
            ("Annual Meeting", "NNP NNP"): PLAIN,
            ("milling machine", "VBG NN"): PLAIN,
            ("combining pumps", "VBG NNS"): ["by/IN _"],
            ("Advanced Encryption Standard", "NNP NNP NNP"): ["the/DT _ (/-LRB- aes/NNP"],
        }
    )
    assert {term: value for term, value in column(rows, "wording").items() if value} == {
        "pump": round(-1.5 - math.log(10) / 2, 4),
        "proposed method": -4,
        "use of pumps": -2.5,
        "Annual Meeting": -1.5,
        "combining pumps": -3,
    }


def test_a_slice_unpacks_to_its_own_rows():
    rows = feature_rows({("heat pump", "NN NN"): PLAIN, ("lidar", "NN"): ["_"], ("fan", "NN"): ["a/DT _"]})
    whole = Terms.from_arrow(rows).features
    assert (Terms.from_arrow(rows.slice(1)).features != whole[1:]).nnz == 0
    assert len(Terms.from_arrow(rows.slice(0, 0))) == 0
