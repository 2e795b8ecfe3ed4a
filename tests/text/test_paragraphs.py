import random

import pytest

from ttr_spark.text.paragraphs import cut_paragraphs


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Heat Pump", "Control is hard.", ["Heat Pump", "Control is hard."]),
        ("Heat\n pump", "", ["Heat pump"]),
        (None, " \n\n ", []),
        ("Heat Pump", "heat pump", ["Heat Pump"]),
        ("Heat Pump", "HEAT\nPUMP\n\ncontrol is hard.", ["Heat Pump", "control is hard."]),
        ("Heat Pump", "Heat pump. Control is hard.", ["Heat Pump", "Control is hard."]),
        ("Heat Pump", "Heat Pump Ann Lee", ["Heat Pump", "Ann Lee"]),
        ("Fuel cell", "Fuel cell stacks fail.", ["Fuel cell", "Fuel cell stacks fail."]),
        ("Fuel cell", "Fuel cells fail.", ["Fuel cell", "Fuel cells fail."]),
    ],
)
def test_the_title_comes_first_and_once(title, text, expected):
    assert cut_paragraphs(title, text) == expected


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028"])
def test_blank_lines_cut_and_other_line_ends_stay(end):
    assert cut_paragraphs(None, "a\nb\n \t\nc\n\n\n\nd\n".replace("\n", end)) == ["a\nb", "c", "d"]


def test_characters_are_normalised_but_not_flattened():
    text = "e\ufb03cient cafe\u0301 tech\xadno\xad\nlogy, 5 µm², TiO₂"
    assert cut_paragraphs("\ufb01lter", text) == ["filter", "efficient café technology, 5 µm², TiO₂"]


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("One. Two.", "\nThree. Four\nfive "),
        ('One. "Two."', " Smith et al.\nsee Fig. 2, e.g. J. Doe\nand "),
        ("one two", " "),
    ],
)
def test_a_long_block_is_cut_at_the_best_boundary(first, rest):
    tail = "x" * (4001 - len(first + rest))
    assert cut_paragraphs(None, first + rest + tail) == [first, (rest + tail).strip()]


def test_text_without_spaces_is_cut_hard():
    assert [len(piece) for piece in cut_paragraphs(None, "x" * 2_000_001)] == [4000] * 500 + [1]


def test_pieces_are_bounded_and_lose_nothing():
    rng = random.Random(5)
    parts = ["word", " ", ". ", ".\n", '."', "\n", "\n\n", "x" * 3000, " " * 3000]
    for _ in range(100):
        text = "".join(rng.choices(parts, [rng.random() ** 4 for _ in parts], k=60))
        pieces = cut_paragraphs(None, text)
        assert all(0 < len(piece) <= 4000 and piece == piece.strip() for piece in pieces)
        assert "".join("".join(pieces).split()) == "".join(text.split())
