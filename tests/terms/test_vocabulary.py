import pytest

from ttr_spark import TtrError
from ttr_spark.terms.vocabulary import Vocabulary


def build(stop_terms=(), thesaurus=(), merge_variants=True):
    return Vocabulary.build(stop_terms, thesaurus, merge_variants=merge_variants)


def test_stop_terms_and_entries_with_no_preferred_term_become_keys():
    assert build(["Present Inventions"], [("case-study", "")]).stop_keys == ["casestudy", "presentinvention"]
    assert build(["Present Inventions"], merge_variants=False).stop_keys == ["present inventions"]


def test_chains_are_followed_and_a_preferred_term_stays_itself():
    vocabulary = build(thesaurus=[("LIB", "Li battery"), ("li battery", "Lithium battery")])
    assert vocabulary.by_key == dict.fromkeys(
        ["lib", "libattery", "lithiumbattery"], ("lithiumbattery", "Lithium battery")
    )


def test_preferred_terms_that_share_a_key_stay_apart():
    by_form = build(thesaurus=[("glass", "glass"), ("glasses", "glasses")]).by_form
    assert by_form["glass"][0] != by_form["glasses"][0]


def test_a_circle_is_an_error():
    with pytest.raises(TtrError, match="radar -> lidar -> radar"):
        build(thesaurus=[("radar", "lidar"), ("lidar", "radar")])
