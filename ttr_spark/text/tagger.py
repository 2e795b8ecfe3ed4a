"""A window tagger (after Collobert et al., 2011) whose arithmetic is exact.

A float32 matrix product depends on the order of its sums, and so on the batch. Here every product and
partial sum is a whole number below 2^24, which float32 holds exactly: BLAS's speed, with one answer.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.text.features import embedding_rows

REACH = 2
WINDOW = 2 * REACH + 1
WIDTH = 48
HIDDEN = 96
# How a word is mostly used. A window cannot see whether its sentence has a verb elsewhere, which is what
# tells "A fuel cell works." from "We survey related works.", so the tagger is told: see `sentence_states`.
OTHER, BARE_VERB, FINITE_VERB, FULL_STOP = range(4)
STATES = 3 * 3 * 2

WEIGHT_LIMIT = 127
# With 12 features a word, the first layer's sums are at most 12 * 127 * WIDTH * 127 = 9.3M.
# The second layer's are at most ACTIVATION_LIMIT * HIDDEN * 127 = 15.8M, plus a bias.
ACTIVATION_LIMIT = 1300
BIAS_LIMIT = 2**24 - 1 - ACTIVATION_LIMIT * HIDDEN * WEIGHT_LIMIT
# The window's contributions and the state's are added in int16.
CONTRIBUTION_LIMIT = 2**15 // (WINDOW + 1)

# Rows at a time, so that intermediate arrays stay in the processor's cache.
_WORD_BLOCK = 128
_TOKEN_BLOCK = 512


@dataclass(frozen=True)
class Tagger:
    """Each word's embeddings are summed; a hidden layer reads the window, and a last layer scores tags."""

    tags: list[str]
    feature_values: list[pa.Array]
    fixed_words: pa.Array  # frequent words with one tag, which skip the network
    fixed_tag_ids: np.ndarray  # int32
    roles: np.ndarray  # int8: OTHER to FULL_STOP, for each row of `embeddings`
    embeddings: np.ndarray  # int8: row 0 is zero, then the feature values, and last a sentence's edge
    hidden_weights: np.ndarray  # int8: WINDOW x WIDTH x HIDDEN
    hidden_scale: np.ndarray  # float32: one factor, from the first layer's sums to activations
    state_biases: np.ndarray  # int16: STATES x HIDDEN
    output_weights: np.ndarray  # int8: HIDDEN x tags
    output_bias: np.ndarray  # int32

    def tag(self, words: pa.Array, word_ids: np.ndarray, sentence_lengths: np.ndarray) -> np.ndarray:
        """An index into `tags` for each token, given as an index into the distinct `words`."""
        fixed = pc.index_in(words, self.fixed_words).fill_null(-1).to_numpy()
        tag_ids = np.append(self.fixed_tag_ids, -1)[fixed][word_ids]
        undecided = np.flatnonzero(tag_ids < 0)

        rows = embedding_rows(words, self.feature_values)
        states = sentence_states(self.roles[rows[0]][word_ids], sentence_lengths)[undecided]
        places = padded_places(sentence_lengths)
        padded = np.full(len(word_ids) + REACH * (len(sentence_lengths) + 1), len(words), np.intp)
        padded[places] = word_ids
        windows = padded[np.arange(-REACH, REACH + 1)[:, None] + places[undecided]]
        tag_ids[undecided] = self._best_tags(self._contributions(rows), windows, states)
        return tag_ids

    def _contributions(self, rows: np.ndarray) -> np.ndarray:
        """What each word, and last the edge, adds to the hidden layer from each place in the window.

        Working this out per distinct word leaves only a few look-ups and one small product per token.
        """
        edge = np.zeros((len(rows), 1), np.int32)
        edge[0] = len(self.embeddings) - 1
        rows = np.hstack([rows, edge])
        weights = self.hidden_weights.astype(np.float32)
        limit, scale = np.float32(CONTRIBUTION_LIMIT), self.hidden_scale[0]
        contributions = np.empty((WINDOW, rows.shape[1], HIDDEN), np.int16)
        for first in range(0, rows.shape[1], _WORD_BLOCK):
            block = slice(first, first + _WORD_BLOCK)
            vectors = (
                self.embeddings.take(rows[:, block], axis=0).astype(np.int16).sum(axis=0, dtype=np.int16)
            )
            sums = vectors.astype(np.float32) @ weights
            sums *= scale
            contributions[:, block] = sums.clip(-limit, limit, out=sums)
        return contributions

    def _best_tags(self, contributions: np.ndarray, windows: np.ndarray, states: np.ndarray) -> np.ndarray:
        output_weights = self.output_weights.astype(np.float32)
        output_bias = self.output_bias.astype(np.float32)
        tag_ids = np.empty(len(states), np.intp)
        for first in range(0, len(states), _TOKEN_BLOCK):
            block = slice(first, first + _TOKEN_BLOCK)
            hidden = self.state_biases.take(states[block], axis=0)
            for position in range(WINDOW):
                hidden += contributions[position].take(windows[position, block], axis=0)
            hidden.clip(np.int16(0), np.int16(ACTIVATION_LIMIT), out=hidden)
            scores = hidden.astype(np.float32) @ output_weights
            scores += output_bias
            scores.argmax(axis=1, out=tag_ids[block])
        return tag_ids


def padded_places(sentence_lengths: np.ndarray) -> np.ndarray:
    """Each token's place in a row of sentences with `REACH` edges before, between and after them."""
    edges_before = REACH * np.arange(1, len(sentence_lengths) + 1)
    return np.arange(sentence_lengths.sum()) + np.repeat(edges_before, sentence_lengths)


def sentence_states(roles: np.ndarray, sentence_lengths: np.ndarray) -> np.ndarray:
    """For each token, one of `STATES`: the surest verb before it and after it, and whether a stop ends it."""
    lengths = sentence_lengths[sentence_lengths > 0]
    ends = lengths.cumsum()
    states = np.repeat((roles[ends - 1] == FULL_STOP).astype(np.int8), lengths)
    places = np.arange(len(roles), dtype=np.int32)
    for is_verb in (roles == FINITE_VERB, (roles == FINITE_VERB) | (roles == BARE_VERB)):
        verbs = np.concatenate([[-1], np.flatnonzero(is_verb), [len(roles)]]).astype(np.int32)
        first_verbs = verbs[np.searchsorted(verbs, ends - lengths)]
        last_verbs = verbs[np.searchsorted(verbs, ends) - 1]
        states += np.int8(6) * (places > np.repeat(first_verbs, lengths))
        states += np.int8(2) * (places < np.repeat(last_verbs, lengths))
    return states
