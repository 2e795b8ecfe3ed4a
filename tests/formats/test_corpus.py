import csv
import gzip
import io
import json
import random
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import outcomes, read

from ttr_spark.formats import csv_corpus, decoding, delimited, fields, json_objects, text_corpus
from ttr_spark.formats.corpus import read_records
from ttr_spark.formats.records import Columns, Record, Reject


def parquet(table, **options):
    stream = io.BytesIO()
    pq.write_table(table, stream, **options)
    return stream.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "It’s 5 µm.\nGood."),
        ("a.csv", 'id,text\na,"It’s 5 µm.\nGood."\n'),
        ("a.jsonl", '{"id": "a", "text": "It’s 5 µm.\\nGood."}\n\n'),
    ],
)
def test_encodings_line_ends_and_gzip_change_nothing(name, content, encoding, line_end):
    data = content.replace("\n", line_end).encode(encoding)
    expected = [Record(1, "a", None, None, "It’s 5 µm.\nGood.")]
    assert read(name, data) == expected
    assert read(name + ".GZ", gzip.compress(data)) == expected


def test_a_late_cp1252_byte_is_read():
    assert outcomes("a.csv", b"text\n" + b"plain\n" * 5000 + b"caf\xe9\n")[-1] == "café"


def test_a_text_files_id_keeps_its_folder():
    assert read("2020/v1.2.md", "Lidar.") == [Record(1, "2020/v1.2", None, None, "Lidar.")]


def test_the_stream_stays_open():
    stream = io.BytesIO(b"text\nLidar\n")
    assert len(list(read_records("a.csv", stream, Columns()))) == 1
    assert not stream.closed


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("above", ["", "sep=,\n", "Abstract\n\nExported in May, by us\n,,\n"])
def test_separators_and_rows_above_the_header(separator, above):
    content = above + 'Year,ABSTRACT,Doc ID\n2020,"A ""smart"" sensor",007\n,,\n\n'
    assert read("a.csv", content.replace(",", separator)) == [
        Record(1, "007", None, 2020, 'A "smart" sensor')
    ]


def test_what_the_csv_module_writes_comes_back():
    rng = random.Random(1)
    for _ in range(200):
        texts = ["a" + "".join(rng.choices('ab ,;"\n\\é', k=rng.randrange(12))) for _ in range(5)]
        stream = io.StringIO()
        writer = csv.writer(stream, delimiter=rng.choice(",;\t"), quoting=rng.choice([csv.QUOTE_ALL, 0]))
        writer.writerows([("id", "text", "year"), *((i, text, 2001) for i, text in enumerate(texts))])
        assert outcomes("a.csv", stream.getvalue()) == texts


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ('1,"open,2020\n2,b,2020\n3,c,2020\n', ["bad_quote", "b", "c"]),
        ('1,"open,2020\n2,b,2020\n3,"c, d",2020\n', ["bad_quote", "b", "c, d"]),
        ('1,a,2020\n2,"cut sho', ["a", "bad_quote"]),
        ('1,"Smart" sensor,2020\n2,a 5" disk,2020\n', ['"Smart" sensor', 'a 5" disk']),
        ('1,"a \\"smart\\", cheap one",2020\n', ['a "smart", cheap one']),
        ('1, "a, b" , 2020\n', ["a, b"]),
        ("1,a,b,2020\n2,short\n3,c,2020,,\n", ["ragged_row", "short", "c"]),
        ("1,a,2020\n\ufeffid,text,year\n2,b,2020\n", ["a", "b"]),
        ("1,,2020\n2,???,2020\n3,Laser,2020\n", ["no_text", "no_text", "Laser"]),
    ],
)
def test_a_bad_row_costs_only_itself(rows, expected):
    assert outcomes("a.csv", "id,text,year\n" + rows) == expected
    assert [item.position for item in read("a.csv", "id,text,year\n" + rows)] == [1, 2, 3][: len(expected)]


def test_quotes_in_unquoted_tsv_are_text():
    assert outcomes("a.tsv", 'id\ttext\n1\t"open\n2\tb\n3\ta disk of 5"\n') == ['"open', "b", 'a disk of 5"']


