"""What is known of a model before any JVM starts."""

import json
import shutil

import pyspark
import pytest

from ttr_spark.annotators import choose_annotator, spark_nlp_models
from ttr_spark.annotators.spark_nlp_models import PretrainedModel, find_model
from ttr_spark.errors import TtrError
from ttr_spark.text.model_file import MODEL_FILE, shipped_model


def save(folder, name):
    """The files that Spark writes for a model of this class."""
    (folder / "metadata").mkdir(parents=True)
    (folder / "metadata" / "part-00000").write_text(json.dumps({"class": f"some.package.{name}"}))
    if name == "PerceptronModel":
        (folder / "fields" / "POS Model").mkdir(parents=True)
        (folder / "fields" / "POS Model" / "part-00000").write_bytes(b"weights")
    return folder


def save_pipeline(folder, *names):
    for number, name in enumerate(names):
        save(folder / "stages" / f"{number}_uid", name)
    return save(folder, "PipelineModel")


def test_an_unknown_annotator_lists_the_known_ones():
    with pytest.raises(TtrError, match=r"'spacy'.*builtin or spark-nlp"):
        choose_annotator("spacy", None)


def test_a_copy_of_the_shipped_model_has_its_fingerprint(tmp_path):
    (tmp_path / MODEL_FILE).write_bytes(shipped_model())
    copy = choose_annotator("builtin", str(tmp_path))
    assert (copy.fingerprint, copy.jars) == (choose_annotator("builtin", None).fingerprint, "none")


def test_builtin_refuses_other_folders(tmp_path):
    with pytest.raises(TtrError, match="absent is not a local folder"):
        choose_annotator("builtin", str(tmp_path / "absent"))
    with pytest.raises(TtrError, match="annotator=spark-nlp"):
        choose_annotator("builtin", str(save(tmp_path, "PerceptronModel")))


def test_spark_4_is_refused(monkeypatch):
    monkeypatch.setattr(pyspark, "__version__", "4.1.2")
    with pytest.raises(TtrError, match=r"needs Spark 3\.5.*4\.1\.2"):
        choose_annotator("spark-nlp", None)


def test_a_missing_extra_names_the_pip_command(monkeypatch):
    monkeypatch.setattr(pyspark, "__version__", "3.5.10")
    monkeypatch.setattr(spark_nlp_models, "find_spec", lambda name: None)
    with pytest.raises(TtrError, match=r"pip install 'ttr-spark\[spark-nlp\]'"):
        choose_annotator("spark-nlp", None)


def test_pretrained_names():
    assert find_model(None) == PretrainedModel("pos_anc", "en")
    assert find_model("pos_ud_gsd:fr") == PretrainedModel("pos_ud_gsd", "fr")


def test_a_folder_wins_over_a_pretrained_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = save(tmp_path / "pos_anc", "PerceptronModel")
    assert find_model("pos_anc").place == folder.resolve()


def test_a_remote_model_is_known_by_its_uri():
    model = find_model("hdfs:///models/french/")
    assert (model.place, model.identity, model.jars) == ("hdfs:///models/french",) * 2 + ("full",)


@pytest.mark.parametrize(
    ("stage", "jars"), [("TokenizerModel", "light"), ("SentenceDetectorDLModel", "full")]
)
def test_only_neural_pipelines_need_all_jars(tmp_path, stage, jars):
    assert find_model(str(save_pipeline(tmp_path, stage, "PerceptronModel"))).jars == jars


def test_the_fingerprint_follows_content_and_not_place(tmp_path):
    pytest.importorskip("sparknlp")
    folder = save(tmp_path / "here", "PerceptronModel")
    before = choose_annotator("spark-nlp", str(folder)).fingerprint
    moved = shutil.move(folder, tmp_path / "over there")
    (moved / "metadata" / ".part-00000.crc").write_bytes(b"checksum")
    assert choose_annotator("spark-nlp", moved.as_uri()).fingerprint == before
    (moved / "lemmas.tsv").write_text("mice\tNNS\tmouse\n")
    assert choose_annotator("spark-nlp", str(moved)).fingerprint != before


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda folder: folder / "my_model", "my_model is not a folder"),
        (lambda folder: folder, "holds no Spark model"),
        (lambda folder: save(folder, "Pipeline"), "holds a Pipeline,"),
        (lambda folder: save_pipeline(folder, "TokenizerModel"), "no part-of-speech tagger"),
    ],
)
def test_wrong_folders(tmp_path, make, message):
    with pytest.raises(TtrError, match=message):
        find_model(str(make(tmp_path)))


def test_a_tagger_without_weights(tmp_path):
    shutil.rmtree(save(tmp_path, "PerceptronModel") / "fields")
    with pytest.raises(TtrError, match="no weights"):
        find_model(str(tmp_path))
