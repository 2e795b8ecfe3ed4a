"""A term's contexts: the words beside it, and the terms whose context vectors are nearest."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa

from ttr_spark.config.settings import Settings
from ttr_spark.query.lookup import Row, id_list
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.terms.words import is_content_tag, is_debris, is_function_word
from ttr_spark.vectors.sums import from_lists

# Function words and punctuation head the counts, so many more are read than are shown.
_ELEMENTS_READ = 400
# Rare terms' vectors are too thin to compare, and reading them all would take most of the time.
_COMPARED_TERMS = 10_000


def context_words(reader: WorkspaceReader, form_ids: Sequence[int], most: int) -> list[Row]:
    """The commonest content words within two places of the forms' mentions, on each side."""
    counted = reader.rows(
        f"""WITH beside AS (
                SELECT unnest(['before', 'before', 'after', 'after']) AS side,
                       unnest([left_2, left_1, right_1, right_2]) AS element_id
                FROM mentions WHERE form_id IN ({id_list(form_ids)})),
            commonest AS (
                SELECT side, element_id, count(*) AS count FROM beside WHERE element_id IS NOT NULL
                GROUP BY ALL ORDER BY count DESC, side, element_id LIMIT {_ELEMENTS_READ})
            SELECT side, word, tag, count FROM index_vectors JOIN commonest USING (element_id)"""
    )
    words, tags = (pa.array([row[name] for row in counted], pa.string()) for name in ("word", "tag"))
    is_verb = np.array([row["tag"].startswith(("VB", "VERB")) for row in counted], bool)
    is_content = (is_content_tag(tags) | is_verb) & ~is_function_word(words) & ~is_debris(words)
    sides: dict[str, Counter[str]] = {"before": Counter(), "after": Counter()}
    for row, keep in zip(counted, is_content, strict=True):
        if keep and len(row["word"]) > 1:
            sides[row["side"]][row["word"]] += row["count"]
    return [
        {"side": side, "word": word, "count": count}
        for side, counts in sides.items()
        for word, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:most]
    ]


def cosines(
    reader: WorkspaceReader, settings: Settings, term_id: int, references: Collection[int]
) -> dict[int, float]:
    """To the references and to the terms that most often stand alone, nearest first, in the first window."""
    common = reader.table(f"SELECT term_id FROM terms ORDER BY standalone DESC, 1 LIMIT {_COMPARED_TERMS}")
    rows = reader.table(
        """SELECT term_id, positions, weights FROM context_vectors
           WHERE window = ? AND term_id IN (SELECT unnest(?::BIGINT[]))""",
        [settings.windows[0], [term_id, *references, *common["term_id"].to_pylist()]],
    )
    ids = rows["term_id"].to_numpy()
    if term_id not in ids:
        return {}
    vectors = from_lists(rows.combine_chunks().to_batches()[0], settings.dimensions).astype(np.float64)
    own = np.flatnonzero(ids == term_id)
    norms = np.sqrt(vectors.power(2).sum(axis=1))
    if not norms[own[0]]:
        return {}
    similarity = vectors @ vectors[own].toarray()[0] / np.maximum(norms * norms[own[0]], 1)
    return {int(ids[row]): float(similarity[row]) for row in np.lexsort((ids, -similarity))}
