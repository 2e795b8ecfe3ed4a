"""Train Spark NLP's averaged perceptron, and run it on a treebank's own tokens."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from sparknlp.annotator import PerceptronApproach, PerceptronModel

from ttr_spark.annotators.spark_nlp_lemmas import LEMMA_FILE, Lemmas
from ttr_spark.annotators.spark_nlp_models import loadable_uri
from ttr_spark.annotators.spark_nlp_rules import mask
from ttr_spark.annotators.spark_nlp_stages import require_jars
from ttr_spark.text.conllu import TaggedSentence

DEFAULT_PASSES = 3


def train_perceptron(
    spark: SparkSession, sentences: Sequence[TaggedSentence], lemmas: Lemmas, out: Path, passes: int
) -> None:
    """Writes a PerceptronModel, with the lemma dictionary beside it, to a folder that does not exist yet."""
    require_jars(spark)
    trainer = PerceptronApproach().setInputCols("document", "tokens").setOutputCol("tags")
    gold = _gold_frame(spark, sentences)
    _seed_shuffling(spark)
    tagger = trainer.setPosColumn("gold").setIterations(passes).fit(gold)
    with tempfile.TemporaryDirectory(prefix="ttr-") as scratch, loadable_uri(Path(scratch)) as uri:
        tagger.save(f"{uri}/tagger")
        shutil.move(Path(scratch, "tagger"), out)
    (out / LEMMA_FILE).write_text(lemmas.to_text(), encoding="utf-8")


def tag_gold_tokens(spark: SparkSession, model: Path, sentences: Sequence[TaggedSentence]) -> list[list[str]]:
    with loadable_uri(model.resolve()) as uri:
        tagger = PerceptronModel.load(uri)
    tagged = tagger.transform(_gold_frame(spark, sentences).drop("gold"))
    return [tags for _, tags in sorted(tagged.select("number", "tags.result").collect())]


def _seed_shuffling(spark: Any) -> None:
    """The trainer takes no seed: it shuffles with Scala's global generator."""
    getattr(getattr(spark._jvm.scala.util, "Random$"), "MODULE$").setSeed(0)


def _gold_frame(spark: SparkSession, sentences: Sequence[TaggedSentence]) -> DataFrame:
    """Annotations in which token i spans character i: the tagger asks only that they lie in the sentence."""
    rows = [(number, sentence.words, sentence.tags) for number, sentence in enumerate(sentences)]
    frame = spark.createDataFrame(rows, "number int, words array<string>, gold array<string>")
    frame = frame.withColumn("words", F.transform("words", lambda word: mask(word)))
    words = F.col("words")
    document = F.array(_annotation("document", F.lit(0), F.size(words), F.array_join(words, " "), F.lit("")))
    tokens = F.transform(words, lambda word, i: _annotation("token", i, i, word, word))
    gold = F.transform("gold", lambda tag, i: _annotation("pos", i, i, tag, words[i]))
    return frame.select(
        "number",
        document.alias("document", metadata={"annotatorType": "document"}),
        tokens.alias("tokens", metadata={"annotatorType": "token"}),
        gold.alias("gold", metadata={"annotatorType": "pos"}),
    )


def _annotation(kind: str, begin: Column, end: Column, result: Column, word: Column) -> Column:
    return F.struct(
        F.lit(kind).alias("annotatorType"),
        begin.alias("begin"),
        end.alias("end"),
        result.alias("result"),
        F.create_map(F.lit("sentence"), F.lit("0"), F.lit("word"), word).alias("metadata"),
        F.array().cast("array<float>").alias("embeddings"),
    )
