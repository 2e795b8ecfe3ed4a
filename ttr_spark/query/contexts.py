"""A term's contexts: the words beside it, and the terms that keep the same company."""

from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from ttr_spark.query.lookup import Row, TermLookup, id_list
from ttr_spark.terms.words import is_content_tag, is_debris, is_function_word
from ttr_spark.vectors.counts import ContextCounts, count_contexts, merge_counts
from ttr_spark.vectors.neighbours import ReferenceSet
from ttr_spark.vectors.sums import sum_window
from ttr_spark.vectors.windows import WINDOWS, Window, offset_column

_NEAR = 2
# Function words and punctuation head the counts, so many more are read than are shown.
_ELEMENTS_READ = 400
# Rare terms' contexts are too thin to compare, and reading them all would take most of the time.
_COMMONEST_COMPARED = 2000
_BEST_COMPARED = 1000
_TERMS_PER_BATCH = 256

# By `term_id`.
Cosines = dict[int, float]


class Contexts:
    def __init__(self, lookup: TermLookup, term_id: int) -> None:
        self._reader, self._settings = lookup.reader, lookup.settings
        self._term_id = term_id
        self._own = _joined(self._read([term_id]))

    def words(self, most: int) -> list[Row]:
        """The commonest content words within two places of the term, on each side."""
        entries = self._own.entries[np.abs(self._own.entries["offset"]) <= _NEAR]
        commonest = np.argsort(-entries["count"].astype(np.int64), kind="stable")[:_ELEMENTS_READ]
        elements = self._reader.table(
            f"""SELECT element_id, word, tag FROM index_vectors
                WHERE element_id IN ({id_list(entries["element"][commonest])})"""
        )
        words, tags = elements["word"].combine_chunks(), elements["tag"].combine_chunks()
        is_content = is_content_tag(tags) | np.asarray(pc.starts_with(tags, "V"))
        is_shown = is_content & ~is_function_word(words) & ~is_debris(words)
        word_of = {row["element_id"]: row["word"] for row in elements.filter(is_shown).to_pylist()}

        sides: dict[str, Counter[str]] = {"before": Counter(), "after": Counter()}
        for offset, element, count in entries[np.isin(entries["element"], list(word_of))].tolist():
            if len(word_of[element]) > 1:
                sides["before" if offset < 0 else "after"][word_of[element]] += count
        return [
            {"side": side, "word": word, "count": count}
            for side, counts in sides.items()
            for word, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:most]
        ]

    def neighbours(self, references: Collection[int], most: int) -> tuple[Cosines, Cosines]:
        """The references, and the most similar common or well-ranked terms: nearest first, by one pass."""
        compared = self._reader.table(
            f"""(SELECT term_id FROM terms ORDER BY standalone DESC, term_id LIMIT {_COMMONEST_COMPARED})
                UNION SELECT term_id FROM scored_terms WHERE rank <= {_BEST_COMPARED}"""
        )["term_id"].to_pylist()
        kept: list[pa.RecordBatch] = []
        found: Cosines = {}
        for rows in self._read({*compared, *references}):
            kept.append(rows.filter(np.isin(rows["term_id"].to_numpy(), list(references))))
            found |= self._similar(ContextCounts.from_arrow(rows))
        others = sorted(set(compared) - {self._term_id}, key=lambda one: (-found.get(one, 0), one))
        return self._nearest(_joined(kept)), {one: found[one] for one in others[:most] if found.get(one)}

    def _nearest(self, references: ContextCounts) -> Cosines:
        """As k-nn takes them in the first window."""
        if not len(references.term_ids):
            return {}
        window, space = WINDOWS[self._settings.windows[0]], self._settings.space()
        order = np.argsort(references.term_ids)
        reference_set = ReferenceSet(sum_window(references, window, space)[order])
        for _, rows, cosines in reference_set.nearest(sum_window(self._own, window, space), len(order)):
            return dict(zip(references.term_ids[order][rows[0]].tolist(), cosines[0].tolist(), strict=True))
        return {}

    def _similar(self, counts: ContextCounts) -> Cosines:
        """On the square roots of the counts, as "the" and "of" would drown the rest."""
        own_counts = self._own.entries["count"]
        # The last place stands for every feature that the term lacks.
        own = np.sqrt(np.append(own_counts / max(own_counts.sum(), 1), 0))
        places = pc.index_in(_features(counts), _features(self._own)).fill_null(len(own) - 1).to_numpy()
        sizes = counts.entries["count"].astype(float)
        others = csr_array((sizes, places, counts.starts), shape=(len(counts.term_ids), len(own)))
        norms = np.sqrt(np.maximum(others @ np.ones(len(own)), 1))
        np.sqrt(others.data, out=others.data)
        return dict(zip(counts.term_ids.tolist(), (others @ own / norms).tolist(), strict=True))

    def _read(self, term_ids: Collection[int]) -> Iterable[pa.RecordBatch]:
        """In format 1 the `literal` engine may have stored no counts; then they come from the mentions."""
        is_wanted = f"term_id IN ({id_list(term_ids)})"
        if "context_counts" in self._reader.manifest.tables:
            query = f"SELECT term_id, entries FROM context_counts WHERE {is_wanted}"
            return self._reader.stream(query, rows_per_batch=_TERMS_PER_BATCH)
        offsets = Window("around", self._settings.reach, ordered=False).offsets
        mentions = self._reader.stream(
            f"""SELECT term_id, {", ".join(map(offset_column, offsets))}
                FROM mentions JOIN variants USING (form_id) WHERE {is_wanted}"""
        )
        parts = [count_contexts(batch, offsets).to_arrow() for batch in mentions]
        return [merge_counts(pa.concat_batches(parts))] if parts else []


def _joined(batches: Iterable[pa.RecordBatch]) -> ContextCounts:
    schema = pa.schema({"term_id": pa.int64(), "entries": pa.binary()})
    return ContextCounts.from_arrow(pa.Table.from_batches(batches, schema))


def _features(counts: ContextCounts) -> pa.Array:
    """A hash for each element at each offset."""
    return pa.array(counts.entries["element"] + counts.entries["offset"])
