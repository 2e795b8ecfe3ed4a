"""Forms to terms: merging, acronyms, the thesaurus, stop terms and the frequency floor."""

import re
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.terms.hashing import xxhash64
from ttr_spark.terms.vocabulary import Vocabulary

# A plural is shown only if it is this many times as common as the singular.
_PLURAL_HANDICAP = 12
# Tokens are stored with spaces between them: "Parkinson 's disease", "tf / idf".
_TOKEN_GAP = re.compile(" (['’][sS])(?= |$)| (/) ")

Columns = dict[str, pa.Array]


def default_min_frequency(mentions: int) -> int:
    """About 200 thousand, 5 million and 200 million words."""
    return next(
        (floor for floor, most in ((1, 100_000), (2, 2_500_000), (3, 100_000_000)) if mentions < most), 5
    )


def link_forms(forms: pa.RecordBatch, acronyms: pa.RecordBatch, vocabulary: Vocabulary) -> pa.RecordBatch:
    """Rows of `forms` with their terms' keys and ids, less stop terms. `acronyms` are the linked ones."""
    rows = {name: forms[name] for name in forms.schema.names} | {
        "term_key": forms["key"],
        "link": pa.repeat("spelling", forms.num_rows),
        "preferred": pa.nulls(forms.num_rows, pa.string()),
    }
    rows |= _relinked(rows, pc.index_in(rows["key"], acronyms["key"]), acronyms["long_key"], "acronym")
    if vocabulary.by_form:
        # Later links win. The first takes an acronym to wherever the user sent its long form.
        rows |= _by_thesaurus(rows, "term_key", vocabulary.by_key)
        rows |= _by_thesaurus(rows, "key", vocabulary.by_key)
        rows |= _by_thesaurus(rows, "form", vocabulary.by_form)
    # Never negative, so that a spreadsheet does not take it for a formula.
    rows["term_id"] = pa.array((xxhash64(rows["term_key"]).view(np.uint64) >> 1).view(np.int64))
    linked = pa.record_batch(rows)
    if not vocabulary.stop_keys:
        return linked
    stopped = pa.array(vocabulary.stop_keys)
    return linked.filter(
        pc.invert(pc.or_(pc.is_in(rows["key"], stopped), pc.is_in(rows["term_key"], stopped)))
    )


def name_terms(linked: pa.RecordBatch, min_frequency: int, *, cased: bool) -> pa.RecordBatch:
    """From `link_forms`, with all the forms of each term, to rows of `variants`.

    With `cased`, a term is shown as it is usually written; otherwise as its lower-cased form.
    """
    terms = linked["term_id"].dictionary_encode().indices.to_numpy()
    linked = linked.filter(np.bincount(terms, linked["frequency"].to_numpy())[terms] >= min_frequency)
    is_plural = pc.or_(pc.ends_with(linked["tags"], "NNS"), pc.ends_with(linked["tags"], "NNPS"))
    best_first = {
        "term_id": linked["term_id"],
        "is_linked": pc.not_equal(linked["key"], linked["term_key"]),
        "rarity": pc.multiply(linked["frequency"], pc.if_else(is_plural, -1, -_PLURAL_HANDICAP)),
        "form": linked["form"],
    }
    linked = linked.take(pc.sort_indices(pa.table(best_first), [(name, "ascending") for name in best_first]))
    is_shown = np.diff(linked["term_id"].to_numpy(), prepend=-1) != 0
    written = linked["spelling" if cased else "form"].filter(is_shown)
    written = (_without_token_gaps(written) if cased else written).take(np.cumsum(is_shown) - 1)
    listed = linked.filter(linked["preferred"].is_valid())
    preferred = listed["preferred"].take(pc.index_in(linked["term_id"], listed["term_id"]))
    return linked.append_column("term", pc.coalesce(preferred, written)).append_column(
        "shown", pa.array(is_shown)
    )


def _relinked(rows: Columns, places: pa.Array, term_keys: pa.Array, reason: str) -> Columns:
    return {
        "term_key": pc.coalesce(term_keys.take(places), rows["term_key"]),
        "link": pc.if_else(places.is_valid(), reason, rows["link"]),
    }


def _by_thesaurus(rows: Columns, column: str, entries: Mapping[str, tuple[str, str]]) -> Columns:
    places = pc.index_in(rows[column], pa.array(list(entries)))
    term_keys, terms = map(pa.array, zip(*entries.values(), strict=True))
    preferred = pc.coalesce(terms.take(places), rows["preferred"])
    return _relinked(rows, places, term_keys, "thesaurus") | {"preferred": preferred}


def _without_token_gaps(spellings: pa.Array) -> pa.Array:
    has_gap = pc.match_substring_regex(spellings, " ['’/]")
    closed = [_TOKEN_GAP.sub(r"\1\2", spelling) for spelling in spellings.filter(has_gap).to_pylist()]
    return pc.replace_with_mask(spellings, has_gap, pa.array(closed, pa.string()))
