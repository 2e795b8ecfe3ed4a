import pyarrow as pa
import pytest
from support import tagged_sentence

from ttr_spark.config.settings import Settings
from ttr_spark.config.word_files import make_extractor, read_ngram_stop_words
from ttr_spark.terms.induction import choose_patterns, count_taggings
from ttr_spark.terms.mentions import find_mentions


def batch(*texts):
    return pa.RecordBatch.from_pylist([tagged_sentence(text) for text in texts])


def forms(sentences, stop_list=b"", **chosen):
    settings = Settings(**chosen)
    extractor = make_extractor(settings, read_ngram_stop_words(settings, lambda path, what: stop_list))
    return find_mentions(sentences, extractor, min_characters=3, context_column="tokens", reach=0)[
        "form"
    ].to_pylist()


def test_ngrams_start_with_no_stop_word_and_hold_no_punctuation():
    sentences = batch("The/DT parts/NNS of/IN speech/NN ,/, vary/VBP", "Tag/VB")
    assert forms(sentences, extractor="ngrams") == [
        "parts",
        "parts of",
        "parts of speech",
        "speech",
        "vary",
        "tag",
    ]
    own = forms(sentences, b"Parts\nvary", extractor="ngrams", ngram_stop_lists="a.txt", max_words=2)
    assert own == ["the", "the parts", "of speech", "speech", "tag"]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["The/DT hidden/VBN Markov/NNP model/NN tags/VBZ new/JJ words/NNS"],
            ["hidden markov model", "new words"],
        ),
        (["We/PRP have/VBP trained/VBN models/NNS", "taggers/NNS fast/JJ"], ["models", "taggers"]),
        (["a/DT weakly/RB supervised/VBN tagger/NN"], ["weakly supervised tagger"]),
        (["heat/NN " * 6 + "is/VBZ hot/JJ"], []),
    ],
)
def test_chunks_are_whole_and_lack_determiners(texts, expected):
    assert forms(batch(*texts), extractor="chunks") == expected


def test_taggings_are_counted_within_sentences():
    sentences = batch("Heat/NN pump/NN heat/VB", "pump/VB heat/NN pump/VB")
    counts = count_taggings([sentences], [["heat", "pump"], ["pump"], ["absent", "word", "here"]])
    assert counts == {"NN NN": 1, "NN VB": 1, "NN": 1, "VB": 2}


def test_the_papers_example_of_equation_2():
    parsing = {"JJ": 150, "NN": 17_120, "NNP": 4520, "VBG": 1255, "FW": 2}
    chosen = choose_patterns(parsing | {"NN NN": 197, "JJ NN": 1, "VB NN": 2})
    assert [row["pattern"] for row in chosen] == ["NN", "NNP", "NN NN"]
