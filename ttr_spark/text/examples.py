"""Tagged sentences as the tagger's training examples, varied to look more like papers and patents."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.text.conllu import TaggedSentence
from ttr_spark.text.features import FEATURES, describe, embedding_rows
from ttr_spark.text.tagger import BARE_VERB, FINITE_VERB, FULL_STOP, REACH, padded_places, sentence_states

_BATCH_TOKENS = 768
_MIN_BATCHES = 50
_MIN_FEATURE_COUNT = 3
_MIN_ROLE_COUNT = 5
_MIN_FIXED_COUNT = 50
_MIN_FIXED_SHARE = 0.99
_FEATURE_DROPOUT = 0.15
# A feature value seen n times is also hidden with probability a / (a + n). Rare words then look like
# the unknown words of a new field, and the model learns to tag those from their affixes and context.
_RARITY = 3.0
# The share of short sentences shown in each of Title Case and capitals, as headings are.
_RECASED_SHARE = 0.08
_HEADING_TOKENS = 20
_SMALL_WORD_TAGS = ("DT", "IN", "CC", "TO", "POS")
_FINITE_TAGS = ("VBZ", "VBP", "VBD", "MD")
_AUXILIARIES = ("is", "are", "am", "was", "were", "has", "have", "had", "do", "does", "did")


class Batch(NamedTuple):
    rows: np.ndarray  # of the embedding table, for the tokens and the edges between sentences
    places: np.ndarray  # of the tokens among `rows`
    states: np.ndarray
    tag_ids: np.ndarray


class Examples:
    """The training tokens as rows of the embedding table: as written, in Title Case and in capitals."""

    def __init__(self, sentences: Sequence[TaggedSentence]) -> None:
        sentences = [*sentences, *filter(None, map(_cut_after_verb, sentences))]
        tokens = pa.array([word for sentence in sentences for word in sentence.words], pa.string())
        tags = pa.array([tag for sentence in sentences for tag in sentence.tags], pa.string())
        self.tags: list[str] = sorted(tags.unique().to_pylist())
        self.tag_ids = pc.index_in(tags, pa.array(self.tags)).to_numpy()
        self.lengths = np.array([len(sentence.words) for sentence in sentences])

        keeps_case = pc.or_(pc.is_in(tags, pa.array(_SMALL_WORD_TAGS)), pc.invert(pc.utf8_is_lower(tokens)))
        casings = [tokens, pc.if_else(keeps_case, tokens, pc.utf8_title(tokens)), pc.utf8_upper(tokens)]
        encoded = pa.concat_arrays(casings).dictionary_encode()
        self.words = encoded.dictionary
        self.word_ids = encoded.indices.to_numpy().reshape(len(casings), -1)

        self.feature_values, counts = [], [np.ones(1)]
        *features, stems_before_s = describe(self.words)
        for values in features:
            seen = values.take(encoded.indices).value_counts()
            seen = seen.filter(pc.greater_equal(seen.field("counts"), _MIN_FEATURE_COUNT * len(casings)))
            self.feature_values.append(seen.field("values"))
            counts.append(seen.field("counts").to_numpy() / len(casings))
        rarity = _RARITY / (_RARITY + np.concatenate(counts))

        stems, kinds = self._stem_kinds(features[FEATURES.index("stem")], stems_before_s.is_null())
        self.feature_values.append(stems)
        self.dropout = _FEATURE_DROPOUT + np.pad(rarity, (0, len(stems)))
        self.edge_row = len(self.dropout)
        # The row that is trained in each row's place: stems of one kind share theirs.
        _, first_of_kind, kind_ids = np.unique(kinds, return_index=True, return_inverse=True)
        self.shared_rows = np.arange(self.edge_row + 1, dtype=np.int32)
        self.shared_rows[len(rarity) : -1] = len(rarity) + first_of_kind[kind_ids]
        self.rows = self.shared_rows[embedding_rows(self.words, self.feature_values).T]
        self.roles = self._roles()

    def batches(self, random: np.random.Generator) -> Iterator[tuple[float, Batch]]:
        """One pass in a random order, and with each batch the share of it that is done."""
        starts = np.cumsum(self.lengths) - self.lengths
        casings = random.choice(3, len(starts), p=[1 - 2 * _RECASED_SHARE, _RECASED_SHARE, _RECASED_SHARE])
        casings[self.lengths > _HEADING_TOKENS] = 0
        count = min(len(starts), max(_MIN_BATCHES, len(self.tag_ids) // _BATCH_TOKENS))
        for number, batch in enumerate(np.array_split(random.permutation(len(starts)), count)):
            lengths = self.lengths[batch]
            tokens = np.arange(lengths.sum()) + np.repeat(starts[batch] - lengths.cumsum() + lengths, lengths)
            rows = self.rows[self.word_ids[np.repeat(casings[batch], lengths), tokens]]
            states = sentence_states(self.roles[rows[:, 0]], lengths)
            rows[random.random(rows.shape) < self.dropout[rows]] = 0
            places = padded_places(lengths)
            padded = np.zeros((places[-1] + 1 + REACH, len(FEATURES)), np.int32)
            padded[:, 0] = self.edge_row
            padded[places] = rows
            yield number / count, Batch(padded, places, states, self.tag_ids[tokens])

    def fixed_tags(self) -> tuple[pa.Array, np.ndarray]:
        """The frequent words that all but always have one tag, and those tags."""
        counts = self._tag_counts(self.word_ids[0], len(self.words))
        is_fixed = counts.max(axis=1) >= np.maximum(_MIN_FIXED_COUNT, _MIN_FIXED_SHARE * counts.sum(axis=1))
        return self.words.filter(is_fixed), counts[is_fixed].argmax(axis=1).astype(np.int32)

    def _stem_kinds(self, stems: pa.Array, lacks_s: pa.Array) -> tuple[pa.Array, np.ndarray]:
        """The stems of nouns and verbs, graded from noun to verb by their forms that do not end in -s.

        An unseen "batteries" is then a plural because "battery" is a noun. The -s forms are left out of the
        grades, or training would trust them more than an unseen word deserves.
        """
        encoded = stems.dictionary_encode()
        counts = self._tag_counts(self.word_ids[0], len(self.words))[lacks_s.to_numpy(zero_copy_only=False)]
        stem_ids = encoded.indices.filter(lacks_s).to_numpy()
        nouns, verbs = (
            np.bincount(stem_ids, counts[:, np.isin(self.tags, tags)].sum(axis=1), len(encoded.dictionary))
            for tags in (("NN",), ("VB", "VBP", "VBD", "VBG", "VBN"))
        )
        is_seen = nouns + verbs > 0
        grades = np.rint(np.log((verbs + 0.5) / (nouns + 0.5))).clip(-3, 3)
        return encoded.dictionary.filter(is_seen), grades[is_seen]

    def _roles(self) -> np.ndarray:
        counts = self._tag_counts(self.rows[self.word_ids[0], 0], self.edge_row + 1)
        majority = np.maximum(_MIN_ROLE_COUNT, counts.sum(axis=1) / 2)
        roles = np.zeros(len(counts), np.int8)
        for role, tags in {
            BARE_VERB: ("VB", *_FINITE_TAGS),
            FINITE_VERB: _FINITE_TAGS,
            FULL_STOP: (".",),
        }.items():
            roles[1:][(counts[:, np.isin(self.tags, tags)].sum(axis=1) >= majority)[1:]] = role
        return roles

    def _tag_counts(self, ids: np.ndarray, size: int) -> np.ndarray:
        pairs = ids.astype(np.int64) * len(self.tags) + self.tag_ids
        return np.bincount(pairs, minlength=size * len(self.tags)).reshape(size, -1)


def _cut_after_verb(sentence: TaggedSentence) -> TaggedSentence | None:
    """From "The cells divide twice a day.", "The cells divide.", if a noun and a full verb open it.

    Treebanks have few sentences that end in their verb, and many captions that have none.
    """
    words, tags, _ = sentence
    verb = next((place for place, tag in enumerate(tags) if tag in _FINITE_TAGS), 0)
    follows_noun = 0 < verb < len(tags) - 2 and tags[verb - 1].startswith("NN")
    if not follows_noun or tags[-1] != "." or tags[verb] == "MD":
        return None
    if words[verb] in _AUXILIARIES or not words[verb].isalpha():
        return None
    return TaggedSentence._make(column[: verb + 1] + column[-1:] for column in sentence)
