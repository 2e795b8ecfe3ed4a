"""Tag patterns from known terms (RD-TEC equation 2)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.terms.mentions import join_spans, lower_case

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def count_taggings(sentences: Iterable[pa.RecordBatch], terms: Sequence[Sequence[str]]) -> Counter[str]:
    """The tags of every occurrence of the terms, which are given as lower-cased tokens."""
    vocabulary = {word: number for number, word in enumerate({word for term in terms for word in term}, 1)}
    known = {}
    for length in {len(term) for term in terms}:
        numbers = np.array(
            [[vocabulary[word] for word in term] for term in terms if len(term) == length], np.uint64
        )
        hashes = np.zeros(len(numbers), np.uint64)
        for column in numbers.T:
            hashes = _mixed(hashes, column)
        known[length] = pa.array(hashes)
    words, counts = pa.array(list(vocabulary), pa.string()), Counter[str]()
    for batch in sentences:
        tokens = lower_case(batch["tokens"].flatten().dictionary_encode())
        tags = batch["tags"].flatten().dictionary_encode()
        by_word = pc.index_in(tokens.dictionary, words).fill_null(-1).to_numpy() + 1
        numbers = by_word.astype(np.uint64)[tokens.indices.to_numpy()]
        lengths = batch["tokens"].value_lengths().to_numpy()
        ends = np.repeat(np.cumsum(lengths), lengths)
        starts, hashes = np.arange(len(numbers)), np.zeros(len(numbers), np.uint64)
        for length in range(1, max(known, default=0) + 1):
            lasts = starts + length - 1
            alive = (lasts < ends[starts]) & (numbers.take(lasts, mode="clip") > 0)
            starts, hashes = starts[alive], _mixed(hashes[alive], numbers[lasts[alive]])
            if length in known:
                found = starts[np.asarray(pc.is_in(hashes, known[length]), bool)]
                taggings = join_spans(tags, found, np.full(len(found), length)).value_counts()
                counts.update({row["values"]: row["counts"] for row in taggings.to_pylist()})
    return counts


def choose_patterns(counts: Mapping[str, int]) -> list[dict[str, Any]]:
    """A sequence of l tags is kept if it has over 1 / 10^l of the occurrences of that length."""
    totals = Counter[int]()
    for pattern, count in counts.items():
        totals[len(pattern.split())] += count
    rows = []
    for pattern in sorted(counts, key=lambda pattern: (len(pattern.split()), -counts[pattern], pattern)):
        count, length = counts[pattern], len(pattern.split())
        if count * 10**length > totals[length]:
            rows.append(
                {"pattern": pattern, "occurrences": count, "share_of_its_length": count / totals[length]}
            )
    return rows


def _mixed(hashes: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    mixed = (hashes ^ numbers) * _MIXER
    return mixed ^ (mixed >> np.uint64(29))
