import io
import random
from collections import Counter

import pytest

from ttr_spark.errors import TtrError
from ttr_spark.formats.labels import Label, read_labels


def read(content, notify=None):
    return [(label.term, label.label) for label in read_labels("l.csv", content.encode(), notify)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("above", ["", "sep=,\r\n", "Our labels\r\n,,\r\n"])
def test_a_table_as_people_save_it(encoding, separator, above):
    content = above + "Note, LABEL ,Term\r\nx,Technology,naïve  Bayes\r\n\r\n"
    content += ",NA,unsure\r\n,,later\r\n,invalid ,null\r\n,TERM,NA"
    assert read_labels("l.csv", content.replace(",", separator).encode(encoding)) == [
        Label("naïve Bayes", "technology"),
        Label("null", "invalid"),
        Label("NA", "term"),
    ]


@pytest.mark.parametrize(
    ("values", "expected", "is_ambiguous"),
    [
        (["ｙｅｓ", "No."], ["technology", "other"], False),
        (["TRUE", "not a technology"], ["technology", "other"], False),
        (["0", "1.0", "2E+00"], ["invalid", "term", "technology"], False),
        (["0", "1"], ["other", "technology"], True),
    ],
)
@pytest.mark.parametrize("header", ["term,label\n", ""])
def test_label_values(header, values, expected, is_ambiguous):
    notes = []
    assert read(header + "".join(f"x,{value}\n" for value in values), notes.append) == [
        ("x", e) for e in expected
    ]
    assert ["read 1 as a technology" in note for note in notes] == [True] * is_ambiguous


def test_the_rd_tec_header_fixes_the_scale_and_its_ids_are_not_ours():
    header = (
        "#TERM_ID\tTERM_STRING\tTERM_ANNOTATION (0 FOR INVALID_TERM; 1 FOR VALID TERM; 2 FOR TECHNOLOGY TERM)"
    )
    content = f"{header}\n12\t#tag\t0\n13\tlexicon\t1\n"
    assert read_labels("gold", content.encode()) == [Label("#tag", "invalid"), Label("lexicon", "term")]


@pytest.mark.parametrize("header", ["", "Technologies\n", "Our list\n\nterm\n"])
def test_a_bare_list_means_technologies(header):
    terms = ["lidar", "1,3-butadiene synthesis", "nan"]
    assert read(header + "\n".join(terms)) == [(term, "technology") for term in terms]


def test_a_row_that_resembles_a_header_loses_nothing():
    assert read("lidar,technology\nkeyword,technology\n") == [
        ("lidar", "technology"),
        ("keyword", "technology"),
    ]
    assert read("term,technology\nlidar,yes\n") == [("lidar", "technology")]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_terms_may_begin_with_a_quote(separator):
    content = 'term,label\n"smart,0\n5 disk",1\n"deep" parser,2\n\'s gravity,0\n\'=x,0\n'.replace(
        ",", separator
    )
    assert [term for term, _ in read(content)] == ['"smart', '5 disk"', '"deep" parser', "'s gravity", "=x"]


@pytest.mark.parametrize("value", ["maybe", "-1", "3", "technology?"])
def test_an_unknown_label_names_file_row_and_value(value):
    with pytest.raises(TtrError) as error:
        read(f"term,label\n\nlidar,yes\nradar,{value}\n")
    assert f"l.csv has unknown labels: '{value}' in row 4" in str(error.value)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"term,frequency\nlidar,1\n", "row 1 has 'term', 'frequency'"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "Save it as .csv or .xlsx"),
        (b"PK\x03\x04 cut short", "workbook"),
        (b"lidar\nradar\nresult,no\n", "row 3 has a label"),
        (b"label\n2\n0\n", "labels but no terms"),
    ],
)
def test_unusable_files_say_why(data, message):
    with pytest.raises(TtrError, match=message):
        read_labels("l.csv", data)


@pytest.mark.parametrize(
    ("cell", "term_id"),
    [
        ("t-1234567890123456789", -1234567890123456789),
        ("t5", 5),
        ("1234567890123456789", 1234567890123456789),
        ("1234567890123450000", None),
        ("-1.23E+18", None),
        ("t9999999999999999999", None),
    ],
)
def test_a_term_id_is_kept_only_if_whole(cell, term_id):
    assert read_labels("l.csv", f"term_id;term;label\n{cell};??;term".encode()) == [
        Label("??", "term", term_id)
    ]


def test_a_workbook_with_notes_first_and_a_margin():
    openpyxl = pytest.importorskip("openpyxl")
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet()
    for row in [["Round 1"], [], [None, "Term", "Label"], [None, "lidar", 2], [None, 802.11, 1]]:
        sheet.append(row)
    stream = io.BytesIO()
    workbook.save(stream)
    assert read_labels("l.xlsx", stream.getvalue()) == [Label("lidar", "technology"), Label("802.11", "term")]


def test_any_text_gives_labels_or_a_message():
    pieces = [
        "term",
        "label",
        "term_id",
        "yes",
        "1",
        "x",
        '"',
        ",",
        ",",
        ";",
        "\t",
        "\n",
        "\n",
        "\0",
        "sep=",
        " ",
    ]
    rng = random.Random(3)
    seen = set()
    for _ in range(1000):
        try:
            seen.update(label for _, label in read("".join(rng.choices(pieces, k=rng.randrange(16)))))
        except TtrError:
            seen.add("error")
    assert seen == {"technology", "term", "error"}


@pytest.mark.slow
def test_rd_tec_as_published(data):
    labels = read_labels("gold", (data / "acl-rd-tec/_all_annotated_candid_term").read_bytes())
    assert Counter(label.label for label in labels) == {"invalid": 61_790, "term": 8195, "technology": 13_818}
