import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import binom

from ttr_spark.analysis.agreement import measure_agreement
from ttr_spark.analysis.draws import balanced_draw
from ttr_spark.analysis.gold import AS_PUBLISHED, HELD_OUT, Gold, protocol_keys
from ttr_spark.analysis.measures import measure_ranking
from ttr_spark.cli import main
from ttr_spark.formats.labels import Label

GOLD = [
    Label("hmm", "invalid"),
    Label("HMMs", "technology"),
    Label("lexicon", "term"),
    Label("parser", "technology"),
]
RANKING = pa.array(["parsers", "HMM", "hmms", "foo", "lexicon"])


def test_held_out_keys():
    terms = ["Data-Bases", "analyses", "batteries", "boxes", "class", "corpus", "axis", "S"]
    assert protocol_keys(terms, HELD_OUT).to_pylist() == [
        "database",
        "analysis",
        "battery",
        "box",
        "class",
        "corpus",
        "axis",
        "",
    ]


def test_the_two_protocols_and_targets():
    assert Gold.of(GOLD, "technologies", HELD_OUT).judge(RANKING, ["Parser"]).tolist() == [1, -1, 0]
    assert Gold.of(GOLD, "terms", HELD_OUT).judge(RANKING, []).tolist() == [1, 1, -1, 1]
    assert Gold.of(GOLD, "technologies", AS_PUBLISHED).judge(RANKING, ["hmms"]).tolist() == [-1, 0, 1, -1, 0]
    assert Gold.of(GOLD, "technologies", HELD_OUT).count_right(["parsers"]) == 1


def test_measures_by_hand():
    rows = measure_ranking(np.array([1, -1, 0, 1, -1]), 4, [2, 10])
    assert {(row["measure"], row["n"]): (round(row["value"], 3), row["unjudged"]) for row in rows} == {
        ("precision", 2): (0.5, 0.5),
        ("precision", 10): (0.2, 0.2),
        ("average_precision", None): (0.75, 0.4),
        ("judged_precision", 2): (0.5, 1 / 3),
        ("judged_precision", 10): (0.2, 0.4),
        ("judged_average_precision", None): (0.833, 0.4),
        ("recall", None): (0.5, 0.4),
    }


def test_the_interval_of_an_even_list_is_binomial():
    row = measure_ranking(np.tile([1, 0], 1000), 1000, [200])[0]
    assert [row["low"], row["high"]] == pytest.approx(binom.ppf([0.025, 0.975], 200, 0.5) / 200, abs=0.015)


def test_kappa_by_hand():
    pairs = (
        [("technology",) * 2] * 20
        + [("technology", "other")] * 5
        + [("term", "technology")] * 10
        + [("term", "other")] * 15
    )
    assert measure_agreement(pairs) == [
        {"question": "technology or not", "terms": 50, "observed": 0.7, "kappa": pytest.approx(0.4)}
    ]
    assert measure_agreement([("term", "term")])[0]["kappa"] is None


def test_agreement_matches_variants_and_lists_disputes(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("term,label\nheat pumps,technology\nrotor,term\nonly here,term\n")
    (tmp_path / "b.tsv").write_text("Term\tLabel\nHeat Pump\t2\nrotors\t0\n")
    assert main(["labels", "agreement", str(tmp_path / "a.csv"), str(tmp_path / "b.tsv")]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[1:4] == [
        "technology or not 2 1.000 1.000",
        "valid term or not 2 0.500 0.000",
        "all three labels 2 0.500 0.333",
    ]
    assert lines[-1] == "rotor term invalid"


def test_draws_are_balanced_seeded_and_nested():
    terms, kinds = [f"term {n}" for n in range(100)], [n % 4 == 0 for n in range(100)]
    small, large = (balanced_draw(terms, kinds, size, 1) for size in (10, 50))
    assert (len(small), sum(kinds[row] for row in small)) == (10, 5)
    assert set(small) < set(large)
    assert small != balanced_draw(terms, kinds, 10, 2)
    assert balanced_draw(terms, kinds, 52, 1) is None
