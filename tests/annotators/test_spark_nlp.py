"""The three kinds of Spark NLP model, on a JVM. No test downloads anything."""

import shutil

import pytest

pytest.importorskip("sparknlp")

from py4j.protocol import Py4JError
from pyspark.ml import Pipeline, PipelineModel
from sparknlp.annotator import (
    Lemmatizer,
    Normalizer,
    PerceptronModel,
    RegexTokenizer,
    SentenceDetector,
    Tokenizer,
)
from sparknlp.base import DocumentAssembler, Finisher

from ttr_spark.annotators import choose_annotator
from ttr_spark.annotators.spark_nlp import SparkNlpAnnotator
from ttr_spark.annotators.spark_nlp_models import SavedModel, loadable_uri
from ttr_spark.errors import TtrError
from ttr_spark.training import HELD_OUT_TENTH


def paragraphs(spark, text):
    return spark.sql("SELECT 7L AS text_id, 0 AS paragraph, :text AS text", args={"text": text})


def annotate(spark, model, text):
    return choose_annotator("spark-nlp", model and str(model)).annotate(paragraphs(spark, text)).collect()


@pytest.fixture(scope="module")
def tagger(perceptron):
    with loadable_uri(perceptron) as uri:
        return PerceptronModel.load(uri)


def test_training_reports_accuracy_and_leaves_only_the_model(trained_perceptron):
    folder, accuracy = trained_perceptron
    assert accuracy[HELD_OUT_TENTH] > 0.95
    assert sorted(path.name for path in folder.parent.iterdir()) == ["model", "toy.conllu"]
    assert "batteries\tNNS\tbattery\n" in (folder / "lemmas.tsv").read_text()


def test_a_pipeline_brings_its_own_rules_whatever_its_columns(spark, tagger, tmp_path):
    (tmp_path / "lemmas.txt").write_text("battery -> batteries\nHaus -> Häuser\n", encoding="utf-8")
    detector = SentenceDetector().setUseCustomBoundsOnly(True).setCustomBounds([r"\|"])
    lemmatizer = Lemmatizer().setDictionary(str(tmp_path / "lemmas.txt"), "->", " ")
    stages = [
        DocumentAssembler().setInputCol("body").setOutputCol("text").setCleanupMode("shrink"),
        detector.setExplodeSentences(True).setInputCols("text").setOutputCol("paragraph"),
        Tokenizer().setSplitChars(["-"]).setInputCols("paragraph").setOutputCol("words"),
        Normalizer().setInputCols("words").setOutputCol("letters"),
        lemmatizer.setInputCols("letters").setOutputCol("roots"),
        tagger.setInputCols("paragraph", "letters").setOutputCol("text_id"),
        Finisher().setInputCols("text_id"),
    ]
    Pipeline(stages=stages).fit(spark.sql("SELECT '' AS body")).save(str(tmp_path / "pipeline"))

    first, second = annotate(spark, tmp_path / "pipeline", "😀  Li-ion Batteries. Häuser | TiO2 batteries")

    assert (first.text_id, first.tokens) == (7, ["😀", "Li", "ion", "Batteries", ".", "Häuser"])
    assert first.lemmas == ["😀", "li", "ion", "battery", ".", "haus"]
    assert first.offsets == [0, 3, 6, 10, 19, 21]
    assert (second.sentence, second.char_start, second.lemmas) == (1, 30, ["tio2", "battery"])


def test_a_pipeline_needs_no_sentence_detector_or_lemmatiser(spark, tagger, tmp_path):
    stages = [
        DocumentAssembler().setInputCol("body"),
        RegexTokenizer().setInputCols("document").setOutputCol("words"),
        tagger.setInputCols("words", "document").setOutputCol("pos"),
    ]
    PipelineModel(stages).save(str(tmp_path / "pipeline"))

    rows = annotate(spark, (tmp_path / "pipeline").as_uri(), "The Laser works. 它很快。好。")

    assert [row.tokens for row in rows] == [["The", "Laser", "works."], ["它很快。"], ["好。"]]
    assert rows[0].lemmas[:2] == ["the", "laser"]


@pytest.mark.parametrize(
    ("model", "asked"), [(None, ("pos_anc", "en")), ("pos_ud_gsd:fr", ("pos_ud_gsd", "fr"))]
)
def test_a_pretrained_name_is_fetched_quietly(spark, tagger, monkeypatch, capsys, model, asked):
    calls = []

    def pretrained(*arguments):
        calls.append(arguments)
        print("download started")
        return tagger

    monkeypatch.setattr(PerceptronModel, "pretrained", pretrained)
    [row] = annotate(spark, model, "The cheap laser uses batteries.")
    assert calls == [asked]
    assert row.tags == ["DT", "JJ", "NN", "VBZ", "NNS", "."]
    assert row.lemmas == ["the", "cheap", "laser", "use", "battery", "."]
    assert capsys.readouterr().out == ""


def offline(*arguments):
    raise Py4JError("UnknownHostException\n\tat a.long.Trace")


@pytest.mark.parametrize(
    ("pretrained", "reason"),
    [(offline, r"\(UnknownHostException\)"), (lambda *_: None, "no tagger has that name")],
)
def test_a_failed_download_names_the_offline_remedy(spark, monkeypatch, pretrained, reason):
    monkeypatch.setattr(PerceptronModel, "pretrained", pretrained)
    with pytest.raises(TtrError, match=f"pos_anc:en.*{reason}.*ttr train-tagger"):
        annotate(spark, None, "Lidar.")


def test_damaged_weights_are_a_users_error(spark, perceptron, tmp_path):
    shutil.copytree(perceptron, tmp_path / "model", ignore=shutil.ignore_patterns("*.crc"))
    for part in (tmp_path / "model").glob("fields/*/part-*"):
        part.write_bytes(b"not weights")
    with pytest.raises(TtrError, match="could not load the model"):
        annotate(spark, tmp_path / "model", "Lidar.")


def test_a_uri_that_only_hadoop_checks_fails_clearly(spark, tmp_path):
    unchecked = SparkNlpAnnotator(SavedModel(f"file://{tmp_path}/absent", "absent", "full"))
    with pytest.raises(TtrError, match=r"could not load the model .*absent.*FileNotFound"):
        unchecked.annotate(paragraphs(spark, "Lidar."))
