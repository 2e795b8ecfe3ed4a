import csv
import subprocess
import sys

import pytest
from support import EXAMPLES, rows, run

from ttr_spark.cli import main
from ttr_spark.tables import SCORED_TERMS


def ttr(capture, workspace, *arguments):
    code = main([*map(str, arguments), "--workspace", str(workspace)])
    return code, *capture.readouterr()


def test_export_writes_all_rows_best_first(example_workspace, tmp_path, capsys):
    out = tmp_path / "new" / "terms.csv"
    assert ttr(capsys, example_workspace, "export", "--out", out)[:2] == (0, "")
    exported = list(csv.DictReader(out.open(newline="", encoding="utf-8")))
    assert list(exported[0]) == SCORED_TERMS.names
    assert [(row["term"], int(row["term_id"])) for row in exported] == rows(
        example_workspace, "SELECT term, term_id FROM scored_terms ORDER BY rank"
    )
    ttr(capsys, example_workspace, "export", "--out", out, "--top", 3)
    assert len(out.read_text().splitlines()) == 4


def test_sql_prints_a_table_or_csv(example_workspace, capfd):
    query = "SELECT doc_id, year FROM documents WHERE doc_id = 'demo-01'"
    assert ttr(capfd, example_workspace, "sql", query)[1] == "doc_id   year\ndemo-01  2005\n"
    assert ttr(capfd, example_workspace, "sql", "--format", "csv", query)[1].split() == [
        "doc_id,year",
        "demo-01,2005",
    ]


def test_window_is_a_plain_column_name_and_still_a_keyword(example_workspace):
    query = """SELECT DISTINCT 'é window', k.window AS name, min(window) OVER w AS least
               FROM knn_scores k WHERE window = 'around-2' WINDOW w AS ()"""
    assert rows(example_workspace, query) == [("é window", "around-2", "around-2")]


def test_show_tables_lists_the_public_ones(example_workspace):
    listed = {name for (name,) in rows(example_workspace, "SHOW TABLES")}
    assert {"scored_terms", "index_vectors"} <= listed
    assert "records" not in listed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sql", "SELECT * FROM scored_term"], "Did you mean scored_terms?"),
        (["sql", "SELEC 1"], "syntax error"),
        (["sql", "SELECT term::INT FROM terms"], "The query failed"),
        (["sql", "DELETE FROM terms"], "The query failed"),
        (["sql", ""], "gives no rows"),
        (["export", "--out", "terms.docx"], "ends in .csv"),
    ],
)
def test_errors_exit_with_2(example_workspace, capsys, arguments, message):
    code, out, err = ttr(capsys, example_workspace, *arguments)
    assert (code, out) == (2, "")
    assert message in err


def test_reading_never_imports_spark(example_workspace, tmp_path):
    script = """
import sys
sys.modules["pyspark"] = None
import ttr_spark
ttr_spark.export(sys.argv[2], workspace=sys.argv[1], top=1)
print(ttr_spark.sql("SELECT count(*) FROM documents", workspace=sys.argv[1])[0][0])
"""
    command = [sys.executable, "-c", script, example_workspace, tmp_path / "top.csv"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "55\n"


def test_export_never_replaces_the_label_file(workspace_copy, tmp_path, capsys):
    labels = tmp_path / "labels.csv"
    labels.write_bytes((EXAMPLES / "labels.csv").read_bytes())
    run(workspace=workspace_copy, labels=labels)
    assert main(["export", "--workspace", str(workspace_copy), "--out", str(labels)]) == 2
    assert "is the label file" in capsys.readouterr().err
    assert labels.read_bytes() == (EXAMPLES / "labels.csv").read_bytes()
