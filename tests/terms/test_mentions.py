import pyarrow as pa
from plain_method import element_id
from support import tagged_sentence

from ttr_spark.tables import SENTENCES, arrow_schema
from ttr_spark.terms.mentions import find_mentions
from ttr_spark.terms.patterns import Grammar


def mentions(*texts, context_column="tokens"):
    rows = [tagged_sentence(text, sentence=number) for number, text in enumerate(texts)]
    batch = pa.RecordBatch.from_pylist(rows, arrow_schema(SENTENCES.schema()))
    grammar = Grammar(["JJ? NN|NNS|NNP+"])
    return find_mentions(batch, grammar, min_characters=3, context_column=context_column, reach=2).to_pylist()


def test_nested_candidates_are_found_and_only_the_outer_stands_alone():
    found = mentions("Fuel/NN cell/NN stacks/NNS fail/VBP")
    assert {row["form"]: row["standalone"] for row in found} == {
        "fuel": False,
        "fuel cell": False,
        "fuel cell stacks": True,
        "cell": False,
        "cell stacks": False,
        "stacks": False,
    }


def test_offsets_count_code_points():
    [row] = mentions("😀/SYM is/VBZ µchip/NN ./.")
    assert (row["token"], row["words"], row["char_start"], row["char_end"]) == (2, 1, 5, 10)


def test_context_starts_at_the_edges_and_stays_in_the_sentence():
    found = mentions("It/PRP ends/VBZ", "The/DT heat/NN pump/NN Runs/VBZ", "So/RB on/IN")
    [row] = [row for row in found if row["form"] == "heat pump"]
    assert row["sentence"] == 1
    assert [row[name] for name in ("left_2", "left_1", "right_1", "right_2")] == [
        None,
        element_id("the", "DT"),
        element_id("runs", "VBZ"),
        None,
    ]


def test_context_can_be_lemmas():
    [row] = mentions("lidar/NN Runs/VBZ", context_column="lemmas")
    assert row["right_1"] == element_id("run", "VBZ")


def test_a_sentence_capital_is_no_part_of_the_spelling():
    found = mentions("Lidar/NN", "Markov/NNP", "TiO2/NN", "Li-ion/NN", "use/VB Radar/NN")
    assert [row["spelling"] for row in found] == [None, "Markov", "TiO2", "Li-ion", "Radar"]


def test_short_candidates_and_empty_batches():
    assert mentions("AI/NN works/VBZ") == []
    assert mentions() == []
