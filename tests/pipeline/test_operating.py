"""--dry-run, status, remove, diff and maintain."""

import shutil

import pytest
from support import contents, rows, run, write_jsonl

from ttr_spark.cli import main


@pytest.fixture
def ttr(capsys, monkeypatch):
    def call(workspace, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr("ttr_spark.pipeline.execution.spark_session", lambda *_, **__: pytest.fail("Spark"))
            return main([*map(str, arguments), "--workspace", str(workspace)]), *capsys.readouterr()

    return call


@pytest.fixture(scope="module")
def changed(example_workspace, tmp_path_factory):
    """The example workspace, ranked again with one document more."""
    folder = tmp_path_factory.mktemp("changed")
    shutil.copytree(example_workspace, folder / "ws")
    text = "The quantum annealing technique works. We apply quantum annealing to scheduling."
    run(write_jsonl(folder / "new.jsonl", {"new": text, "twin": text}), workspace=folder / "ws")
    return folder / "ws"


def snapshot(workspace):
    return {path: path.stat().st_mtime_ns for path in workspace.rglob("*")}


@pytest.mark.parametrize(
    ("setting", "first", "untouched"),
    [
        ("k=3", "knn_scores", "context_vectors"),
        ("windows=left-1", "context_vectors", "context_counts"),
        ("min_frequency=2", "variants", "forms"),
        ("max_words=3", "mentions", "sentences"),
    ],
)
def test_a_dry_run_names_the_stages_that_a_setting_affects(ttr, workspace_copy, setting, first, untouched):
    before = snapshot(workspace_copy)
    code, out, _ = ttr(workspace_copy, "run", "--dry-run", "--set", setting)
    assert (code, out.split()[0], out.split()[-1]) == (0, first, "scored_terms")
    assert untouched not in out.split()
    assert snapshot(workspace_copy) == before


def test_a_dry_run_makes_no_workspace(ttr, tmp_path):
    corpus = write_jsonl(tmp_path / "a.jsonl", {"a": "Lidar."})
    code, out, errors = ttr(tmp_path / "ws", "run", corpus, "--dry-run", "--config", "paper")
    assert (code, out.split()[0], (tmp_path / "ws").exists()) == (0, "records", False)
    assert "1 of 1 input files" in errors


def test_with_nothing_new_no_spark_starts(ttr, workspace_copy):
    assert "up to date" in ttr(workspace_copy, "run")[2]
    assert rows(workspace_copy, "SELECT run_id FROM runs") == [(1,)]


def test_mirror_refuses_an_input_that_has_emptied(ttr, workspace_copy, tmp_path):
    (tmp_path / "unmounted").mkdir()
    before = snapshot(workspace_copy)
    code, _, errors = ttr(workspace_copy, "run", tmp_path / "unmounted", "--mirror")
    assert (code, snapshot(workspace_copy)) == (2, before)
    assert "removes nothing" in errors


def test_remove_checks_ids_names_copies_and_can_be_undone(ttr, changed, tmp_path):
    workspace = shutil.copytree(changed, tmp_path / "ws")
    assert "up to date with the workspace" in ttr(workspace, "status")[1]
    code, _, errors = ttr(workspace, "remove", "new", "absent")
    assert (code, "'absent'" in errors) == (2, True)
    assert "copies, and stay unless removed: twin" in ttr(workspace, "remove", "new")[2]
    assert "behind, from documents on" in ttr(workspace, "status")[1]
    assert ttr(workspace, "run", "--dry-run")[1].split()[0] == "documents"

    [(text_id,)] = rows(workspace, "SELECT text_id FROM documents WHERE doc_id = 'demo-01'")
    assert ttr(workspace, "remove", f"demo-01~{text_id:x}")[0] == 0
    assert ttr(workspace, "remove", "--undo", "new")[0] == 0
    assert rows(workspace, "SELECT record_id, text_id FROM removals") == [("demo-01", text_id)]
    assert ttr(workspace, "remove", "--undo", "new")[0] == 2


def test_diff_shows_new_terms_and_movers(ttr, changed, example_workspace):
    code, out, _ = ttr(changed, "diff", "--top", 3)
    lines = [line.split() for line in out.splitlines()[1:]]
    assert code == 0
    assert lines[0][:3] == ["new", "quantum", "annealing"]
    assert [line[0] for line in lines] == ["new"] * 3 + ["up"] * 3 + ["down"] * 3
    assert all((int(line[-2]) < int(line[-1])) == (line[0] == "up") for line in lines[3:])
    assert "not yet been ranked twice" in ttr(example_workspace, "diff")[2]
    assert "Run 9 ranked nothing" in ttr(changed, "diff", "--since", 9)[2]


def test_maintain_leaves_fewer_files_and_the_same_rows(ttr, spark, changed, tmp_path):
    workspace = shutil.copytree(changed, tmp_path / "ws")
    assert ttr(workspace, "maintain", "--keep-hours", 0)[0] == 0
    assert len(list(workspace.glob("sentences/*.parquet"))) == 1
    assert not list(workspace.glob("sentences/.*.crc"))
    assert len(list(workspace.glob("terms/*.parquet"))) < len(list(changed.glob("terms/*.parquet")))
    assert contents(workspace) == contents(changed)
    assert "up to date" in ttr(workspace, "run")[2]
    through_spark = (
        spark.read.format("delta").load(str(workspace / "sentences")).selectExpr("sum(size(tokens))")
    )
    assert [tuple(through_spark.first())] == rows(changed, "SELECT sum(len(tokens)) FROM sentences")


def test_a_mistyped_column_is_refused_and_not_remembered(ttr, workspace_copy):
    code, _, errors = ttr(workspace_copy, "run", "--set", "text_column=abstrct")
    assert (code, "abstrct" in errors) == (2, True)
    assert "up to date" in ttr(workspace_copy, "run")[2]
