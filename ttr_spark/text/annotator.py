"""The built-in annotator: paragraphs in; sentences with tokens, tags and lemmas out."""

import numpy as np
import pyarrow as pa

from ttr_spark.text.model_file import load_model, read_model, shipped_model
from ttr_spark.text.splitter import split_sentences
from ttr_spark.text.strings import substrings, to_bytes
from ttr_spark.text.tokeniser import tokenise

__all__ = ["SCHEMA", "TextAnnotator", "read_model", "shipped_model"]

SCHEMA = pa.schema(
    [
        ("row", pa.int32()),
        ("sentence", pa.int32()),
        ("char_start", pa.int32()),
        ("text", pa.string()),
        ("tokens", pa.list_(pa.string())),
        ("tags", pa.list_(pa.string())),
        ("lemmas", pa.list_(pa.string())),
        ("offsets", pa.list_(pa.int32())),
    ]
)


class TextAnnotator:
    """Annotates with the given model, or the shipped one. A process loads each model once."""

    def __init__(self, model: bytes | None = None) -> None:
        self._tagger, self._lemmatiser = load_model(shipped_model() if model is None else model)

    def annotate(self, paragraphs: pa.Array) -> pa.RecordBatch:
        """One row per sentence, in `SCHEMA`. A paragraph's rows do not depend on the other paragraphs.

        `row` indexes `paragraphs`, and `sentence` counts within one. `char_start` places `text` in its
        paragraph, and `offsets` place the tokens in `text`; both count code points from 0.
        """
        strings = paragraphs.cast(pa.string()).fill_null("")
        if isinstance(strings, pa.ChunkedArray):
            strings = strings.combine_chunks()
        data, paragraph_offsets = to_bytes(strings)
        tokens = tokenise(data, paragraph_offsets)
        if not len(tokens.word_ids):
            return pa.RecordBatch.from_pylist([], SCHEMA)

        token_counts = np.diff(np.searchsorted(tokens.starts, paragraph_offsets))
        tokens, firsts = split_sentences(data, tokens, np.repeat(np.arange(len(strings)), token_counts))
        bounds = np.append(firsts, len(tokens.word_ids)).astype(np.int32)
        lengths = np.diff(bounds)
        tag_ids = self._tagger.tag(tokens.words, tokens.word_ids, lengths)
        lemmas = self._lemmatiser.lemmatise(tokens.words, tokens.word_ids, self._tagger.tags, tag_ids)

        rows = np.searchsorted(paragraph_offsets, tokens.starts[firsts], side="right") - 1
        continuation_bytes = np.flatnonzero((data & 0xC0) == 0x80)
        token_starts = tokens.starts - np.searchsorted(continuation_bytes, tokens.starts)
        paragraph_starts = paragraph_offsets - np.searchsorted(continuation_bytes, paragraph_offsets)
        offsets = token_starts - np.repeat(token_starts[firsts], lengths)
        columns = [
            rows.astype(np.int32),
            (np.arange(len(rows)) - np.searchsorted(rows, rows)).astype(np.int32),
            (token_starts[firsts] - paragraph_starts[rows]).astype(np.int32),
            substrings(data, tokens.starts[firsts], tokens.ends[bounds[1:] - 1]),
            pa.ListArray.from_arrays(bounds, tokens.words.take(tokens.word_ids)),
            pa.ListArray.from_arrays(bounds, pa.array(self._tagger.tags).take(tag_ids)),
            pa.ListArray.from_arrays(bounds, lemmas),
            pa.ListArray.from_arrays(bounds, offsets.astype(np.int32)),
        ]
        return pa.record_batch(columns, schema=SCHEMA)
