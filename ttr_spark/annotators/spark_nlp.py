"""The spark-nlp annotator: Spark NLP's stages on the JVM, their spans cut from the original text."""

import hashlib
from functools import partial
from importlib.metadata import version

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ttr_spark.annotators import SENTENCE_SCHEMA, Jars
from ttr_spark.annotators.spark_nlp_lemmas import Lemmas
from ttr_spark.annotators.spark_nlp_models import PretrainedModel, SavedModel
from ttr_spark.annotators.spark_nlp_rules import SENTENCE_GAP, TOKEN_GAP, mask
from ttr_spark.annotators.spark_nlp_spans import cut_sentences
from ttr_spark.text.annotator import shipped_model

# Raise this when the same model gives other rows. The two gap patterns count by themselves.
ALGORITHM_VERSION = 1


class SparkNlpAnnotator:
    def __init__(self, model: PretrainedModel | SavedModel) -> None:
        self.model = model
        self.jars: Jars = model.jars
        parts = (model.identity, SENTENCE_GAP, TOKEN_GAP, version("spark-nlp"))
        # A model without lemmas of its own takes those of the shipped model.
        digest = hashlib.sha256("\0".join(parts).encode() + shipped_model()).hexdigest()
        self.fingerprint = f"spark-nlp-{ALGORITHM_VERSION}-{digest[:32]}"

    def annotate(self, paragraphs: DataFrame) -> DataFrame:
        # Importing Spark NLP takes a second, which a run with nothing to annotate need not pay.
        from sparknlp.base import DocumentAssembler

        from ttr_spark.annotators.spark_nlp_stages import load_stages

        stages = load_stages(paragraphs.sparkSession, self.model)
        lemmas = Lemmas.parse(stages.lemma_file) if stages.lemma_file.strip() else None
        text = F.coalesce("text", F.lit(""))
        rows = paragraphs.select("text_id", "paragraph", text.alias("text"), mask(text).alias("masked"))
        # A user's stages get these column names too, so that theirs cannot clash with the input's.
        for stage in (
            DocumentAssembler().setInputCol("masked").setOutputCol("document"),
            stages.sentence_detector.setInputCols("document")
            .setOutputCol("sentences")
            .setExplodeSentences(False),
            stages.tokenizer.setInputCols("sentences").setOutputCol("tokens"),
            stages.tagger.setInputCols("sentences", "tokens").setOutputCol("tags"),
        ):
            rows = stage.transform(rows)

        looked_up: Column = F.lit(None).cast("array<string>")
        if stages.lemmatizer is not None:
            rows = rows.withColumn("spellings", _both_spellings("tags"))
            rows = stages.lemmatizer.setInputCols("spellings").setOutputCol("lemmas").transform(rows)
            # It returns a word that it lacks unchanged, which here is still masked.
            looked_up = F.zip_with(
                "lemmas.result", "spellings.result", lambda new, old: F.when(new != old, new)
            )

        spans = rows.select(
            "text_id",
            "paragraph",
            "text",
            F.col("sentences.begin").alias("sentence_begins"),
            F.col("tags.begin").alias("begins"),
            F.col("tags.end").alias("ends"),
            F.col("tags.result").alias("tags"),
            looked_up.alias("looked_up"),
        )
        # In SQL, each use of an annotation column above an explode could run the stages again.
        return spans.mapInArrow(partial(cut_sentences, lemmas=lemmas), SENTENCE_SCHEMA)


def _both_spellings(tags: str) -> Column:
    """The tagged words as written and then in lower case, since the lemmatiser's dictionary minds case."""
    written = F.transform(tags, lambda tag: tag.withField("result", tag["metadata"]["word"]))
    lowered = F.transform(tags, lambda tag: tag.withField("result", F.lower(tag["metadata"]["word"])))
    tokens = F.transform(
        F.concat(written, lowered), lambda word: word.withField("annotatorType", F.lit("token"))
    )
    return tokens.alias("spellings", metadata={"annotatorType": "token"})
