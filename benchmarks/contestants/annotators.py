"""Text to sentences, tokens, tags and lemmas. Arguments: NAME SPARK_NLP_MODEL CORPUS TREEBANK...

The time leaves out loading, and a first pass over other text. Accuracy is on the treebanks' own tokens.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from benchmarks.speed.corpora import read_texts
from ttr_spark.annotators import choose_annotator
from ttr_spark.annotators.builtin import BuiltinAnnotator
from ttr_spark.text.annotator import shipped_model
from ttr_spark.text.conllu import TaggedSentence, read_conllu
from ttr_spark.text.paragraphs import cut_paragraphs
from ttr_spark.text.training import tag_sentences
from ttr_spark.training import tag_accuracy

_WARM_UP_PARAGRAPHS = 200

Annotator = tuple[Callable[[pa.Table], object], Callable[[Sequence[TaggedSentence]], list[list[str]]]]


@contextmanager
def builtin(_: Path) -> Iterator[Annotator]:
    yield (
        lambda rows: sum(map(len, BuiltinAnnotator().kernel(rows.to_batches()))),
        lambda gold: tag_sentences(shipped_model(), [sentence.words for sentence in gold]),
    )


@contextmanager
def spacy(_: Path) -> Iterator[Annotator]:
    from spacy.tokens import Doc

    from benchmarks.contestants.spacy_light import load_light

    model = load_light()

    def tag(gold: Sequence[TaggedSentence]) -> list[list[str]]:
        documents = model.pipe(Doc(model.vocab, sentence.words) for sentence in gold)
        return [[token.tag_ for token in document] for document in documents]

    yield lambda rows: sum(map(len, model.pipe(rows["text"].to_pylist()))), tag


@contextmanager
def spark_nlp(model: Path) -> Iterator[Annotator]:
    from ttr_spark.annotators.spark_nlp_training import tag_gold_tokens
    from ttr_spark.session import spark_session
    from ttr_spark.stages.batches import frame_of

    annotator = choose_annotator("spark-nlp", str(model))
    with spark_session(model.with_suffix(".log"), spark_nlp=annotator.jars) as spark:
        yield (
            lambda rows: annotator.annotate(
                frame_of(spark, rows, "text_id bigint, paragraph int, text string")
            ).count(),
            lambda gold: tag_gold_tokens(spark, model, gold),
        )


def main(name: str, model: str, corpus: str, *treebanks: str) -> None:
    texts = [paragraph for text in read_texts(Path(corpus)) for paragraph in cut_paragraphs(None, text)]
    golds = [read_conllu(Path(treebank)) for treebank in treebanks]
    with {"builtin": builtin, "spacy": spacy, "spark-nlp": spark_nlp}[name](Path(model)) as (annotate, tag):
        annotate(_as_rows([" ".join(sentence.words) for sentence in golds[0][:_WARM_UP_PARAGRAPHS]]))
        start = time.monotonic()
        annotate(_as_rows(texts))
        seconds = time.monotonic() - start
        accuracies = [tag_accuracy(tag(gold), gold) for gold in golds]
    print(json.dumps({"seconds": seconds, "accuracies": accuracies}))


def _as_rows(texts: list[str]) -> pa.Table:
    return pa.table({"text_id": range(len(texts)), "paragraph": [0] * len(texts), "text": texts})


if __name__ == "__main__":
    main(*sys.argv[1:])
