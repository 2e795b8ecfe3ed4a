"""The formats of bibliographic databases and of full-text tools. The samples are model-written."""

import gzip
import json
import random

import pyarrow as pa
import pytest
from reading import outcomes, read

from ttr_spark.formats import json_objects, xml_elements
from ttr_spark.formats.records import Record, Reject

RIS = """Provider: A Library

TY  - JOUR
ID  - 1
T1  - Heat pumps
N2  - They warm
houses.
Y1  - 2019/05/01/
DO  - 10.1/a
ER  -

TY  - CONF
TI  - Lidar
PY  - 2004
ER  -
"""
WOS = """FN Web of Science
VR 1.0
PT J
TI Heat
   pumps
ID KEYWORDS
AB They warm houses.
CR Cited A, 1999
   AB initio
PY 2019
UT 10.1/a
ER

PT J
TI Lidar
EA MAY 2004
ER

EF
"""
PUBMED = """<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD" "absent.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID>
<DateRevised><Year>2022</Year></DateRevised>
<Article><Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate>
</JournalIssue></Journal>
<ArticleTitle>TiO<sub>2</sub> films</ArticleTitle>
<Abstract><AbstractText>They <i>work</i> well.</AbstractText><AbstractText>And&nbsp;last.</AbstractText>
<CopyrightInformation>Ours.</CopyrightInformation></Abstract></Article>
<CommentsCorrectionsList><PMID>8</PMID></CommentsCorrectionsList></MedlineCitation></PubmedArticle>
</PubmedArticleSet>"""
JATS = """<!-- made by a tool --><article><front><article-meta><article-id pub-id-type="doi">7</article-id>
<title-group><article-title>TiO<sub>2</sub> films</article-title></title-group>
<pub-date><year>1998</year></pub-date>
<abstract><p>They work<xref ref-type="bibr">[1]</xref> well.</p></abstract></article-meta></front>
<body><sec><p>And<disp-formula>x=1</disp-formula>last.</p><fig><caption><p>A plot.</p></caption></fig>
</sec></body>
<back><ack><p>Thanks.</p></ack><ref-list><article-title>Other</article-title><year>1970</year></ref-list></back>
</article>"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>
<fileDesc><titleStmt><title>TiO2 films</title></titleStmt>
<publicationStmt><date when="1998-02-03"/></publicationStmt>
<sourceDesc><idno type="DOI">7</idno></sourceDesc></fileDesc>
<profileDesc><abstract><div><p>They work <ref type="bibr">(Lee, 1970)</ref> well.</p>
</div></abstract></profileDesc>
</teiHeader><text><body><div><p><s>And</s><s>last.</s></p></div><note><p>A footnote.</p></note></body>
<back><listBibl><title>Other</title><date when="1970"/></listBibl></back></text></TEI>"""
OBJECTS = [{"id": "a", "text": "One, [two]."}, {"id": "b", "text": "Three."}]


@pytest.mark.parametrize("content", [RIS, WOS], ids=["ris", "wos"])
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_tagged_exports(content, encoding, line_end):
    assert read("savedrecs.txt", content.replace("\n", line_end).encode(encoding)) == [
        Record(1, "10.1/a", "Heat pumps", 2019, "They warm houses."),
        Record(2, None, "Lidar", 2004, ""),
    ]


def test_a_tagged_export_that_is_cut_short_keeps_its_whole_records():
    assert outcomes("a.ris", RIS[:-12]) == ["They warm houses.", "corrupt_file"]


@pytest.mark.parametrize("content", [PUBMED, JATS, TEI], ids=["pubmed", "jats", "tei"])
def test_xml_gives_the_articles_own_fields_and_its_running_text(content):
    expected = [Record(1, "7", "TiO2 films", 1998, "They work well.\n\nAnd last.")]
    assert read("download", content) == expected
    assert read("a.xml.gz", gzip.compress(content.encode("utf-16"))) == expected


