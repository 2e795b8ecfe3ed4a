"""A corpus of terms and an encoder, both small enough to make in a test, with no JVM and no network."""

import json
import random
from collections import Counter

import numpy as np
import pyarrow as pa

from ttr_spark.ranking.features import describe_terms
from ttr_spark.tables import TERM_FEATURES
from ttr_spark.vectors.counts import count_contexts
from ttr_spark.vectors.index import element_ids


def term_rows(sentences_by_term):
    """`terms` joined to `context_counts`. A mention is "word/TAG word/TAG _ word/TAG"."""
    rng, mentions, terms = random.Random(0), [], []
    for (term, tags), sentences in sentences_by_term.items():
        term_id, alone = rng.getrandbits(63), 0
        for sentence in sentences:
            before, after = (side.split() for side in sentence.split("_"))
            near = {f"left_{n + 1}": word for n, word in enumerate(before[::-1])}
            near |= {f"right_{n + 1}": word for n, word in enumerate(after)}
            mentions.append({"term_id": term_id} | {place: _element(word) for place, word in near.items()})
            alone += not any(word.endswith(("/NN", "/JJ")) for word in before[-1:] + after[:1])
        counts = {"frequency": len(sentences), "documents": len(sentences), "standalone": alone}
        terms.append({"term_id": term_id, "term": term, "tags": tags, "words": len(term.split()), **counts})
    schema = pa.schema(dict.fromkeys(["term_id", "left_2", "left_1", "right_1", "right_2"], pa.int64()))
    contexts = count_contexts(pa.RecordBatch.from_pylist(mentions, schema), [-2, -1, 1, 2]).to_arrow()
    return pa.RecordBatch.from_pylist(terms).sort_by("term_id").append_column("entries", contexts["entries"])


def feature_rows(sentences_by_term):
    described = describe_terms(term_rows(sentences_by_term), ["method", "technique"])
    heads = described["head"].to_pylist()
    for name, flag in (("head_phrases", "is_phrase"), ("head_cued", "is_cued_phrase")):
        sums = Counter(head for head, is_so in zip(heads, described[flag].to_pylist(), strict=True) if is_so)
        described = described.append_column(name, pa.array([sums[head] for head in heads]))
    return described.select(TERM_FEATURES.names)


def _element(tagged):
    word, tag = (pa.array([part]).dictionary_encode() for part in tagged.rsplit("/", 1))
    return int(element_ids(word, tag)[0])


def write_encoder(folder, vectors_by_word):
    """A model that looks each word's vector up. Unknown words get 0.01 everywhere."""
    table = np.array(list(vectors_by_word.values()), "<f4")
    table = np.vstack([np.full_like(table[:1], 0.01), table])
    vocabulary = {word: number for number, word in enumerate(["[UNK]", *vectors_by_word])}
    model = {"type": "WordPiece", "vocab": vocabulary, "unk_token": "[UNK]"}
    model |= {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": model,
    }

    # The field numbers are those of onnx.proto; element type 1 is float, and 7 is int64.
    def value(name, element_type):
        return _message((1, name), (2, _message((1, _message((1, element_type))))))

    graph = _message(
        (1, _message((1, b"table"), (1, b"input_ids"), (2, b"states"), (4, b"Gather"))),
        (2, b"toy"),
        (5, _message(*((1, size) for size in table.shape), (2, 1), (8, b"table"), (9, table.tobytes()))),
        (11, value(b"input_ids", 7)),
        (12, value(b"states", 1)),
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "model.onnx").write_bytes(_message((1, 8), (7, graph), (8, _message((2, 13)))))
    return folder


def _message(*fields):
    return b"".join(
        _varint(number << 3) + _varint(value)
        if isinstance(value, int)
        else _varint(number << 3 | 2) + _varint(len(value)) + value
        for number, value in fields
    )


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
