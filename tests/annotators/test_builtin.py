import pyarrow as pa
from annotators.toy_treebank import toy_sentences, write_conllu

from ttr_spark.annotators import builtin, choose_annotator
from ttr_spark.annotators.builtin import annotate_batches, bounded_slices
from ttr_spark.training import train_tagger


def batch_of(*texts):
    ids = list(range(len(texts)))
    return pa.record_batch({"text_id": ids, "paragraph": ids, "text": pa.array(texts, pa.string())})


def test_slices_are_bounded_in_bytes_and_a_long_paragraph_goes_alone():
    slices = bounded_slices(batch_of("ab", "é", None, "c", "too long", "d"), max_bytes=4)
    assert [part["text"].to_pylist() for part in slices] == [["ab", "é", None], ["c"], ["too long"], ["d"]]


def test_slicing_changes_nothing(monkeypatch):
    batch = batch_of("Lidar works. Radar too.", "", None, "😀 Heat pumps fail.", "Rotors turn.")
    whole = pa.Table.from_batches(annotate_batches([batch], None))
    monkeypatch.setattr(builtin, "MAX_BYTES_PER_CALL", 1)
    assert pa.Table.from_batches(annotate_batches([batch], None)) == whole
    assert whole["text_id"].to_pylist() == [0, 0, 3, 4]


def test_a_users_model_reaches_executors_without_its_folder(spark, tmp_path):
    relabelled = [[(word, f"my-{tag}", lemma) for word, tag, lemma in words] for words in toy_sentences()]
    train_tagger([write_conllu(tmp_path / "toy.conllu", relabelled)], tmp_path / "model")
    annotator = choose_annotator("builtin", str(tmp_path / "model"))
    (tmp_path / "model").rename(tmp_path / "gone")

    [row] = annotator.annotate(spark.sql("SELECT 1L text_id, 0 paragraph, 'The laser.' text")).collect()

    assert [tag[:3] for tag in row.tags] == ["my-"] * 3
    assert annotator.fingerprint != choose_annotator("builtin", None).fingerprint
