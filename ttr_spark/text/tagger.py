"""A window tagger (after Collobert et al., 2011) whose arithmetic is exact.

A float32 matrix product depends on the order of its sums, and so on the batch. Here every product and
partial sum is a whole number below 2^24, which float32 holds exactly: BLAS's speed, with one answer.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ttr_spark.text.features import embedding_rows

REACH = 2
WINDOW = 2 * REACH + 1
WIDTH = 64
HIDDEN = 128
WEIGHT_LIMIT = 127
# With 10 features a word, the first layer's sums are at most 10 * 127 * WIDTH * 127 = 10.3M.
# The second layer's are at most ACTIVATION_LIMIT * HIDDEN * 127 = 16.3M, plus a bias.
ACTIVATION_LIMIT = 1000
BIAS_LIMIT = 2**24 - 1 - ACTIVATION_LIMIT * HIDDEN * WEIGHT_LIMIT
# The window's contributions and the bias are added in int16.
CONTRIBUTION_LIMIT = 2**15 // (WINDOW + 1)

# Rows at a time, so that intermediate arrays stay in the processor's cache.
_WORD_BLOCK = 256
_TOKEN_BLOCK = 1024


@dataclass(frozen=True)
class Tagger:
    """Each word's embeddings are summed; a hidden layer reads the window, and a last layer scores tags."""

    tags: list[str]
    feature_values: list[pa.Array]
    embeddings: np.ndarray  # int8: row 0 is zero, then the feature values, and last a sentence's edge
    hidden_weights: np.ndarray  # int8: WINDOW x WIDTH x HIDDEN
    hidden_scale: np.ndarray  # float32: one factor, from the first layer's sums to activations
    hidden_bias: np.ndarray  # int16
    output_weights: np.ndarray  # int8: HIDDEN x tags
    output_bias: np.ndarray  # int32

    def tag(self, words: pa.Array, word_ids: np.ndarray, sentence_lengths: np.ndarray) -> np.ndarray:
        """An index into `tags` for each token, given as an index into the distinct `words`."""
        contributions = self._contributions(words)
        places = padded_places(sentence_lengths)
        padded = np.full(len(word_ids) + REACH * (len(sentence_lengths) + 1), len(words), np.intp)
        padded[places] = word_ids

        output_weights = self.output_weights.astype(np.float32)
        output_bias = self.output_bias.astype(np.float32)
        tag_ids = np.empty(len(word_ids), np.int32)
        for first in range(0, len(places), _TOKEN_BLOCK):
            block = slice(first, first + _TOKEN_BLOCK)
            window_starts = places[block] - REACH
            hidden = contributions[0].take(padded[window_starts], axis=0)
            for position in range(1, WINDOW):
                hidden += contributions[position].take(padded[window_starts + position], axis=0)
            hidden.clip(np.int16(0), np.int16(ACTIVATION_LIMIT), out=hidden)
            scores = hidden.astype(np.float32) @ output_weights
            scores += output_bias
            tag_ids[block] = scores.argmax(axis=1)
        return tag_ids

    def _contributions(self, words: pa.Array) -> np.ndarray:
        """What each word, and last the edge, adds to the hidden layer from each place in the window.

        Working this out per distinct word leaves only five look-ups and one small product per token.
        """
        edge = np.zeros((len(self.feature_values), 1), np.int32)
        edge[0] = len(self.embeddings) - 1
        rows = np.hstack([embedding_rows(words, self.feature_values), edge])
        weights = self.hidden_weights.astype(np.float32)
        limit = np.float32(CONTRIBUTION_LIMIT)
        contributions = np.empty((WINDOW, rows.shape[1], HIDDEN), np.int16)
        for first in range(0, rows.shape[1], _WORD_BLOCK):
            block = slice(first, first + _WORD_BLOCK)
            vectors = self.embeddings.take(rows[:, block], axis=0).sum(axis=0, dtype=np.int16)
            sums = vectors.astype(np.float32) @ weights
            sums *= self.hidden_scale
            contributions[:, block] = sums.clip(-limit, limit, out=sums)
        contributions[REACH] += self.hidden_bias
        return contributions


def padded_places(sentence_lengths: np.ndarray) -> np.ndarray:
    """Each token's place in a row of sentences with `REACH` edges before, between and after them."""
    edges_before = REACH * np.arange(1, len(sentence_lengths) + 1)
    return np.arange(sentence_lengths.sum()) + np.repeat(edges_before, sentence_lengths)