def test_a_quote_opened_on_every_line_takes_linear_time():
    assert outcomes("a.csv", "id,text\n" + 'x","y\n' * 10_000) == ["bad_quote"] * 10_000


def test_one_column_keeps_its_commas():
    assert outcomes("a.csv", "text\nCheap, fast; good\n") == ["Cheap, fast; good"]


def test_a_huge_cell_is_kept():
    text = "Fuel cells work.\n" * 70_000
    assert outcomes("a.csv", f'id,text\n1,"{text}"\n') == [text]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", f"id,text\n1,{'x' * 350}\n2,b\n", ["too_large", "b"]),
        ("a.jsonl", f'{{"text": "{"x" * 350}"}}\n{{"text": "b"}}', ["too_large", "b"]),
        ("a.txt", "x" * 350, ["too_large"]),
    ],
)
def test_a_record_over_the_limit_is_rejected(monkeypatch, name, content, expected):
    for module in (csv_corpus, decoding, delimited, fields, json_objects, text_corpus):
        monkeypatch.setattr(module, "MAX_RECORD_CHARACTERS", 100)
    assert outcomes(name, content) == expected


def test_web_of_science_keywords_are_not_the_id():
    content = "PT\tTI\tID\tAB\tPY\tUT\nJ\tLidar\tOPTICS\tIt works.\t2004\tWOS:1\t\n"
    assert read("savedrecs.txt", content.encode("utf-16")) == [Record(1, "WOS:1", "Lidar", 2004, "It works.")]


def test_a_table_is_known_by_its_header():
    assert outcomes("export.txt", "id;text\n1;a\n2;b\n") == ["a", "b"]
    assert outcomes("a.jsonl", '{"id":"","text":"","title":"A"}') == [""]


def test_empty_fields_fall_back_and_a_title_is_enough():
    content = "title,text,abstract,year,date\nA,,Short,,2001-02-03\nB,,[No abstract available],1999,\n"
    assert read("a.csv", content) == [Record(1, None, "A", 2001, "Short"), Record(2, None, "B", 1999, "")]


@pytest.fixture(params=["a.csv", "a.jsonl", "a.parquet"])
def unusual_file(request):
    row = {"Nr": "7", "Kopf": "Lidar", "Inhalt": "It works.", "Jahr": "2020"}
    content = {
        "a.csv": "Nr;Kopf;Inhalt;Jahr\n7;Lidar;It works.;2020\n",
        "a.jsonl": json.dumps(row),
        "a.parquet": parquet(pa.Table.from_pylist([row])),
    }
    return request.param, content[request.param]


def test_columns_can_be_mapped(unusual_file):
    records = read(*unusual_file, id="nr", title="Kopf", text="INHALT", year="Jahr")
    assert records == [Record(1, "7", "Lidar", 2020, "It works.")]


@pytest.mark.parametrize(
    ("columns", "reason", "setting"),
    [
        ({}, "no_text_column", "text_column"),
        ({"text": "Inhalt", "year": "An"}, "missing_column", "year_column"),
    ],
)
def test_a_missing_column_names_the_setting_and_the_columns(unusual_file, columns, reason, setting):
    [reject] = read(*unusual_file, **columns)
    assert (reject.position, reject.reason) == (None, reason)
    assert setting in reject.detail
    assert "'Nr', 'Kopf', 'Inhalt', 'Jahr'" in reject.detail


def test_json_lines_are_independent():
    lines = [
        '{"id": 1501.00010, "title": "Only a title"}',
        '{"id": "cut',
        "[1]",
        "[" * 100_000,
        '{"text": {"en": "x"}}',
        '{"Text": ["One.", "Two."], "year": NaN}',
        '{"text": "a\\u0000b \\ud83d c"}',
    ]
    content = "\n".join(lines)
    assert read("a.jsonl", content)[0] == Record(1, "1501.00010", "Only a title", None, "")
    assert outcomes("a.jsonl", content)[1:] == [
        *["bad_json"] * 3,
        "nested_value",
        "One.\n\nTwo.",
        "a b \ufffd c",
    ]


