import shutil

import pytest
from support import CORPUS, EXAMPLES, contents, rows, run, write_jsonl

from ttr_spark.tables import INDEX_VECTORS, SENTENCES
from ttr_spark.workspace.folder import Workspace


def test_a_second_run_of_a_moved_workspace_does_nothing(workspace_copy):
    before = {path: path.stat().st_mtime_ns for path in workspace_copy.glob("*/*.parquet")}
    summary = run(EXAMPLES / "corpus.jsonl", workspace=workspace_copy)
    assert (summary.run_id, summary.stage_seconds, summary.labelled_terms > 30) == (1, {}, True)
    assert {path: path.stat().st_mtime_ns for path in workspace_copy.glob("*/*.parquet")} == before


def test_new_labels_only_score_again_and_outlive_their_file(workspace_copy, tmp_path):
    labels = tmp_path / "labels.tsv"
    labels.write_text("term\tlabel\nheat pumps\ttechnology\nheat pump\tterm\nwaste heat\tterm\n")
    summary = run(workspace=workspace_copy, labels=labels)
    assert next(iter(summary.stage_seconds)) == "reference_terms"
    labelled = "SELECT term, label, run_id FROM scored_terms WHERE label IS NOT NULL ORDER BY term"
    assert rows(workspace_copy, labelled) == [("heat pump", "technology", 2), ("waste heat", "term", 2)]
    labels.unlink()
    assert run(workspace=workspace_copy).labelled_terms == 2


def test_new_windows_and_the_other_engine_do_not_tag_again(workspace_copy):
    query = "SELECT * FROM context_vectors WHERE window = 'around-2' ORDER BY term_id"
    before = rows(workspace_copy, query)
    settings = {"windows": ["left-1", "around-2"], "engine": "literal", "ranker": "knn"}
    summary = run(workspace=workspace_copy, settings=settings)
    assert next(iter(summary.stage_seconds)) == "context_vectors"
    assert rows(workspace_copy, query) == before
    first_window = (
        "scored_terms s JOIN knn_scores k USING (term_id) WHERE window = 'left-1' AND s.score = k.score"
    )
    assert rows(workspace_copy, f"SELECT count(*) FROM {first_window}") == [(summary.terms,)]


@pytest.mark.slow
def test_a_grown_corpus_equals_a_fresh_build_on_other_partitions(spark, tmp_path):
    ids = list(CORPUS)[:12]
    grown = tmp_path / "grown"
    write_jsonl(tmp_path / "in" / "a.jsonl", {id: CORPUS[id] for id in ids[:8]})
    run(tmp_path / "in", workspace=grown, step="extract")
    first_files = set(grown.glob("sentences/*.parquet")) | set(grown.glob("index_vectors/*.parquet"))

    # One record leaves its file and so stays, and a new file comes.
    write_jsonl(tmp_path / "in" / "a.jsonl", {id: CORPUS[id] for id in ids[:7]})
    write_jsonl(tmp_path / "in" / "b.jsonl", {id: CORPUS[id] for id in ids[8:]})
    run(workspace=grown)
    workspace = Workspace(grown)
    assert first_files < {*workspace.files(SENTENCES), *workspace.files(INDEX_VECTORS)}

    spread = {"spark.sql.shuffle.partitions": "7", "spark.sql.adaptive.coalescePartitions.enabled": "false"}
    usual = {key: spark.conf.get(key) for key in spread}
    try:
        for key, value in spread.items():
            spark.conf.set(key, value)
        everything = write_jsonl(tmp_path / "all.jsonl", {id: CORPUS[id] for id in reversed(ids)})
        run(everything, workspace=tmp_path / "fresh")
    finally:
        for key, value in usual.items():
            spark.conf.set(key, value)
    assert contents(grown) == contents(tmp_path / "fresh")


def test_the_same_texts_in_another_file_make_nothing_later_stale(workspace_copy, tmp_path):
    summary = run(shutil.copy(EXAMPLES / "corpus.jsonl", tmp_path), workspace=workspace_copy, mirror=True)
    assert list(summary.stage_seconds) == ["records", "rejects", "documents"]
    assert rows(workspace_copy, "SELECT DISTINCT source, copies FROM documents") == [
        (str(tmp_path / "corpus.jsonl"), 1)
    ]
