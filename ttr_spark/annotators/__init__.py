"""Paragraphs in, tagged sentences out: two annotators behind one interface.

Importing this package imports neither PySpark nor Spark NLP.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, Protocol

from ttr_spark.errors import TtrError

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Jars = Literal["none", "light", "full"]

ANNOTATOR_NAMES = ("builtin", "spark-nlp")
SENTENCE_SCHEMA = (
    "text_id long, paragraph int, sentence int, char_start int, text string, "
    "tokens array<string>, tags array<string>, lemmas array<string>, offsets array<int>"
)


class Annotator(Protocol):
    """Splits, tokenises, tags and lemmatises."""

    @property
    def fingerprint(self) -> str:
        """Changes with the model's content or the algorithm, but not when a model folder moves."""

    @property
    def jars(self) -> Jars:
        """The Spark NLP jars that the session needs: `light` leaves out the neural runtimes."""

    def annotate(self, paragraphs: DataFrame) -> DataFrame:
        """Turn (text_id, paragraph, text) rows into rows of SENTENCE_SCHEMA, without a shuffle.

        `sentence` counts from 0 in its paragraph, `char_start` is the sentence's start in its paragraph
        and `offsets` are the tokens' starts in their sentence, both in code points. Sentences and tokens
        are exact substrings; lemmas are lower-case.
        """


def check_annotator_name(name: str) -> None:
    if name not in ANNOTATOR_NAMES:
        raise TtrError(f"There is no annotator named {name!r}. Choose {' or '.join(ANNOTATOR_NAMES)}.")


def choose_annotator(name: str, model: str | None) -> Annotator:
    """Check all that can be known without a JVM, and return the annotator."""
    check_annotator_name(name)
    if name == "builtin":
        from ttr_spark.annotators.builtin import BuiltinAnnotator

        return BuiltinAnnotator.from_folder(model) if model else BuiltinAnnotator()

    from ttr_spark.annotators.spark_nlp import SparkNlpAnnotator
    from ttr_spark.annotators.spark_nlp_models import find_model, require_spark_nlp

    require_spark_nlp()
    return SparkNlpAnnotator(find_model(model))