def test_parquet_types():
    not_utf8 = pa.array([b"caf\xe9", None]).view(pa.string())
    table = pa.table(
        {
            "id": [12.0, float("nan")],
            "title": pa.array(["A", "B"]).dictionary_encode(),
            "date": [date(2019, 5, 1), None],
            "text": not_utf8,
        }
    )
    assert read("part-0", parquet(table)) == [
        Record(1, "12", "A", 2019, "café"),
        Record(2, None, "B", None, ""),
    ]


def test_a_damaged_row_group_costs_only_its_rows():
    data = bytearray(parquet(pa.table({"text": ["a", "b", "c"]}), row_group_size=1, use_dictionary=False))
    start = pq.ParquetFile(io.BytesIO(data)).metadata.row_group(1).column(0).data_page_offset
    data[start : start + 8] = b"\xff" * 8
    first, damage, last = read("a.parquet", bytes(data))
    assert (first.text, damage.reason, last.position, last.text) == ("a", "corrupt_file", 3, "c")


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [("a.csv", "id,text\n", "{0},row {0}.\n"), ("a.jsonl", "", '{{"text": "row {0}."}}\n')],
)
def test_truncated_gzip_keeps_the_whole_records_before_the_cut(name, header, row):
    data = gzip.compress((header + "".join(row.format(i) for i in range(300))).encode())
    *texts, last = outcomes(name + ".gz", data[: len(data) // 2])
    assert len(texts) > 50
    assert texts == [f"row {i}." for i in range(len(texts))]
    assert last == "corrupt_file"


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.html", b"<html><article>Lidar.", "unsupported_format"),
        ("a.txt", b"PMID- 1\nTI  - Lidar\n", "unsupported_format"),
        ("a.txt", b"%PDF-1.4", "corrupt_file"),
        ("a.csv", bytes(range(256)), "binary_file"),
        ("a.csv", b"", "empty_file"),
        ("a.csv", b"id,text\n", "empty_file"),
        ("a.parquet", b"PAR1\x15 cut short", "corrupt_file"),
        ("a.json", b'[\n {\n  "text": "a', "bad_json"),
    ],
)
def test_an_unusable_file_is_one_reject(name, content, reason):
    assert [(item.position, item.reason) for item in read(name, content)] == [(None, reason)]


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.tsv", "a.jsonl", "a.parquet", "a.txt"])
def test_damaged_files_never_raise_and_give_text_that_arrow_takes(name):
    rows = [{"id": str(i), "text": 'A "b",\né', "date": "2020-01-02"} for i in range(4)]
    table = "id,text,date\n" + '1,"A ""b"",\né",2020-01-02\n' * 4
    original = {
        "a.csv": table.encode(),
        "a.csv.gz": gzip.compress(table.encode(), mtime=0),
        "a.tsv": table.replace(",", "\t").encode("utf-16"),
        "a.jsonl": "\n".join(map(json.dumps, rows)).encode(),
        "a.parquet": parquet(pa.Table.from_pylist(rows)),
        "a.txt": table.encode("utf-16"),
    }[name]
    rng = random.Random(2)
    for _ in range(300):
        data = bytearray(original)
        for _ in range(rng.randint(1, 4)):
            data[rng.randrange(len(data))] = rng.choice([rng.randrange(256), *b'"\n\0\xd8'])
        items = read(name, bytes(data[: rng.choice([None, rng.randrange(len(data))])]))
        texts = [
            item.detail if isinstance(item, Reject) else f"{item.id}{item.title}{item.text}" for item in items
        ]
        assert items
        assert "\0" not in "".join(pa.array(texts).to_pylist())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "records", "with_text"),
    [
        ("exports/scopus.csv", 8, 8),
        ("exports/lens-scholarly.csv", 8, 8),
        ("exports/openalex.csv", 8, 5),
        ("exports/wos-tab-utf16.txt", 50, 49),
        ("patents/uspto-sample.csv.gz", 10_000, 10_000),
        ("patents/neural-network.csv.gz", 3522, 3522),
        ("acl-full/2006.parquet", 1116, 1116),
    ],
)
def test_real_files(data, name, records, with_text):
    items = read(name, (data / name).read_bytes())
    assert all(isinstance(item, Record) and item.id and item.year for item in items)
    assert (len(items), sum(bool(item.text) for item in items)) == (records, with_text)
