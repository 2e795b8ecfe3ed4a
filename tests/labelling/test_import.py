import csv
import io
from datetime import UTC, datetime

import pytest
from support import rows, run, write_jsonl

from ttr_spark import LabelImport, TtrError, explain, import_labels, suggest_labels
from ttr_spark.formats.mangling import is_mangled
from ttr_spark.workspace.folder import hold_workspace

STORED = "SELECT term, label FROM labels WHERE imported ORDER BY term, label"


def take(workspace, text, by="ana"):
    path = workspace.parent / "given.csv"
    path.write_text(f"term,label\n{text}\n")
    return import_labels(path, workspace=workspace, by=by)


def files(workspace):
    return {path: path.read_bytes() for path in workspace.rglob("*") if path.is_file()}


def test_a_sheet_comes_back_from_a_german_excel(small_copy, tmp_path, ttr):
    sheet = tmp_path / "sheet.csv"
    suggest_labels(sheet, workspace=small_copy)
    labels = {"α-helix": "Term", "SEPT2": "term", "heat pump": "TECHNOLOGY ", "house": "invalid"}
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=";")
    writer.writerow(["notes", "term_id", "Label", "Term"])
    for row in list(csv.DictReader(sheet.open(encoding="utf-8-sig", newline="")))[::-1]:
        term_id = "4,61169E+18" if row["term"] == "house" else row["term_id"]
        writer.writerow(
            ["geprüft", term_id, labels.get(row["term"]), row["term"].replace("SEPT2", "02. Sep")]
        )
    sheet.write_bytes(saved.getvalue().encode("cp1252", "replace"))

    start = datetime.now(UTC)
    code, out, err = ttr(small_copy, "labels", "import", sheet, "--by", "Ana Ñ")
    assert (code, out) == (0, "Labelled terms: 4 new, 0 changed, 0 unchanged.\n")
    assert "'02. Sep' is 'SEPT2'" in err
    assert f"ttr run --workspace {small_copy}" in err
    assert rows(small_copy, STORED) == sorted((term, label.strip().lower()) for term, label in labels.items())
    [(by, at, source)] = rows(small_copy, "SELECT DISTINCT labelled_by, labelled_at, source FROM labels")
    assert (by, source, start <= at <= datetime.now(UTC)) == ("Ana Ñ", str(sheet), True)


