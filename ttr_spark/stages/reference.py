"""Labels to the reference set; where a class has no labels, weak ones from cue words (TTR 2.3.1)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ttr_spark.stages.batches import Source, collect_arrow, frame_of, map_batches
from ttr_spark.terms.cues import with_plurals
from ttr_spark.terms.keys import to_form
from ttr_spark.terms.labelling import TECHNOLOGY, standing_label
from ttr_spark.terms.vocabulary import keys_of
from ttr_spark.vectors.counts import ContextCounts
from ttr_spark.vectors.index import TAG_BITS, word_ids

Rows = list[dict[str, Any]]

_MOST_WEAK_LABELS = 300
# Damps the cue score of rare terms.
_PRIOR_MENTIONS = 20


def match_labels(labels: Sequence[Mapping[str, Any]], variants: DataFrame, *, merge_variants: bool) -> Rows:
    """One row for each labelled term, with no `term_id` if the corpus lacks it."""
    if not labels:
        return []
    keys = keys_of((label["term"] for label in labels), merge_variants=merge_variants)
    wanted = frame_of(variants.sparkSession, pa.table({"key": sorted(set(keys))}), "key string")
    named = variants.select("form", "term_id", F.explode(F.array("key", "term_key")).alias("key"))
    found = (
        collect_arrow(named.join(F.broadcast(wanted), "key", how="left_semi")).sort_by("term_id").to_pylist()
    )
    by_form = {row["form"]: row["term_id"] for row in found}
    by_key = {row["key"]: row["term_id"] for row in found}

    grouped = defaultdict(list)
    for label, key in zip(labels, keys, strict=True):
        term_id = by_form.get(to_form(label["term"]), by_key.get(key))
        grouped[term_id, key if term_id is None else None].append(label)
    return [
        {"term_id": term_id, "term": label["term"], "label": label["label"], "weak": False}
        for (term_id, _), label in zip(grouped, map(standing_label, grouped.values()), strict=True)
    ]


def add_weak_labels(given: Rows, terms: DataFrame, context_counts: Source, cue_words: Sequence[str]) -> Rows:
    """Technologies are the terms most often followed by a cue word; others, common ones that never are."""
    present = [row for row in given if row["term_id"] is not None]
    technologies = sum(row["label"] == TECHNOLOGY for row in present)
    if 0 < technologies < len(present):
        return given

    cues = with_plurals(cue_words)
    count = partial(_count_cues, cue_ids=word_ids(cues))
    cue_counts = map_batches(context_counts, count, "term_id bigint, cues bigint")
    counted = terms.join(cue_counts, "term_id", how="left").fillna({"cues": 0})
    ends_in_cue = F.substring_index(F.lower("term"), " ", -1).isin(cues)
    taken = {row["term_id"] for row in present}

    def first(frame: DataFrame, count: int, label: str) -> Rows:
        rows = collect_arrow(frame.select("term_id", "term").limit(count + len(taken))).to_pylist()
        return [row | {"label": label, "weak": True} for row in rows if row["term_id"] not in taken][:count]

    weak: Rows = []
    if not technologies:
        cue_score = F.col("cues") / F.sqrt(F.col("frequency") + _PRIOR_MENTIONS)
        # A noun phrase of its own, not just a modifier such as "new" or a fragment of a longer name.
        is_phrase = (F.col("words") > 1) & (F.col("standalone") > 0)
        cued = counted.where((F.col("cues") > 0) | (ends_in_cue & is_phrase))
        weak = first(
            cued.orderBy(is_phrase.desc(), cue_score.desc(), "term_id"), _MOST_WEAK_LABELS, TECHNOLOGY
        )
    if technologies == len(present):
        uncued = counted.where((F.col("cues") == 0) & ~ends_in_cue)
        # Common terms first, as rare ones lack cues by chance; ids are hashes, so their order is a sample.
        sampled = uncued.orderBy(F.least("frequency", F.lit(_PRIOR_MENTIONS)).desc(), "term_id")
        weak += first(sampled, technologies + len(weak), "other")
    return given + weak


def _count_cues(rows: pa.RecordBatch, cue_ids: np.ndarray) -> pa.RecordBatch:
    counts = ContextCounts.from_arrow(rows)
    after = np.flatnonzero(counts.entries["offset"] == 1)
    cued = after[np.isin(counts.entries["element"][after] >> TAG_BITS, cue_ids)]
    owners = np.searchsorted(counts.starts, cued, side="right") - 1
    cues = np.bincount(owners, counts.entries["count"][cued], rows.num_rows).astype(np.int64)
    return pa.record_batch({"term_id": counts.term_ids, "cues": cues}).filter(cues > 0)
