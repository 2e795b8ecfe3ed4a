import csv

import pytest
from support import rows

from ttr_spark import TtrError, import_labels, suggest_labels
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.query.suggest import pool_query, with_cues


def read(path):
    return list(csv.DictReader(path.open(encoding="utf-8-sig", newline="")))


def test_the_sheet_has_counts_and_examples(small_workspace, tmp_path, ttr):
    out = tmp_path / "new" / "sheet.csv"
    code, printed, said = ttr(small_workspace, "labels", "suggest", "--out", out)
    assert (code, printed, f"ttr labels import {out}" in said) == (0, "", True)
    sheet = {row["term"]: row for row in read(out)}
    assert sorted(sheet) == sorted(term for (term,) in rows(small_workspace, "SELECT term FROM terms"))
    pump = sheet["heat pump"]
    assert (pump["label"], pump["frequency"], pump["documents"]) == ("", "3", "3")
    assert sorted(pump[f"example_{n}"] for n in (1, 2, 3)) == [
        "A [heat pump] warms the house.",
        "The [heat pump] is quiet.",
        "[Heat pumps] replace old boilers.",
    ]
    assert sheet["α-helix"]["example_3"] == ""


def test_the_first_batch_starts_from_cue_words(small_workspace, tmp_path):
    assert suggest_labels(tmp_path / "sheet.csv", workspace=small_workspace, top=1) == 1
    assert [row["term"] for row in read(tmp_path / "sheet.csv")] == ["hidden Markov model"]
    reader = WorkspaceReader(small_workspace)
    pool = with_cues(
        reader, reader.table(pool_query((1, 1), [])), ["technique", "boiler", "pump"]
    ).to_pylist()
    assert {row["term"] for row in pool if row["cued"]} == {
        "hidden Markov model",
        "old boilers",
        "heat",
        "heat pump",
    }


def test_no_labelled_term_is_suggested_even_before_a_run(workspace_copy, tmp_path):
    labelled = {term for (term,) in rows(workspace_copy, "SELECT term FROM scored_terms WHERE label NOTNULL")}
    said = []
    suggest_labels(tmp_path / "1.csv", workspace=workspace_copy, top=20, progress=said.append)
    first = [row["term"] for row in read(tmp_path / "1.csv")]
    assert (len(set(first) - labelled), said) == (20, [])

    (tmp_path / "done.tsv").write_text("".join(f"{term.upper()}\tterm\n" for term in first))
    import_labels(tmp_path / "done.tsv", workspace=workspace_copy)
    suggest_labels(tmp_path / "2.csv", workspace=workspace_copy, top=5000, progress=said.append)
    everything = {term for (term,) in rows(workspace_copy, "SELECT term FROM terms")}
    assert sorted(row["term"] for row in read(tmp_path / "2.csv")) == sorted(
        everything - labelled - set(first)
    )
    assert "has not learned from the latest labels" in said[0]


@pytest.mark.parametrize("label", ["technology", "hmm?"])
def test_a_sheet_with_labels_not_yet_imported_is_kept(small_workspace, tmp_path, label):
    sheet = tmp_path / "sheet.csv"
    suggest_labels(sheet, workspace=small_workspace)
    blank = sheet.read_bytes()
    suggest_labels(sheet, workspace=small_workspace)
    assert sheet.read_bytes() == blank
    sheet.write_bytes(filled := blank.replace(b"\nheat pump,,", f"\nheat pump,{label},".encode()))
    with pytest.raises(TtrError, match="so it is kept"):
        suggest_labels(sheet, workspace=small_workspace)
    assert sheet.read_bytes() == filled


def test_an_imported_sheet_is_replaced_until_no_term_is_left(small_copy, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("term,label\nheat pump,technology\n")
    import_labels(sheet, workspace=small_copy)
    suggest_labels(sheet, workspace=small_copy)
    rest = [row["term"] for row in read(sheet)]
    assert ("heat pump" in rest, "house" in rest) == (False, True)
    sheet.write_text("term,label\n" + "".join(f"{term},term\n" for term in rest))
    import_labels(sheet, workspace=small_copy)
    assert suggest_labels(tmp_path / "last.csv", workspace=small_copy) == 0
    assert not (tmp_path / "last.csv").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--out", "sheet.ods"], ".csv or .xlsx"), (["--out", "s.csv", "--top", 10**6], "1 to 5,000")],
)
def test_errors_exit_with_2(small_workspace, ttr, arguments, message):
    code, out, err = ttr(small_workspace, "labels", "suggest", *arguments)
    assert (code, out, message in err) == (2, "", True)
