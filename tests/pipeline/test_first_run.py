"""Awkward texts through a whole run."""

import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable
from support import rows, run, write_jsonl

from ttr_spark.tables import TABLES

TEXTS = {
    "plural": "Spectral analysis works. Spectral analyses vary.",
    "empty": "",
    "marks": "???",
    "nested": "Fuel cell stacks fail. A fuel cell works.",
    "names": "We test Li-ion batteries, 5G networks, TiO2 films, C++ templates and CRISPR-Cas9 editing.",
    "emoji": "😀 Li-ion (LFP) cells use solid-state electrolytes.",
    "spaces": "We use machine learning. We use machine\u00a0learning. We use machine\u2009learning.",
    "stopped": "The present invention is a heat pump.",
    "cue": "The laser welding technique is fast.",
}


@pytest.fixture(scope="module")
def ran(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    corpus = folder / "corpus"
    write_jsonl(corpus / "a.jsonl", TEXTS)
    (corpus / "b.csv.gz").write_bytes(
        gzip.compress(b"id,title,abstract,year\n007,Heat Pump,Control is hard.,2020")
    )
    pq.write_table(
        pa.table({"id": ["copy"], "text": [TEXTS["plural"]], "year": [1999]}), corpus / "c.parquet"
    )
    (corpus / "d.txt").write_bytes("Raman spectroscopy works at 5 µm.".encode("cp1252"))
    (corpus / "e.pdf").write_bytes(b"%PDF-1.4\0")
    (folder / "labels.csv").write_text("term,label\nSpectral Analyses,technology\nwarp drive,technology\n")
    (folder / "stop.txt").write_text("Present Invention\n")
    workspace, messages = folder / "my work*space {é}", []
    settings = {"stop_lists": folder / "stop.txt", "windows": ["around-2", "right-4-ordered"]}
    summary = run(
        corpus, workspace=workspace, labels=folder / "labels.csv", settings=settings, progress=messages.append
    )
    return workspace, summary, "\n".join(messages)


def test_every_record_is_accounted_for(ran):
    workspace, summary, messages = ran
    assert (summary.documents, summary.duplicates, summary.rejects) == (9, 1, 3)
    assert "13 records read = 9 documents + 1 duplicates + 3 rejected" in messages
    assert rows(workspace, "SELECT parse_filename(source), position, reason FROM rejects ORDER BY ALL") == [
        ("a.jsonl", 2, "no_text"),
        ("a.jsonl", 3, "no_text"),
        ("e.pdf", None, "corrupt_file"),
    ]
    dated = "SELECT doc_id, title, year FROM documents WHERE year IS NOT NULL ORDER BY year"
    assert rows(workspace, dated) == [("copy", None, 1999), ("007", "Heat Pump", 2020)]


def test_terms_and_their_counts(ran):
    terms = {term: counts for term, *counts in rows(ran[0], "SELECT term, frequency, standalone FROM terms")}
    assert terms["spectral analysis"] == [2, 2]
    assert terms["fuel cell"] == [2, 1]
    assert terms["machine learning"] == [3, 3]
    whole = {"Li-ion batteries", "5G networks", "TiO2 films", "C++ templates", "CRISPR-Cas9 editing"}
    assert whole | {"Raman spectroscopy", "heat pump"} <= terms.keys()
    assert not {"present invention", "heat pump control"} & {term.lower() for term in terms}


def test_offsets_slice_out_each_mention_in_sql(ran):
    sliced = rows(
        ran[0],
        """SELECT substr(text, m.char_start + 1, char_end - m.char_start), form
           FROM mentions m JOIN sentences USING (text_id, paragraph, sentence)""",
    )
    assert ("solid-state electrolytes", "solid-state electrolytes") in sliced
    assert all("".join(text.lower().split()) == form.replace(" ", "") for text, form in sliced)


def test_labels_attach_to_variants_and_the_missing_are_reported(ran):
    workspace, summary, messages = ran
    assert rows(workspace, "SELECT term, label FROM scored_terms WHERE label IS NOT NULL") == [
        ("spectral analysis", "technology")
    ]
    assert summary.missing_labels == ["warp drive"]
    assert "'warp drive'" in messages
    assert "weak labels" in messages


def test_every_window_is_scored_and_ranks_have_no_gaps(ran):
    workspace, summary, _ = ran
    assert rows(workspace, "SELECT window, count(*) FROM knn_scores GROUP BY window ORDER BY window") == [
        ("around-2", summary.terms),
        ("right-4-ordered", summary.terms),
    ]
    ranks = rows(workspace, "SELECT rank FROM scored_terms ORDER BY score DESC, term_id")
    assert ranks == [(rank,) for rank in range(1, summary.terms + 1)]


def test_tables_are_plain_delta_with_the_declared_columns_and_keys(ran):
    on_request = ("removals", "other_scores", "evaluations", "sweep_counts")
    for table in (table for table in TABLES.values() if table.name not in on_request):
        delta = DeltaTable(ran[0] / table.name)
        assert [field.name for field in delta.schema().fields] == table.names
        assert delta.protocol().min_reader_version == 1
        if table.key:
            repeated = f"SELECT 1 FROM {table.name} GROUP BY {', '.join(table.key)} HAVING count(*) > 1"
            assert rows(ran[0], repeated) == []


def test_spark_reads_every_table_through_delta(spark, example_workspace):
    for name in ("scored_terms", "labels", "runs"):
        count = spark.read.format("delta").load(str(example_workspace / name)).distinct().count()
        assert [(count,)] == rows(example_workspace, f"SELECT count(*) FROM {name}")


@pytest.mark.slow
def test_a_corpus_of_one_word_and_then_of_no_terms(spark, tmp_path):
    (tmp_path / "one.txt").write_text("Lidar.")
    messages = []
    run(tmp_path / "one.txt", workspace=tmp_path / "ws", progress=messages.append)
    scored = "SELECT lower(term), rank, isfinite(score), knn_score FROM scored_terms"
    assert rows(tmp_path / "ws", scored) == [("lidar", 1, True, 0.0)]

    assert run(workspace=tmp_path / "ws", settings={"min_frequency": 2}, progress=messages.append).terms == 0
    assert rows(tmp_path / "ws", scored) == []
    assert any("No candidate is left" in message for message in messages)
