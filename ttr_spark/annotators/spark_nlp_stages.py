"""Load a model of any of the three kinds as the same four Spark NLP stages."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from typing import Any

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.ml import PipelineModel
from pyspark.sql import SparkSession
from sparknlp.annotator import LemmatizerModel, PerceptronModel, RegexTokenizer, SentenceDetector
from sparknlp.common import AnnotatorType

from ttr_spark.annotators import spark_nlp_models as models
from ttr_spark.annotators.spark_nlp_lemmas import LEMMA_FILE
from ttr_spark.annotators.spark_nlp_rules import SENTENCE_GAP, TOKEN_GAP
from ttr_spark.errors import TtrError

# Spark NLP's annotators share no typed base class.
Stage = Any


def _sentence_detector() -> Stage:
    detector = SentenceDetector().setDetectLists(False)
    return detector.setUseCustomBoundsOnly(True).setCustomBounds([SENTENCE_GAP])


def _tokenizer() -> Stage:
    return RegexTokenizer().setPattern(TOKEN_GAP)


@dataclass(frozen=True)
class Stages:
    tagger: Stage
    sentence_detector: Stage = field(default_factory=_sentence_detector)
    tokenizer: Stage = field(default_factory=_tokenizer)
    lemmatizer: Stage | None = None
    lemma_file: str = ""


def require_jars(spark: SparkSession) -> None:
    """A session that the user started, or spark-submit, may have come without them."""
    import sparknlp

    jvm = None if "connect" in type(spark).__module__ else spark._jvm
    if jvm is None:
        raise TtrError("Spark NLP does not run under Spark Connect. Use the builtin annotator there.")
    try:
        loader = jvm.java.lang.Thread.currentThread().getContextClassLoader()
        loader.loadClass("com.johnsnowlabs.nlp.DocumentAssembler")
    except Py4JError:
        raise TtrError(
            "This Spark session has no Spark NLP. Add "
            f"com.johnsnowlabs.nlp:spark-nlp_2.12:{sparknlp.version()} to --packages or spark.jars.packages."
        ) from None


def load_stages(spark: SparkSession, model: models.PretrainedModel | models.SavedModel) -> Stages:
    require_jars(spark)
    if isinstance(model, models.PretrainedModel):
        return Stages(_download(model))
    with _loading(model.place), models.loadable_uri(model.place) as uri:
        found = models.class_name(json.loads(_read_text(spark, f"{uri}/metadata/part-00000")))
        if found == models.PIPELINE_CLASS:
            return _pick_stages(list(_flatten(PipelineModel.load(uri))), model.place)
        if found != models.TAGGER_CLASS:
            raise models.wrong_model(model.place, found)
        lemmas = f"{uri}/{LEMMA_FILE}"
        lemma_file = _read_text(spark, lemmas) if _exists(spark, lemmas) else ""
        return Stages(PerceptronModel.load(uri), lemma_file=lemma_file)


def _download(model: models.PretrainedModel) -> Stage:
    try:
        with redirect_stdout(sys.stderr):  # It prints its progress where results go.
            tagger = PerceptronModel.pretrained(model.name, model.language)
        reason = "no tagger has that name and language"
    except (Py4JError, PySparkException) as error:
        tagger, reason = None, _first_line(error)
    if tagger is None:
        raise TtrError(
            f"Could not download the Spark NLP model {model.identity} ({reason}). Check the name and the "
            f"network, or work offline: use a model from {models.TRAIN_ONE}."
        )
    return tagger


def _pick_stages(stages: list[Stage], place: object) -> Stages:
    """The last tagger and what feeds it. Stages that rewrite or drop text are left out: offsets must hold."""
    annotators = [stage for stage in stages if getattr(stage, "outputAnnotatorType", None)]
    taggers = [stage for stage in annotators if stage.outputAnnotatorType == AnnotatorType.POS]
    if not taggers:
        raise models.no_tagger(place)
    feeders = _feeders(taggers[-1], annotators)
    picked = {
        "sentence_detector": _last(feeders, lambda stage: stage.hasParam("explodeSentences")),
        "tokenizer": _last(feeders, _is_tokenizer),
        "lemmatizer": _last(annotators, lambda stage: isinstance(stage, LemmatizerModel)),
    }
    return Stages(taggers[-1], **{role: stage for role, stage in picked.items() if stage is not None})


def _feeders(stage: Stage, annotators: list[Stage]) -> list[Stage]:
    """The stages whose columns reach this one, in the pipeline's order."""
    wanted = set(_input_columns(stage))
    feeders: list[Stage] = []
    for earlier in reversed(annotators[: annotators.index(stage)]):
        if earlier.hasParam("outputCol") and earlier.getOrDefault("outputCol") in wanted:
            wanted.update(_input_columns(earlier))
            feeders.insert(0, earlier)
    return feeders


def _input_columns(stage: Stage) -> list[str]:
    return stage.getOrDefault("inputCols") if stage.hasParam("inputCols") else []


def _is_tokenizer(stage: Stage) -> bool:
    reads_text = getattr(stage, "inputAnnotatorTypes", None) == [AnnotatorType.DOCUMENT]
    return reads_text and stage.outputAnnotatorType == AnnotatorType.TOKEN


def _last(stages: list[Stage], fits: Callable[[Stage], bool]) -> Stage | None:
    return next(filter(fits, reversed(stages)), None)


def _flatten(pipeline: PipelineModel) -> Iterator[Stage]:
    for stage in pipeline.stages:
        yield from _flatten(stage) if isinstance(stage, PipelineModel) else [stage]


def _hadoop_file(spark: Any, uri: str) -> tuple[Any, Any]:
    path = spark._jvm.org.apache.hadoop.fs.Path(uri)
    return path.getFileSystem(spark._jsc.hadoopConfiguration()), path


def _exists(spark: SparkSession, uri: str) -> bool:
    file_system, path = _hadoop_file(spark, uri)
    return bool(file_system.exists(path))


def _read_text(spark: Any, uri: str) -> str:
    """Through Hadoop, which holds the credentials."""
    file_system, path = _hadoop_file(spark, uri)
    stream = file_system.open(path)
    try:
        return bytes(spark._jvm.org.apache.commons.io.IOUtils.toByteArray(stream)).decode("utf-8-sig")
    finally:
        stream.close()


@contextmanager
def _loading(place: object) -> Iterator[None]:
    try:
        yield
    except (Py4JError, PySparkException, ImportError, AttributeError, KeyError, ValueError) as error:
        raise TtrError(
            f"Spark NLP could not load the model {place} ({_first_line(error)}). Check that it is whole, "
            f"that every executor can read it and that Spark 3 saved it, or make one with {models.TRAIN_ONE}."
        ) from error


def _first_line(error: Exception) -> str:
    java_error = getattr(error, "java_exception", None)
    message = java_error.toString() if java_error is not None else str(error)
    return message.strip().partition("\n")[0][:300]
