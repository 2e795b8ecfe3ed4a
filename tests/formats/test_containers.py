"""ZIP, XLSX and PDF, and ttr inspect."""

import io
import random
import sys
import zipfile
from datetime import date

import openpyxl
import pytest
from reading import outcomes, read

from ttr_spark.cli import main
from ttr_spark.formats import expansion
from ttr_spark.formats.pdf_corpus import without_running_heads
from ttr_spark.formats.records import Record


def archive(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return stream.getvalue()


def workbook(*sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def pdf(*lines):
    drawn = "BT /F 9 Tf 12 TL 20 700 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def test_an_archives_members_are_read_as_files_and_a_bad_one_costs_only_itself():
    inner = archive({"c.txt": "Sonar."})
    members = {
        "b.tsv": "id\ttext\nb\tRadar.",
        "a.png": b"\x89PNG",
        "__MACOSX/._b.tsv": "x",
        "d/": "",
        "d/e.zip": inner,
    }
    reject, *records = read("all.zip", archive(members))
    assert (reject.reason, reject.detail[:6]) == ("unsupported_format", "a.png:")
    assert records == [
        Record(1, "b", None, None, "Radar."),
        Record(2, "all.zip/d/e.zip/c", None, None, "Sonar."),
    ]


def test_archives_that_nest_or_expand_too_far_and_office_documents_are_rejected(monkeypatch):
    nested = archive({"a.txt": "Lidar."})
    for _ in range(4):
        nested = archive({"a.zip": nested})
    assert outcomes("a.zip", nested) == ["too_large"]
    assert outcomes("a.docx", archive({"[Content_Types].xml": "<a/>"})) == ["unsupported_format"]
    monkeypatch.setattr(expansion, "_SMALL_BYTES", 1000)
    assert outcomes("a.zip", archive({"a.txt": "a" * 1_000_000})) == ["too_large"]


def test_a_workbooks_sheets_of_records_are_read_under_their_title_rows():
    first = [["Search results"], [], ["ID", "Abstract", "Date"], [7, "Lidar.", date(2019, 5, 1)], []]
    data = workbook([["Query", "lidar"]], first, [["text", "id"], ["Radar.", "007"]])
    assert read("a.xlsx", data) == [
        Record(1, "7", None, 2019, "Lidar."),
        Record(2, "007", None, None, "Radar."),
    ]
    assert outcomes("a.xlsx", workbook([["sku", "price"], [1, 2]])) == ["no_text_column"]


def test_a_pdf_has_its_words_mended_and_its_references_cut():
    data = pdf("Heat pumps use evapo-", "rators to warm many houses.", "References", "Lee. Lidar.")
    assert outcomes("a.pdf", data) == ["Heat pumps use evaporators to warm many houses.\n"]
    assert outcomes("scan.pdf", pdf()) == ["no_text_layer"]


def test_running_heads_and_page_numbers_go():
    pages = [
        [f"Journal, page {n}", word, "Journal, page 1", word * 2, str(n)] for n, word in enumerate("abc")
    ]
    assert without_running_heads(pages) == [page[1:-1] for page in pages]


@pytest.mark.parametrize(
    ("module", "extra", "data"),
    [("pypdfium2", "pdf", pdf("A")), ("openpyxl", "xlsx", workbook())],
    ids=["pdf", "xlsx"],
)
def test_a_missing_extra_names_itself(monkeypatch, module, extra, data):
    monkeypatch.setitem(sys.modules, module, None)
    [reject] = read("a", data)
    assert (reject.reason, f"ttr-spark[{extra}]" in reject.detail) == ("missing_extra", True)


@pytest.mark.parametrize(
    "original",
    [archive({"a.txt": "Lidar.", "b.csv": "text\nRadar."}), workbook([["text"], ["Lidar."]]), pdf("Lidar.")],
    ids=["zip", "xlsx", "pdf"],
)
def test_damage_never_raises(original):
    chance = random.Random(4)
    for _ in range(200):
        data = bytearray(original)
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        assert read("a", bytes(data))


def test_inspect_shows_formats_columns_records_and_rejects(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("EID;Inhalt\n7;Lidar\x1b works.\n8;???\n")
    (tmp_path / "b.png").write_bytes(b"\x89PNG")
    assert main(["inspect", str(tmp_path), "--set", "text_column=Inhalt"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[:4] == [
        "a.csv: CSV or TSV",
        "  columns: id = 'EID', title = none, text = 'Inhalt', year = none",
        "  - 7 | no year | no title",
        "    Lidar  works.",
    ]
    assert {"  1 usable, 1 no_text", "b.png: unknown format"} <= set(lines)
    assert main(["inspect", str(tmp_path / "absent")]) == 2


def test_printing_survives_an_ascii_terminal(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("Café", encoding="utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert main(["inspect", str(tmp_path)]) == 0
    assert b"Caf\\xe9" in sys.stdout.buffer.getvalue()
