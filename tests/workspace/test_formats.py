"""format-1.tar.xz is a workspace as the release of that format wrote it, less its logs.

It has 8 bundled abstracts, two notes with no ids, of which one was removed, a reject and two labels.
"""

import json
import tarfile
from pathlib import Path

import pytest
from support import rows, run, write_jsonl

import ttr_spark
from ttr_spark.workspace.manifest import FORMAT_VERSION, read_manifest


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "format-1"


def edit_manifest(workspace, **changes):
    path = max(workspace.glob("_ttr/manifest-*.json"))
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_it_is_read_as_it_is(old, tmp_path):
    assert ttr_spark.export(tmp_path / "terms.csv", workspace=old) > 400
    assert ttr_spark.explain("heat pump", workspace=old).scores["label"] == "technology"
    assert read_manifest(old).format_version == 1


def test_a_run_migrates_it_whole_though_its_inputs_are_gone(spark, old, tmp_path):
    edit_manifest(old, inputs=[str(tmp_path / "gone")], labels_file=str(tmp_path / "gone.csv"))
    before = rows(old, "SELECT doc_id, text_id, year FROM documents ORDER BY ALL")
    summary = run(write_jsonl(tmp_path / "new.jsonl", {"~new": "A wind turbine turns."}), workspace=old)
    assert rows(old, "SELECT doc_id, text_id, year FROM documents ORDER BY ALL")[:-1] == before
    assert (summary.documents, summary.rejects, summary.labelled_terms) == (10, 1, 2)
    assert rows(old, "SELECT count(*), count(links) FROM records") == [(12, 1)]
    assert rows(old, "SELECT text FROM sentences WHERE text ILIKE '%publisher%' OR text LIKE '%a bus%'") == []
    assert len(rows(old, "SELECT DISTINCT run_id FROM rank_history")) == 2
    assert read_manifest(old).format_version == FORMAT_VERSION
    assert spark.read.format("delta").load(str(old / "documents")).where("size(record_ids) = 1").count() == 10


def test_the_papers_method_stays_pinned(old):
    edit_manifest(old, settings={"clean_words": False})
    assert read_manifest(old).settings == {
        "clean_words": False,
        "clean": False,
        "language": "any",
        "duplicates_by": [],
    }
