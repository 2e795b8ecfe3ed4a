import pickle
import random
import re

import numpy as np
import pyarrow as pa
import pytest
from support import PAPER_PATTERNS

from ttr_spark.errors import TtrError
from ttr_spark.terms.grammar import DEFAULT_PATTERNS, DEFAULT_TRIM
from ttr_spark.terms.patterns import Grammar

DEFAULT = Grammar(DEFAULT_PATTERNS, trim=DEFAULT_TRIM, clean_words=True)


def encode(values):
    """A dictionary that holds a value as often as it occurs."""
    return pa.DictionaryArray.from_arrays(np.arange(len(values)), pa.array(values, pa.string()))


def spans(grammar, sentences):
    tokens = [token for sentence in sentences for token in sentence]
    offsets = np.cumsum([0, *map(len, sentences)])
    words, tags = [word for word, _ in tokens], [tag for _, tag in tokens]
    return list(zip(*grammar.match(encode(tags), encode(words), offsets), strict=True))


def candidates(grammar, *texts):
    sentences = [[token.rsplit("/", 1) for token in text.split()] for text in texts]
    words = [word for sentence in sentences for word, _ in sentence]
    return [" ".join(words[start : start + length]) for start, length in spans(grammar, sentences)]


def test_nested_spans_come_once_and_in_order():
    grammar = Grammar(["JJ* NN+", "NN NN"])
    assert candidates(grammar, "a/DT deep/JJ heat/NN pump/NN fails/VBZ") == [
        "deep heat", "deep heat pump", "heat", "heat pump", "pump",
    ]  # fmt: skip


def test_spans_stay_inside_a_sentence():
    found = candidates(Grammar(["NN+"]), "", "heat/NN pump/NN", "", "control/NN", "")
    assert found == ["heat", "heat pump", "pump", "control"]


@pytest.mark.parametrize("sentences", [[], [[]], [[("the", "DT")]]])
def test_nothing_to_find(sentences):
    assert spans(DEFAULT, sentences) == []


def test_null_tokens_break_a_span():
    words = pa.array(["heat", None, "pump", "coil"]).dictionary_encode()
    tags = pa.array(["NN", "NN", "NN", None]).dictionary_encode()
    starts, lengths = Grammar(["NN+"]).match(tags, words, np.array([0, 4]))
    assert (starts.tolist(), lengths.tolist()) == ([0, 2], [1, 1])


def test_any_tag_set_and_literals_in_any_case():
    grammar = Grammar(["NOM 'À'|PRP:det NOM"])
    assert candidates(grammar, "pompe/NOM à/PRP chaleur/NOM de/PRP sol/NOM") == ["pompe à chaleur"]


def test_long_tokens_are_barred():
    assert candidates(Grammar(["NN+"]), f"{'é' * 50}/NN {'x' * 51}/NN") == ["é" * 50]


def test_trim_takes_words_and_whole_phrases():
    grammar = Grammar(["JJ* NN", "NN 'of' NN"], trim=["Said", "first", "plurality of"])
    assert candidates(grammar, "said/JJ pump/NN") == ["pump"]
    assert candidates(grammar, "first-order/JJ logic/NN") == ["first-order logic", "logic"]
    assert candidates(grammar, "plurality/NN of/IN pump/NN") == ["pump"]
    assert candidates(grammar, "plurality/NN", "of/IN") == ["plurality"]


@pytest.mark.parametrize(
    "word",
    [
        "li-ion", "5g", "c++", "c#", "tio2", "crispr-cas9", "tf/idf", "k", "a*", "na+/k+", "h.264", "co₂",
        "β-carotene", "2,4-dinitrophenol", "r&d", "c++11",
        "2-methyl-1,3-propanediol", ".net", "al", "can", "it", "naïve", "हिन्दी",
    ],
)  # fmt: skip
def test_clean_words_keeps(word):
    assert candidates(Grammar(["NN"], clean_words=True), f"{word}/NN") == [word]


@pytest.mark.parametrize(
    "word",
    [
        "42", "%", "x=y", "x+y", "x+1", "~he", "w(i)", "<br>", "w_i", "et", "al.", "e.g.", "e.g", "fig.",
        "the", "wherein", "http://example.org", "www.example.de", "me@example.org", "1993b", "pro-",
        "\\alpha",
    ],
)  # fmt: skip
def test_clean_words_bars(word):
    assert candidates(Grammar(["NN"], clean_words=True), f"{word}/NN") == []
    assert candidates(Grammar(["NN"]), f"{word}/NN") == [word]


