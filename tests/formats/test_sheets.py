import csv
import io
import sys
from datetime import datetime

import pyarrow as pa
import pytest

from ttr_spark.errors import TtrError
from ttr_spark.formats.labels import Label, read_labels
from ttr_spark.formats.sheets import write_sheet

TERMS = ["=cmd", "α-helix", "3-4", "#N/A"]
IDS = [-(2**63), 2**63 - 1, 1234567890123450000, 7]
ROWS = pa.table(
    {
        "term": TERMS,
        "label": pa.nulls(4, pa.string()),
        "frequency": [1200, 3, 2, 1],
        "example_1": ['A "b"; c,\nd.', "bell\x07here", "+1", None],
        "term_id": IDS,
    }
)


def test_a_csv_sheet_survives_excel(tmp_path):
    path = tmp_path / "sheet.csv"
    write_sheet(ROWS, path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfterm,label,")
    assert read_labels(path.name, path.read_bytes()) == []

    header, *rows = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
    for row in rows:
        row[:2] = row[0].replace("3-4", "03-Apr"), "term"
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows(row[::-1] for row in [header, *rows[::-1]])
    labels = read_labels(path.name, saved.getvalue().encode("cp1252", "replace"))
    mangled = ["=cmd", "?-helix", "03-Apr", "#N/A"]
    assert labels[::-1] == [Label(term, "term", term_id) for term, term_id in zip(mangled, IDS, strict=True)]


def test_a_workbook_holds_text_as_text_and_comes_back(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    path = tmp_path / "sheet.xlsx"
    write_sheet(ROWS, path)
    workbook = openpyxl.load_workbook(path)
    sheet = workbook.active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(term, "s") for term in TERMS]
    assert (sheet["C2"].value, sheet["D3"].value, sheet.freeze_panes) == (1200, "bell here", "A2")
    assert sheet["D2"].alignment.wrap_text
    [choices] = sheet.data_validations.dataValidation
    assert (choices.formula1, str(choices.sqref)) == ('"technology,term,invalid"', "B2:B5")

    sheet["B2"], sheet["B4"], sheet["A4"] = "invalid", "Technology", datetime(2024, 3, 4)
    workbook.save(path)
    assert read_labels(path.name, path.read_bytes()) == [
        Label("=cmd", "invalid", IDS[0]),
        Label("2024-03-04", "technology", IDS[2]),
    ]


def test_the_missing_extra_names_itself(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(TtrError, match=r"ttr-spark\[xlsx\]"):
        write_sheet(ROWS, tmp_path / "sheet.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["sheet.ods", "no-folder/sheet.csv"])
def test_a_bad_path_is_the_users_error(tmp_path, name):
    with pytest.raises(TtrError, match=name):
        write_sheet(ROWS, tmp_path / name)
