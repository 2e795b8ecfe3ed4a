import json
import shutil

import pytest
from support import EXAMPLES, rows, run, write_jsonl

from ttr_spark.tables import TABLES
from ttr_spark.workspace.folder import Workspace

CORPUS = {record["id"]: record["text"] for record in map(json.loads, (EXAMPLES / "corpus.jsonl").open())}
# These say when, or from which file.
HISTORIES = {"records", "rejects", "documents", "labels", "runs"}


def contents(workspace):
    return {
        name: rows(workspace, f"SELECT COLUMNS(lambda c: c != 'run_id') FROM {name} ORDER BY ALL")
        for name in TABLES.keys() - HISTORIES
    } | {"documents": rows(workspace, "SELECT * EXCLUDE source FROM documents ORDER BY ALL")}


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


def test_a_grown_corpus_after_a_crash_equals_a_fresh_build_on_other_partitions(spark, tmp_path, monkeypatch):
    ids = list(CORPUS)[:12]
    grown = tmp_path / "grown"
    write_jsonl(tmp_path / "in" / "a.jsonl", {id: CORPUS[id] for id in ids[:8]})
    run(tmp_path / "in", workspace=grown)
    before = rows(grown, "SELECT * FROM scored_terms ORDER BY rank")
    sentence_count = rows(grown, "SELECT count(*) FROM sentences")

    # One record changes, one leaves its file and so stays, and a new file comes.
    final = {id: CORPUS[id] for id in ids} | {ids[0]: "Quantum annealing is a method."}
    write_jsonl(tmp_path / "in" / "a.jsonl", {id: final[id] for id in ids[:7]})
    write_jsonl(tmp_path / "in" / "b.jsonl", {id: final[id] for id in ids[8:]})
    record = Workspace.record

    def crash_after_commit(workspace, table, *arguments):
        if table.name == "sentences":
            raise RuntimeError("power cut")
        record(workspace, table, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Workspace, "record", crash_after_commit)
        with pytest.raises(RuntimeError, match="power cut"):
            run(workspace=grown)
    assert rows(grown, "SELECT * FROM scored_terms ORDER BY rank") == before
    assert rows(grown, "SELECT count(*) FROM sentences") == sentence_count

    shutil.rmtree(tmp_path / "in")
    assert next(iter(run(workspace=grown).stage_seconds)) == "sentences"

    spread = {"spark.sql.shuffle.partitions": "7", "spark.sql.adaptive.coalescePartitions.enabled": "false"}
    usual = {key: spark.conf.get(key) for key in spread}
    try:
        for key, value in spread.items():
            spark.conf.set(key, value)
        run(write_jsonl(tmp_path / "all.jsonl", dict(reversed(final.items()))), workspace=tmp_path / "fresh")
    finally:
        for key, value in usual.items():
            spark.conf.set(key, value)
    assert contents(grown) == contents(tmp_path / "fresh")
