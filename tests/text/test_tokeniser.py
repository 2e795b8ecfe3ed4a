import time

import pyarrow as pa
import pytest

from ttr_spark.text.strings import to_bytes
from ttr_spark.text.tokeniser import tokenise


def tokens_of(*paragraphs):
    tokens = tokenise(*to_bytes(pa.array(paragraphs)))
    return tokens.words.take(tokens.word_ids).to_pylist()


@pytest.mark.parametrize(
    "word",
    [
        *("Li-ion", "5G", "TiO2", "C++", "C#", "C++11", "C++-based", "A*", "Ca2+", "CRISPR-Cas9", "µm"),
        *("3.5", "1,000", "802.11n", "1,3-butadiene", "H.264", "R&D", "TCP/IP", "Node.js", ".NET", "O'Neill"),
        *(
            "e.g.",
            "i.e",
            "U.S.",
            "U.S.-based",
            "Ph.D.",
            "Fig.",
            "non\u2011linear",
            "nai\u0308ve",
            "हिन्दी",
            "👍🏽",
        ),
        *("https://example.org/a_(b)?c=1&d=2.5", "www.example.org", "10.1000/xyz.123", "a.b@example.org"),
    ],
)
def test_stays_whole(word):
    assert tokens_of(f"{word} ({word}), “{word}”") == [word, "(", word, ")", ",", "“", word, "”"]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("don't isn’t CAN'T cannot", "do n't is n’t CA N'T can not"),
        ("Zipf's Bayes’s users' we've 'models'", "Zipf 's Bayes ’s users ' we 've ' models '"),
        ("cells[12]{a}", "cells [ 12 ] { a }"),
        ("fast—cheap--good–new", "fast — cheap -- good – new"),
        ("input/output pre- and 5% x=1,2", "input / output pre - and 5 % x = 1 , 2"),
        ("works.The end... See www.example.org.", "works . The end ... See www.example.org ."),
        ("in C++. Of Al. In 2020.", "in C++ . Of Al . In 2020 ."),
        ("😀cell😀😀", "😀 cell 😀 😀"),
    ],
)
def test_splits(text, tokens):
    assert tokens_of(text) == tokens.split()


@pytest.mark.parametrize("space", "\t\r\n\0\x85\u00a0\u2009\u200b\u200d\u2028\u202f\u2060\u3000\ufeff")
def test_every_space_separates(space):
    assert tokens_of(f"{space}www.a.org{space}machine{space}learning") == ["www.a.org", "machine", "learning"]


def test_words_do_not_join_across_paragraphs():
    assert tokens_of("heat", "", "pump") == ["heat", "pump"]


@pytest.mark.parametrize(
    "unit", ["x", "a.", "a-", "1,", "1.", "a+", "a'", "www.", "(", "a@", "\u0301", "can", "1)"]
)
def test_time_is_linear(unit):
    text = unit * 50_000 + "§"
    started = time.process_time()
    assert "".join(tokens_of(text)) == text
    assert time.process_time() - started < 3
