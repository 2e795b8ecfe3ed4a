import pytest

from ttr_spark.errors import TtrError
from ttr_spark.formats.word_lists import read_stop_list, read_thesaurus


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_plain_stop_list(encoding):
    content = "# boilerplate\r\nterm\r\n\r\n Present  Invention # patents\r\n1,3-diène\r\nC#\r\n"
    assert read_stop_list("s.txt", content.encode(encoding)) == [
        "term",
        "Present Invention",
        "1,3-diène",
        "C#",
    ]


@pytest.mark.parametrize(
    "above", ["", "Term;Why\n", "Our list\n\nTerm;Why\n", "Our list\nTerm;Why\n", "```csv\n"]
)
def test_a_stop_list_in_the_first_column(above):
    assert read_stop_list("s.csv", f'{above}"a;b";noise\nnull;x, y\n'.encode()) == ["a;b", "null"]


def test_a_stop_list_in_a_named_column():
    assert read_stop_list("s.csv", b"why,phrase\nnoise,et al\nvague,term\n") == ["et al", "term"]


@pytest.mark.parametrize(
    "content",
    [
        "label\treplace by\nhmm\thidden Markov model\nresult\t\n",
        "id\tlabel\treplace by\n1\thmm\thidden Markov model\n2\tresult\n",
        "Our thesaurus\n\nPreferred;Variant\nhidden Markov model;hmm\n;result\n",
        "# acronyms, mostly\nhmm,hidden Markov model\nresult,\n",
    ],
)
def test_thesaurus_forms(content):
    assert read_thesaurus("t.txt", content.encode()) == [("hmm", "hidden Markov model"), ("result", "")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hmm -> hidden Markov model\n", "two columns"),
        ("a,b,c\n", "two columns"),
        ("pv,photovoltaics\npv,present value\n", "in row 1 and by 'present value' in row 2"),
    ],
)
def test_an_unclear_thesaurus_is_refused(content, message):
    with pytest.raises(TtrError, match=message):
        read_thesaurus("t.csv", content.encode())
