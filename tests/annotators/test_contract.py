"""What the later stages rely on, from both annotators."""

import random
from collections import defaultdict

import pytest

from ttr_spark.annotators import SENTENCE_SCHEMA, choose_annotator

PLAIN = "The cheap laser uses batteries. The neural parser improves Networks."
SENTENCES = {
    "We don't use radar. Lidar isn't cheap.": ["We don't use radar.", "Lidar isn't cheap."],
    "Smith et al. use filters, e.g. Kalman filters (Fig. 2). They work.": [
        "Smith et al. use filters, e.g. Kalman filters (Fig. 2).",
        "They work.",
    ],
    "Lee et al. (2003) agree; see Fig. 3 for more.": ["Lee et al. (2003) agree; see Fig. 3 for more."],
    "It has (a) a rotor, (b) a hub and (c) a tower.": ["It has (a) a rotor, (b) a hub and (c) a tower."],
    "J. Smith got 3.5 volts. Is it safe? It is!": ["J. Smith got 3.5 volts.", "Is it safe?", "It is!"],
    "We say “it works.” Nobody agrees.": ["We say “it works.”", "Nobody agrees."],
    "  A heat\npump works.\u00a0It is quiet. ": ["A heat\npump works.", "It is quiet."],
    "Lidar.": ["Lidar."],
}
TOKENS = {
    "We test Li-ion batteries, 5G networks, TiO2 films, C++ templates and CRISPR-Cas9 editing.": (
        "We test Li-ion batteries , 5G networks , TiO2 films , C++ templates and CRISPR-Cas9 editing ."
    ),
    "Radar [12] and “sonar” {work} (LFP).": "Radar [ 12 ] and “ sonar ” { work } ( LFP ) .",
    "machine\u00a0learning and machine\u2009learning": "machine learning and machine learning",
    "The rotor’s hub isn't cheap.": "The rotor ’s hub is n't cheap .",
    "It cannot be in C++.": "It can not be in C++ .",
    "R&D on TCP/IP input/output by O'Neill.": "R&D on TCP/IP input / output by O'Neill .",
    "It costs 1,000 or 3.5 units, e.g. here.": "It costs 1,000 or 3.5 units , e.g. here .",
    "😀 Li-ion (LFP) cells use 𝛼-phase films. 😀 They work.": (
        "😀 Li-ion ( LFP ) cells use 𝛼-phase films . 😀 They work ."
    ),
}
EMPTY = ["", " \n ", "\u00a0", None]
PIECES = [
    *[
        "laser",
        "The",
        "et al.",
        "Fig. 3",
        "C++",
        "n't",
        "'s",
        "İ",
        "ß",
        "e\u0301",
        "中文。",
        "$1",
        "\\",
        "U.S.",
    ],
    *" \n\t\u00a0\u2009.!?;,-+'\"()[]“”’😀𝛼\uf050\uf051\uf056\uf057╔╦",
    *[" "] * 12,
    ". ",
]
_random = random.Random(0)
NOISE = ["".join(_random.choices(PIECES, k=_random.randint(1, 40))) for _ in range(300)]
LONG = ["Fuel cells work. " * 235, "x" * 4000, "." * 4000]
TEXTS = list(dict.fromkeys([PLAIN, *SENTENCES, *TOKENS, *EMPTY, *NOISE, *LONG]))
BIG_ID = 2**62


@pytest.fixture(scope="module", params=["builtin", "spark-nlp"])
def annotated(request, spark):
    model = str(request.getfixturevalue("perceptron")) if request.param == "spark-nlp" else None
    rows = [(text, BIG_ID + number, number % 3) for number, text in enumerate(TEXTS)]
    paragraphs = spark.createDataFrame(rows, "text string, text_id long, paragraph int")
    return choose_annotator(request.param, model).annotate(paragraphs)


@pytest.fixture(scope="module")
def sentences(annotated):
    by_text = defaultdict(list)
    for row in sorted(annotated.collect()):
        by_text[TEXTS[row.text_id - BIG_ID]].append(row)
    return by_text


def test_columns(annotated):
    assert ", ".join(f"{name} {kind}" for name, kind in annotated.dtypes) == SENTENCE_SCHEMA.replace(
        "long", "bigint"
    )


def test_nothing_is_shuffled(annotated, capsys):
    annotated.explain()
    plan = capsys.readouterr().out
    assert "Arrow" in plan
    assert "Exchange" not in plan


def test_tags_and_lemmas(sentences):
    first, second = sentences[PLAIN]
    assert first.tags == ["DT", "JJ", "NN", "VBZ", "NNS", "."]
    assert first.lemmas == ["the", "cheap", "laser", "use", "battery", "."]
    assert (second.sentence, second.char_start, second.offsets) == (1, 32, [0, 4, 11, 18, 27, 35])
    assert second.lemmas[:4] == ["the", "neural", "parser", "improve"]


@pytest.mark.parametrize("text", SENTENCES)
def test_sentences(sentences, text):
    assert [row.text for row in sentences[text]] == SENTENCES[text]


@pytest.mark.parametrize("text", TOKENS)
def test_tokens(sentences, text):
    assert [token for row in sentences[text] for token in row.tokens] == TOKENS[text].split()


def test_blank_paragraphs_give_no_rows(sentences):
    assert [sentences[text] for text in EMPTY] == [[]] * len(EMPTY)


def test_a_long_paragraph_keeps_all_its_sentences(sentences):
    assert [row.text for row in sentences[LONG[0]]] == ["Fuel cells work."] * 235


def test_offsets_count_code_points_and_slice_out_the_text(sentences):
    for text, rows in sentences.items():
        assert [row.sentence for row in rows] == list(range(len(rows)))
        for row in rows:
            assert row.paragraph == TEXTS.index(text) % 3
            assert text[row.char_start :].startswith(row.text)
            assert len(row.tokens) == len(row.tags) == len(row.lemmas) > 0
            assert all(lemma == lemma.lower() != "" for lemma in row.lemmas)
            end = 0
            for token, offset in zip(row.tokens, row.offsets, strict=True):
                assert offset >= end
                end = offset + len(token)
                assert row.text[offset:end] == token


def test_no_letter_is_lost_or_repeated(sentences):
    for text in filter(None, TEXTS):
        kept = "".join(token for row in sentences[text] for token in row.tokens)
        assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))
