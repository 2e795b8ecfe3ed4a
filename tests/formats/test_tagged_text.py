import random

import pytest
from reading import outcomes, read

from ttr_spark.formats.files import to_row
from ttr_spark.text.tagged import read_tagging


def word(index, form, universal="_", own="_", features="_", misc="_"):
    return f"{index}\t{form}\t_\t{universal}\t{own}\t{features}\t_\t_\t_\t{misc}\n"


def sentences(record):
    rows = read_tagging({"text": text, "tagging": tagging} for text, tagging in record.tagged)
    return [(row["text"], " ".join(row["tags"])) for row in rows]


def test_conllu_documents_multiword_tokens_and_hyphens():
    glued = "SpaceAfter=No"
    content = (
        "# newdoc id = a\n# meta::title = Cells\n# year = 2020\n"
        + word(1, "Li", own="NN", misc=glued)
        + word(2, "-", own="HYPH", misc=glued)
        + word(3, "ion", own="NN")
        + word(4, "cells", own="NNS")
        + word("5-6", "don't")
        + word(5, "do", own="VBP")
        + word(6, "n't", own="RB")
        + "\n# newdoc id = b\n"
        + word(1, "Pumps", "NOUN", features="Number=Plur")
        + word("1.1", "are")
    )
    first, second = read("corpus.txt", content)
    assert (first.id, first.title, first.year, second.id) == ("a", "Cells", 2020, "b")
    assert sentences(first) == [("Li-ion cells do n't", "JJ NNS VBP RB")]
    assert sentences(second) == [("Pumps", "NNS")]


def test_a_bad_line_costs_one_document():
    content = f"# newdoc\n{word(1, 'A', own='DT')}2 pump\n\n# newdoc\n{word(1, 'Pumps', own='NNS')}"
    assert outcomes("a.conllu", content) == ["bad_line", "Pumps"]


@pytest.mark.parametrize("line", ["{0}\t{1}\t{2}\n", "{0}\t{2}\t{1}\n", "{0}\t{2}\r\n"])
def test_vertical_columns_and_markup(line):
    pumps, stop, less = (
        line.format("Pumps", "pump", "NNS"),
        line.format(".", ".", "SENT"),
        line.format("<", "<", "SYM"),
    )
    content = '<doc id="a" title="R&amp;D" year="1999">\n<s>\n'
    content += f'<term class="x">\n{pumps}</term>\n<g/>\n{stop}</s>\n<s>\n{pumps}{less}</s>\n</doc>'
    [record] = read("corpus.xml", content)
    assert (record.id, record.title, record.year) == ("a", "R&D", 1999)
    assert sentences(record) == [("Pumps.", "NNS ."), ("Pumps <", "NNS SYM")]


def test_a_long_text_without_sentence_marks_is_cut():
    [record] = read("a.vert", "pump\tNN\n" * 2500)
    assert [len(text.split()) for text, _ in sentences(record)] == [1000, 1000, 500]


@pytest.mark.parametrize("name", ["a.conllu", "a.vert"])
def test_damage_ends_in_records_and_rejects_only(name):
    whole = {
        "a.conllu": f"# newdoc id = a\n{word(1, 'Li', own='NN', misc='SpaceAfter=No')}{word(2, '-', 'X')}\n"
        * 5,
        "a.vert": '<doc id="a">\n<s>\nLi\tli\tNN\n<g/>\n-\t-\tHYPH\n<g/>\n&amp;\t&\tCC\n</s>\n</doc>\n' * 5,
    }[name].encode()
    draw = random.Random(0)
    for _ in range(300):
        damaged = bytearray(whole)
        for _ in range(draw.randint(1, 8)):
            place = draw.randrange(len(damaged))
            damaged[place : place + draw.randint(0, 6)] = draw.choice(
                [b"", b"\t", b"\n", b"<", b"\0", b"\xff", b"&#0;", b"&#32;", b" "]
            )
        for row in (to_row(item, name) for item in read(name, bytes(damaged))):
            assert row.get("detail") or all(
                read_tagging(
                    {"text": text, "tagging": tagging}
                    for text, tagging in zip(row["paragraphs"], row["tagging"], strict=True)
                )
            )