def test_a_workbook_comes_back_with_a_date_and_a_retyped_term(small_copy, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    sheet = tmp_path / "sheet.xlsx"
    suggest_labels(sheet, workspace=small_copy)
    workbook = openpyxl.load_workbook(sheet)
    edits = {"SEPT2": (datetime(2024, 9, 2), "term"), "pump": ("air pump", "technology")}
    for term, label, *_ in workbook.active.iter_rows(min_row=2):
        term.value, label.value = edits.get(term.value, (term.value, None))
    workbook.save(sheet)
    said = []
    assert import_labels(sheet, workspace=small_copy, progress=said.append).unknown_terms == ["air pump"]
    assert rows(small_copy, STORED) == [("SEPT2", "term"), ("air pump", "technology")]
    assert "'air pump', not 'pump'" in said[-1]


@pytest.mark.parametrize(
    ("cell", "term", "expected"),
    [
        *((cell, "SEPT2", True) for cell in ("2-Sep", "Sep-02", "02.09.2024", "45537", "2024-09-02", "")),
        *((cell, "2e3", True) for cell in ("2000", "2,00E+03", "#NAME?", "WAHR", "3:00 PM")),
        *((cell, "α-helix", True) for cell in ("?-helix", "a-helix", "Î±-helix", "-helix")),
        *((cell, "α-helix", False) for cell in ("β-sheet", "double helix")),
        *((cell, "pump", False) for cell in ("5G", "e", "decoder", "3D marker", "3 decoders", "march")),
    ],
)
def test_mangling_is_told_from_typing(cell, term, expected):
    assert is_mangled(cell, term) is expected


def test_importing_twice_changes_nothing(small_copy):
    text = "heat pump,technology\nHeat-Pumps,term\nwarp drive,technology\nhouse,"
    first = take(small_copy, text)
    assert (first.added, first.unknown_terms) == (2, ["warp drive"])
    assert [(row["label"], row["overruled"]) for row in first.conflicts] == [("technology", "term")]
    before = files(small_copy)
    second = take(small_copy, text)
    assert (second.added, second.changed, second.unchanged) == (0, 0, 2)
    assert files(small_copy) == before


def test_the_later_label_stands_and_every_opinion_is_kept(small_copy, ttr):
    take(small_copy, "hidden Markov model,technology\nhouse,invalid")
    result = take(small_copy, "HMM,term\nhouses,invalid", by="bo")
    assert (result.added, result.changed, result.unchanged) == (0, 1, 1)
    [conflict] = result.conflicts
    assert (conflict["label"], conflict["overruled"], conflict["labelled_by"]) == (
        "term",
        "technology",
        "ana",
    )
    assert len(rows(small_copy, STORED)) == 4

    (small_copy.parent / "again.csv").write_text("term,label\nHMM,technology\nwarp drive,term\n")
    out = ttr(small_copy, "labels", "import", small_copy.parent / "again.csv", "--by", "ana")[1]
    assert ["HMM", "technology", "term", "bo"] in [line.split()[:4] for line in out.splitlines()]
    assert "Unknown terms: 1" in out
    history = explain("HMM", workspace=small_copy).labels
    assert [(row["labelled_by"], row["label"]) for row in history] == [
        ("ana", "technology"),
        ("bo", "term"),
        ("ana", "technology"),
    ]


def test_a_file_with_no_label_says_so(small_copy, tmp_path):
    sheet = tmp_path / "sheet.csv"
    suggest_labels(sheet, workspace=small_copy)
    said = []
    assert import_labels(sheet, workspace=small_copy, progress=said.append) == LabelImport(0, 0, 0, [], [])
    run(workspace=small_copy, labels=sheet, progress=said.append)
    assert sum("has no label filled in" in message for message in said) == 2


def test_refusals_change_nothing(small_copy, tmp_path):
    before = files(small_copy)
    with pytest.raises(TtrError, match="'maybe' in row 3"):
        take(small_copy, "house,invalid\nheat pump,maybe")
    with pytest.raises(TtrError, match="Cannot read the label file"):
        import_labels(tmp_path / "none.csv", workspace=small_copy)
    with hold_workspace(small_copy), pytest.raises(TtrError, match="Another ttr is writing"):
        take(small_copy, "house,invalid")
    with pytest.raises(TtrError, match="not a ttr workspace"):
        take(tmp_path / "typo", "house,invalid")
    assert (files(small_copy), (tmp_path / "typo").exists()) == (before, False)


def test_labels_re_score_without_the_text_and_outlive_a_rebuild(small_copy, tmp_path):
    labelled = "SELECT term, label FROM scored_terms WHERE label IS NOT NULL ORDER BY term"
    take(small_copy, "heat pump,technology\nHMM,technology\nhouse,invalid\nwarp drive,technology")
    text = {
        name: files(small_copy / name) for name in ("records", "sentences", "mentions", "context_vectors")
    }
    assert list(run(workspace=small_copy).stage_seconds) == ["reference_terms", "knn_scores", "scored_terms"]
    assert {name: files(small_copy / name) for name in text} == text
    kept = [("heat pump", "technology"), ("hidden Markov model", "technology"), ("house", "invalid")]
    assert rows(small_copy, labelled) == kept

    # New text, another label file, and settings that change every term's id.
    more = write_jsonl(tmp_path / "more.jsonl", {"d": "The warp drive is fast."})
    (tmp_path / "file.csv").write_text("term,label\nhouse,technology\nfuel,term\n")
    run(more, workspace=small_copy, labels=tmp_path / "file.csv", config="paper")
    assert rows(small_copy, labelled) == [
        ("fuel", "term"),
        ("heat pump", "technology"),
        ("hmm", "technology"),
        ("house", "invalid"),
        ("warp drive", "technology"),
    ]
    assert explain("Warp Drive", workspace=small_copy).scores["label"] == "technology"
    assert "which is not merged" in explain("heat-pump", workspace=small_copy).absent_because
