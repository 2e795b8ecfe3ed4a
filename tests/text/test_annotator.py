import random

import pyarrow as pa
import pytest

from ttr_spark.text.annotator import SCHEMA, TextAnnotator

PIECES = [
    *"cells The We works e.g. C. al. etc. no. 1 3.5 Li-ion HMMs isn’t É e\u0301 İ 😀 𝛼 电 www.a.org".split(),  # noqa: SIM905
    *'....,()"”?-•°。',
    *[" "] * 12,
    *["\n", "\n", "\u00a0", "\u200b", "\0", "long " * 9],
]


def random_paragraphs(seed):
    draw = random.Random(seed)
    return ["".join(draw.choices(PIECES, k=draw.choice([0, 1, 2, 3, 5, 8, 60]))) for _ in range(80)]


def annotate(paragraphs):
    return TextAnnotator().annotate(pa.array(paragraphs, pa.string())).to_pylist()


def test_one_sentence_in_full():
    assert annotate(["", "😀 Yes! The batteries aren’t cheap."])[1] == {
        "row": 1,
        "sentence": 1,
        "char_start": 7,
        "text": "The batteries aren’t cheap.",
        "tokens": ["The", "batteries", "are", "n’t", "cheap", "."],
        "tags": ["DT", "NNS", "VBP", "RB", "JJ", "."],
        "lemmas": ["the", "battery", "be", "not", "cheap", "."],
        "offsets": [0, 4, 14, 17, 21, 26],
    }


@pytest.mark.parametrize("paragraphs", [[], [""], [None], [" \n", "\u200b"]])
def test_nothing_to_annotate(paragraphs):
    batch = TextAnnotator().annotate(pa.array(paragraphs, pa.string()))
    assert (batch.num_rows, batch.schema) == (0, SCHEMA)


def test_slices_chunks_and_large_strings():
    paragraphs = ["Skipped é.", "Pumps fail.", None, "Valves leak."]
    expected = annotate(paragraphs[1:])
    for array in (
        pa.array(paragraphs)[1:],
        pa.array(paragraphs, pa.large_string())[1:],
        pa.chunked_array([paragraphs[1:2], paragraphs[2:]]),
    ):
        assert TextAnnotator().annotate(array).to_pylist() == expected


@pytest.mark.parametrize("seed", range(4))
def test_offsets_slice_out_the_text_and_nothing_is_lost(seed):
    paragraphs = random_paragraphs(seed)
    covered = [""] * len(paragraphs)
    for sentence in annotate(paragraphs):
        assert paragraphs[sentence["row"]].startswith(sentence["text"], sentence["char_start"])
        for token, offset, lemma in zip(
            sentence["tokens"], sentence["offsets"], sentence["lemmas"], strict=True
        ):
            assert token
            assert lemma
            assert sentence["text"].startswith(token, offset)
            covered[sentence["row"]] += token
    assert covered == [text.translate(dict.fromkeys(map(ord, " \n\0\u00a0\u200b"))) for text in paragraphs]


@pytest.mark.parametrize("seed", range(2))
def test_a_paragraph_does_not_depend_on_its_batch(seed):
    paragraphs = random_paragraphs(seed)
    alone = [sentence | {"row": row} for row, text in enumerate(paragraphs) for sentence in annotate([text])]
    assert annotate(paragraphs) == alone