def test_clean_words_admits_literals_and_rightly_tagged_function_words():
    grammar = Grammar(["NN '&'|'of'|CC NN", "NN NN"], clean_words=True)
    assert candidates(grammar, "oil/NN &/CC gas/NN") == ["oil & gas"]
    assert candidates(grammar, "oil/NN and/CC gas/NN") == ["oil and gas"]
    assert candidates(grammar, "field/NN of/NN view/NN") == ["field of view"]


@pytest.mark.parametrize(
    "pattern", ["", " ", "NN||JJ", "NN |", "*", "NN**", "(JJ|NN)* NN", "NN.*", "NN 'of", '"of"', "JJ*|NN"]
)
def test_bad_syntax_names_the_pattern(pattern):
    with pytest.raises(TtrError, match=re.escape(f'pattern "{pattern}"')):
        Grammar(["NN", pattern])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"patterns": []}, "one or more"),
        ({"patterns": "NN"}, "one or more"),
        ({"patterns": ["NN"], "trim": "said"}, "must be a list"),
        ({"patterns": ["NN"], "max_words": 0}, "at least 1"),
        ({"patterns": ["A|B* A" + " A|B" * 15], "max_words": 30}, "states"),
    ],
)
def test_bad_settings(arguments, message):
    with pytest.raises(TtrError, match=message):
        Grammar(**arguments)


def test_survives_pickling():
    assert candidates(pickle.loads(pickle.dumps(DEFAULT)), "such/JJ pumps/NNS") == ["pumps"]


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_regular_expressions(seed):
    rng = random.Random(seed)
    choices = {"A": ".A", "B": ".B", "C": ".C", "'x'": "x.", "'y'": "y."}
    patterns, expressions = [], []
    for _ in range(rng.randint(1, 4)):
        slots = [
            (rng.sample(list(choices), rng.randint(1, 3)), rng.choice(["", "", "*", "?", "+"]))
            for _ in range(rng.randint(1, 4))
        ]
        patterns.append(" ".join("|".join(slot) + times for slot, times in slots))
        expressions.append("".join(f"({'|'.join(map(choices.get, slot))}){times}" for slot, times in slots))
    max_words = rng.randint(1, 6)
    sentences = [
        [(rng.choice("wxyz"), rng.choice("ABCD")) for _ in range(rng.randrange(12))] for _ in range(20)
    ]

    expected, first = [], 0
    for sentence in sentences:
        kept = "".join(word for word, _ in sentence).replace("wzy", "...")
        for start in range(len(sentence)):
            for end in range(start + 1, min(start + max_words, len(sentence)) + 1):
                text = "".join(word + tag for word, tag in sentence[start:end])
                if "." not in kept[start:end] and re.fullmatch("|".join(expressions), text):
                    expected.append((first + start, end - start))
        first += len(sentence)
    assert spans(Grammar(patterns, max_words=max_words, trim=["w z y"]), sentences) == expected


def test_paper_patterns_miss_plural_compounds():
    assert len(set(PAPER_PATTERNS)) == 31
    found = candidates(Grammar(PAPER_PATTERNS), "fast/JJ heat/NN pumps/NNS")
    assert found == ["fast heat", "heat"]


@pytest.mark.parametrize(
    "text",
    [
        "parsing/VBG",
        "parsing/VBG algorithms/NNS",
        "hidden/VBN markov/NNP models/NNS",
        "machine/NN learning/VBG algorithms/NNS",
        "part/NN of/IN speech/NN tagging/VBG",
        "degrees/NNS of/IN freedom/NN",
        "text/NN to/IN speech/NN synthesis/NN",
        "weakly/RB supervised/VBN learning/NN",
        "5g/CD network/NN",
        "c++/SYM templates/NNS",
        "3d/CD printing/VBG",
        "tf/NN //HYPH idf/NN weighting/NN",
        "data/NNS sharing/VBG",
        "nearest/JJS neighbour/NN search/NN",
        "internal/JJ rate/NN of/IN return/NN",
        "carbon/NN capture/NN and/CC storage/NN",
        "li-ion/JJ batteries/NNS",
        "parkinson/NNP 's/POS disease/NN",
    ],
)
def test_default_grammar_takes(text):
    assert re.sub(r"/[A-Z]+", "", text) in candidates(DEFAULT, text)


@pytest.mark.parametrize("first", ["two/CD", "12/CD", "other/JJ", "using/VBG", "the/DT"])
def test_default_grammar_leaves_out(first):
    assert candidates(DEFAULT, f"{first} pumps/NNS") == ["pumps"]
