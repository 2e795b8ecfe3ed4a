"""The corpora that the comparisons make from the papers."""

import gzip
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

_REWRITTEN_SHARE = 0.1
# With this, one term is a fifth of all mentions.
_HOT_SHARE = 0.17
_ROWS_AT_ONCE = 200

# From each text's words to all the new words.
Rewrite = Callable[[pa.ListArray, np.random.Generator], pa.Array]


def read_texts(corpus: Path) -> Iterator[str]:
    if corpus.is_dir():
        for file in sorted(corpus.glob("*.parquet")):
            yield from pq.read_table(file, columns=["text"])["text"].to_pylist()
    else:
        with gzip.open(corpus, "rt", encoding="utf-8") as lines:
            yield from (json.loads(line)["text"] for line in lines)


def count_words(corpus: Path) -> int:
    return sum(len(text.split()) for text in read_texts(corpus))


def write_sample(corpus: Path, out: Path, every: int) -> None:
    out.mkdir()
    pq.write_table(pa.table({"text": list(read_texts(corpus))[::every]}), out / "sample.parquet")


def write_copies(papers: Path, out: Path, copies: int) -> None:
    """In each copy but the first, a tenth of the longer words gain a prefix of its own.

    So does the last word of each text, or the copies of a very short one would be merged as duplicates.
    """
    for copy in range(copies):
        _write_rewritten(papers, out, copy, partial(_prefixed, prefix=f"{chr(97 + copy)}x" if copy else ""))


def write_skewed(papers: Path, out: Path) -> None:
    _write_rewritten(papers, out, 0, _with_hot_term)


def _prefixed(texts: pa.ListArray, random: np.random.Generator, prefix: str) -> pa.Array:
    words = texts.values
    is_long = pc.and_(pc.ascii_is_lower(words), pc.greater(pc.binary_length(words), 4))
    is_chosen = np.asarray(is_long) & (random.random(len(words)) < _REWRITTEN_SHARE)
    is_chosen[texts.offsets.to_numpy()[1:] - 1] = True
    return pc.if_else(is_chosen, pc.binary_join_element_wise(prefix, words, ""), words)


def _with_hot_term(texts: pa.ListArray, random: np.random.Generator) -> pa.Array:
    words = texts.values
    is_chosen = pc.and_(pc.ascii_is_lower(words), random.random(len(words)) < _HOT_SHARE)
    return pc.if_else(is_chosen, pc.binary_join_element_wise(words, ", turbine ,", " "), words)


def _write_rewritten(papers: Path, out: Path, copy: int, rewrite: Rewrite) -> None:
    out.mkdir(exist_ok=True)
    random = np.random.default_rng(copy)
    for file in sorted(papers.glob("*.parquet")):
        source = pq.ParquetFile(file)
        codec = source.metadata.row_group(0).column(0).compression
        with pq.ParquetWriter(out / f"{copy}-{file.name}", source.schema_arrow, compression=codec) as writer:
            for rows in source.iter_batches(_ROWS_AT_ONCE):
                words = pc.split_pattern(rows["text"], " ")
                words = pa.ListArray.from_arrays(words.offsets, rewrite(words, random))
                changed = {
                    "id": pc.binary_join_element_wise(rows["id"], str(copy), "-"),
                    "text": pc.binary_join(words, " "),
                }
                writer.write(pa.record_batch({name: rows[name] for name in rows.schema.names} | changed))
