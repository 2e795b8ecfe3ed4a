import pytest

from ttr_spark.annotators.spark_nlp_lemmas import Lemmas, english_lemmas, has_true_lemmas
from ttr_spark.errors import TtrError
from ttr_spark.text.conllu import TaggedSentence


def sentences(text):
    """From word/tag/lemma triples."""
    return [TaggedSentence(*map(list, zip(*(word.split("/") for word in text.split()), strict=True)))]


def test_the_tag_decides_and_case_does_not():
    lemmas = Lemmas.learn(sentences("Parsing/VBG/parse parsing/NN/parsing"))
    assert (lemmas.of("parsing", "VBG"), lemmas.of("PARSING", "NN")) == ("parse", "parsing")


def test_the_commonest_lemma_wins():
    assert Lemmas.learn(sentences("axes/N/axe axes/N/axis axes/N/axis axes/N/")).of("axes", "N") == "axis"


def test_an_unlisted_word_follows_its_longest_attested_ending():
    lemmas = Lemmas.learn(
        sentences("journaux/N/journal canaux/N/canal chevaux/N/cheval ondes/N/onde piles/N/pile ponts/N/pont")
    )
    assert [lemmas.of(word, "N") for word in ("Signaux", "capteurs", "laser", "as")] == [
        "signal",
        "capteur",
        "laser",
        "as",
    ]
    assert lemmas.of("capteurs", "ADJ") == "capteurs"


def test_folded_digits_are_never_learned():
    folded = sentences("Tbx15/NN/tbx0 p53/NN/p0 10/CD/0 mice/NNS/mouse")
    assert not has_true_lemmas(folded)
    assert has_true_lemmas(sentences("1990s/NNS/1990 mice/NNS/mouse"))
    assert Lemmas.learn(folded).to_text() == "mice\tNNS\tmouse\n"


def test_an_edited_file_is_read():
    assert Lemmas.parse("Mice\tNNS\tMouse \r\n\r\n").to_text() == "mice\tNNS\tmouse\n"


def test_a_bad_line_is_named():
    with pytest.raises(TtrError, match="line 2"):
        Lemmas.parse("mice\tNNS\tmouse\nfeet NNS foot\n")


def test_english_rules_apply_to_penn_tags_alone():
    assert english_lemmas([("Analyses", "NNS"), ("Temps", "NOUN")]) == ["analysis", "temps"]
