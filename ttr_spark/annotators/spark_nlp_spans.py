"""Turn Spark NLP's spans, a row per paragraph, into a row per sentence.

This is plain Python per token, unlike the built-in path: the tagger before it is far slower still.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pyarrow as pa

from ttr_spark.annotators.spark_nlp_lemmas import Lemmas, english_lemmas

_PARAGRAPHS_PER_BATCH = 200
_STRINGS = pa.list_(pa.string())
_SCHEMA = pa.schema(
    {
        "text_id": pa.int64(),
        "paragraph": pa.int32(),
        "sentence": pa.int32(),
        "char_start": pa.int32(),
        "text": pa.string(),
        "tokens": _STRINGS,
        "tags": _STRINGS,
        "lemmas": _STRINGS,
        "offsets": pa.list_(pa.int32()),
    }
)


class _Token(NamedTuple):
    begin: int
    word: str
    tag: str
    lemma: str | None


def cut_sentences(batches: Iterable[pa.RecordBatch], lemmas: Lemmas | None) -> Iterator[pa.RecordBatch]:
    """Lemmas come from the pipeline's lemmatiser, else from `lemmas`, else from the English rules."""
    for batch in batches:
        for start in range(0, batch.num_rows, _PARAGRAPHS_PER_BATCH):
            paragraphs = batch.slice(start, _PARAGRAPHS_PER_BATCH).to_pylist()
            rows = [row for paragraph in paragraphs for row in _sentences(paragraph)]
            _fill_lemmas([row for row in rows if None in row["lemmas"]], lemmas)
            yield pa.RecordBatch.from_pylist(rows, _SCHEMA)


def _fill_lemmas(rows: list[dict[str, Any]], lemmas: Lemmas | None) -> None:
    pairs = list({pair for row in rows for pair in zip(row["tokens"], row["tags"], strict=True)})
    found = [lemmas.of(*pair) for pair in pairs] if lemmas else english_lemmas(pairs)
    lemma_of = dict(zip(pairs, found, strict=True))
    for row in rows:
        row["lemmas"] = [lemma_of[pair] for pair in zip(row["tokens"], row["tags"], strict=True)]


def _sentences(paragraph: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A sentence runs from its first token to its last, so one with no token is no row."""
    begins = sorted(paragraph["sentence_begins"])
    groups = groupby(_tokens(paragraph), lambda token: bisect_right(begins, token.begin))
    for number, (_, tokens) in enumerate(groups):
        starts, words, tags, lemmas = zip(*tokens, strict=True)
        yield {
            "text_id": paragraph["text_id"],
            "paragraph": paragraph["paragraph"],
            "sentence": number,
            "char_start": starts[0],
            "text": paragraph["text"][starts[0] : starts[-1] + len(words[-1])],
            "tokens": words,
            "tags": tags,
            "lemmas": lemmas,
            "offsets": [start - starts[0] for start in starts],
        }


def _tokens(paragraph: dict[str, Any]) -> Iterator[_Token]:
    text, tags, looked_up = paragraph["text"], paragraph["tags"], paragraph["looked_up"]
    position = 0
    for index, (begin, last) in enumerate(zip(paragraph["begins"], paragraph["ends"], strict=True)):
        word = text[begin : last + 1]
        # A user's tokenizer may give empty or overlapping spans.
        if begin < position or not word.strip():
            continue
        position = last + 1
        lemma = None
        if looked_up is not None:
            lemma = (looked_up[index] or looked_up[len(tags) + index] or word).lower()
        yield _Token(begin, word, tags[index], lemma)
