"""Tagged sentences to mentions: each candidate's place, spelling and context elements."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.terms.extractors import Extractor
from ttr_spark.terms.hashing import xxhash64
from ttr_spark.vectors.index import element_ids
from ttr_spark.vectors.windows import MAX_SIZE, offset_column


def find_mentions(
    sentences: pa.RecordBatch, grammar: Extractor, *, min_characters: int, context_column: str, reach: int
) -> pa.RecordBatch:
    """Context elements come from `context_column` (tokens or lemmas), up to `reach` places each side."""
    edges = np.append(0, np.cumsum(sentences["tokens"].value_lengths().to_numpy()))
    tokens = sentences["tokens"].flatten().dictionary_encode()
    tags = sentences["tags"].flatten().dictionary_encode()
    words = lower_case(tokens)
    starts, lengths = grammar.match(tags, words, edges)

    forms = join_spans(words, starts, lengths)
    long_enough = pc.utf8_length(forms).to_numpy() >= min_characters
    forms = forms.filter(long_enough)
    starts, lengths = starts[long_enough].astype(np.int64), lengths[long_enough].astype(np.int64)
    ends = starts + lengths
    rows = np.repeat(np.arange(sentences.num_rows), np.diff(edges))[starts]

    spellings = join_spans(_without_sentence_capitals(tokens, tags, edges), starts, lengths)
    char_starts = sentences["offsets"].flatten().to_numpy()
    last_lengths = pc.utf8_length(tokens.dictionary).to_numpy()[tokens.indices.to_numpy()[ends - 1]]
    columns = {
        **{name: sentences[name].take(rows) for name in ("text_id", "paragraph", "sentence")},
        "token": (starts - edges[rows]).astype(np.int32),
        "words": lengths.astype(np.int32),
        "char_start": char_starts[starts],
        "char_end": char_starts[ends - 1] + last_lengths,
        "form_id": xxhash64(forms),
        "form": forms,
        "spelling": pc.if_else(pc.equal(spellings, forms), None, spellings),
        "tags": join_spans(tags, starts, lengths),
        "standalone": _stands_alone(starts, ends),
    }

    if context_column != "tokens":
        words = lower_case(sentences[context_column].flatten().dictionary_encode())
    elements = element_ids(words, tags)
    for offset in (*range(-1, -MAX_SIZE - 1, -1), *range(1, MAX_SIZE + 1)):
        if abs(offset) <= reach:
            places = starts + offset if offset < 0 else ends - 1 + offset
            outside = (places < edges[rows]) | (places >= edges[rows + 1])
            columns[offset_column(offset)] = pa.array(elements.take(places, mode="clip"), mask=outside)
        else:
            columns[offset_column(offset)] = pa.nulls(len(starts), pa.int64())
    return pa.record_batch(columns)


def lower_case(words: pa.DictionaryArray) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(words.indices, pc.utf8_lower(words.dictionary))


def join_spans(values: pa.DictionaryArray, starts: np.ndarray, lengths: np.ndarray) -> pa.Array:
    edges = np.append(0, np.cumsum(lengths))
    places = np.arange(edges[-1]) + np.repeat(starts - edges[:-1], lengths)
    parts = values.dictionary.take(values.indices.to_numpy()[places])
    return pc.binary_join(pa.ListArray.from_arrays(pa.array(edges, pa.int32()), parts), " ")


def _without_sentence_capitals(
    tokens: pa.DictionaryArray, tags: pa.DictionaryArray, edges: np.ndarray
) -> pa.DictionaryArray:
    """Lower-cases a sentence's first word if it is no name and only its first letter is a capital."""
    firsts = edges[:-1][np.diff(edges) > 0]
    codes = tokens.indices.to_numpy().copy()
    capitalised = pc.match_substring_regex(tokens.dictionary, r"^\p{Lu}\p{Ll}{2}[\p{Ll}-]*$")
    names = pc.match_substring_regex(tags.dictionary, "^(NNP|PROPN)")
    plain = np.asarray(capitalised)[codes[firsts]] & ~np.asarray(names)[tags.indices.to_numpy()[firsts]]
    codes[firsts[plain]] += len(tokens.dictionary)
    both_cases = pa.concat_arrays([tokens.dictionary, pc.utf8_lower(tokens.dictionary)])
    return pa.DictionaryArray.from_arrays(codes, both_cases)


def _stands_alone(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Whether no longer candidate covers a span, given spans sorted by start, then end."""
    is_longest_here = np.diff(starts, append=-1) != 0
    reach_of_earlier = np.maximum.accumulate(np.append(0, ends))[:-1]
    return is_longest_here & (ends > reach_of_earlier)
