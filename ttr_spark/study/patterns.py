"""The tag patterns that known terms have in a workspace's corpus."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.analysis.gold import TARGETS
from ttr_spark.errors import TtrError
from ttr_spark.formats.labels import Label
from ttr_spark.query.files import new_file
from ttr_spark.query.lookup import Row, TermLookup
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.terms.induction import choose_patterns, count_taggings
from ttr_spark.text.strings import to_bytes
from ttr_spark.text.tokeniser import tokenise

# A pattern cannot name a tag such as "(" or "?".
_UNWRITABLE = frozenset('()[]{}*?+|"')


def induce_patterns(reader: WorkspaceReader, known: list[Label], out: Path | None) -> list[Row]:
    max_words = TermLookup(reader).settings.max_words
    terms = [
        term
        for term in _tokens([one.term for one in known if one.label in TARGETS["terms"]])
        if 0 < len(term) <= max_words
    ]
    counts = count_taggings(reader.stream("SELECT tokens, tags FROM sentences", rows_per_batch=50_000), terms)
    rows = [row for row in choose_patterns(counts) if _UNWRITABLE.isdisjoint(row["pattern"])]
    if not rows:
        raise TtrError("None of the file's terms or technologies occurs in the corpus. Give terms from it.")
    if out:
        lines = "".join(f"    {json.dumps(row['pattern'], ensure_ascii=False)},\n" for row in rows)
        with new_file(reader, out) as stream:
            stream.write(f"patterns = [\n{lines}]\n".encode())
    return rows


def _tokens(terms: list[str]) -> list[list[str]]:
    if not terms:
        return []
    data, offsets = to_bytes(pa.array(terms, pa.string()))
    tokens = tokenise(data, offsets)
    words = pc.utf8_lower(tokens.words).take(tokens.word_ids)
    return pa.ListArray.from_arrays(
        np.searchsorted(tokens.starts, offsets).astype(np.int32), words
    ).to_pylist()
