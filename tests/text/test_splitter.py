import textwrap

import pyarrow as pa
import pytest

from ttr_spark.text.annotator import TextAnnotator


def column(paragraph, name):
    return TextAnnotator().annotate(pa.array([paragraph]))[name].to_pylist()


@pytest.mark.parametrize(
    "marked",
    [
        "We don't use radar. |Lidar isn't cheap.",
        "Smith et al. use filters, e.g. Kalman filters (Fig. 2). |They work.",
        "It is due to Smith et al. |The proof is by J. R. Jones and Dr. Li.",
        "See U.S. Pat. No. 5,123,456 and FIG. 3. |Both apply.",
        "They took vitamin C. |Patients slept at 20 °C. |Nurses did not.",
        "It has nouns, verbs, etc. |Parsers need them.",
        "“Does it work?” she asked. |“It does.” |(It did not.) |Why? |Nobody knows!",
        "The soln. was cold. |mRNA was added. |p53 rose by 3.5.",
        "no capitals here. |we still split.",
        "It works.|The space is missing.",
        "1. Introduction\n|Current parsers are slow and need much memory.",
        "Heat Pump\n|Control is hard.",
        "no stop\n\n|next block",
        "We need:\n|• pumps\n|• valves",
        "See Mark A.\nGreenwood and Fig.\n2, e.g.\nKalman filters (Li et al.\n2003).\n|They work.",
        "电池。|电机。",
    ],
)
def test_sentences_end_at_the_bars(marked):
    assert column(marked.replace("|", ""), "text") == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("width", range(40, 101, 4))
def test_hard_wraps_end_no_sentence(width):
    sentences = [
        "We compare extended Kalman filters with Hidden Markov Models on 12 Wall Street Journal sections.",
        "Vitamin A levels follow Gaussian processes, as Monte Carlo runs over 300 Bayesian networks show.",
    ] * 3
    wrapped = textwrap.fill(" ".join(sentences), width)
    assert [text.replace("\n", " ") for text in column(wrapped, "text")] == sentences


def test_a_last_word_gives_up_its_full_stop():
    assert column("J. Li wrote it in C. We said no.", "tokens") == [
        ["J.", "Li", "wrote", "it", "in", "C", "."],
        ["We", "said", "no", "."],
    ]


def test_long_sentences_are_cut():
    assert [len(tokens) for tokens in column("word " * 501, "tokens")] == [250, 250, 1]