def test_damaged_xml_keeps_the_records_before_the_damage():
    paper = "<TEI><text><body><p>Lidar.</p></body></text></TEI>"
    assert outcomes("a.xml", f"<teiCorpus>{paper}{paper}<TEI>&") == ["Lidar.", "Lidar.", "corrupt_file"]


def test_xml_never_reads_an_outside_entity(tmp_path):
    (tmp_path / "secret").write_text("Hush")
    declared = f'<!DOCTYPE Paper [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    paper = '<Paper uid="P1"><Section><Paragraph>A &x;</Paragraph></Section></Paper>'
    assert read("a.xml", paper.replace("&x;", "b")) == [Record(1, "P1", None, None, "A b")]
    assert outcomes("a.xml", declared + paper) == ["corrupt_file"]


@pytest.mark.parametrize(
    "content",
    [
        '<!DOCTYPE Paper [<!ENTITY a "aaaaaaaaaa">]><Paper>' + "&a;" * 200 + "</Paper>",
        "<Paper>" + "<a>" * 300,
        '<Paper uid="' + "a" * 3_000_000,
    ],
    ids=["entities", "depth", "tag"],
)
def test_xml_over_a_limit_is_rejected(monkeypatch, content):
    monkeypatch.setattr(xml_elements, "MAX_RECORD_CHARACTERS", 1000)
    assert outcomes("a.xml", content) == ["too_large"]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("value", [OBJECTS, {"meta": {}, "results": OBJECTS}])
def test_json_arrays_and_api_responses(monkeypatch, value, indent):
    monkeypatch.setattr(json_objects, "_CHARACTERS_PER_READ", 7)
    assert outcomes("works", json.dumps(value, indent=indent)) == ["One, [two].", "Three."]


@pytest.mark.parametrize(("cut", "expected"), [(1, ["One, [two].", "Three."]), (5, ["One, [two]."])])
def test_an_array_that_is_cut_short_says_so(cut, expected):
    assert outcomes("a.json", json.dumps(OBJECTS)[:-cut]) == [*expected, "bad_json"]


def test_openalex_and_arxiv():
    lines = [
        '{"id": "W1", "display_name": "A", "abstract_inverted_index": {"b": [10, 2], "a": [0], "c": [9]}}',
        '{"id": "W2", "display_name": "A", "abstract_inverted_index": null, "publication_year": 2020}',
        '{"id": "0704.0004", "abstract": "B", "update_date": "2015-01-01", '
        '"versions": [{"created": "Sat, 31 Mar 2007 03:16:14 GMT"}]}',
    ]
    assert read("part_000", "\n".join(lines)) == [
        Record(1, "W1", "A", None, "a b c b"),
        Record(2, "W2", "A", 2020, ""),
        Record(3, "0704.0004", None, 2007, "B"),
    ]


@pytest.mark.parametrize(
    "content", [RIS, WOS, PUBMED, JATS, TEI, json.dumps(OBJECTS, indent=1)], ids=lambda content: content[:9]
)
def test_damage_ends_in_records_and_rejects_only(content):
    chance = random.Random(3)
    for _ in range(300):
        data = bytearray(content.encode())
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.choice([chance.randrange(256), *b'<>&"[{\n\0'])
        items = read("a.txt", bytes(data[: chance.choice([None, chance.randrange(len(data))])]))
        assert len(pa.array(item.detail if isinstance(item, Reject) else item.text for item in items))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "records", "with_text"),
    [
        ("wos-tagged.txt", 8, 7),
        ("example.ris", 25, 25),
        *((name, 1, 1) for name in ("pubmed.xml", "pone.0000217.nxml", "N18-3011.tei.xml", "N18-3011.pdf")),
    ],
)
def test_real_exports(data, name, records, with_text):
    items = read("download", (data / "exports" / name).read_bytes())
    assert all(isinstance(item, Record) for item in items)
    assert (len(items), sum(bool(item.text) for item in items)) == (records, with_text)


def test_a_word_processors_spaces_and_dashes_in_ris():
    assert read("a.ris", RIS.replace("T1  - ", "T1\xa0\xa0–\xa0")) == read("a.ris", RIS)
