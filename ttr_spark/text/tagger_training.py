"""Fit the window tagger by stochastic gradient descent, then round its weights to whole numbers."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ttr_spark.text.conllu import TaggedSentence
from ttr_spark.text.features import FEATURES, describe, embedding_rows
from ttr_spark.text.tagger import (
    BIAS_LIMIT,
    CONTRIBUTION_LIMIT,
    HIDDEN,
    REACH,
    WEIGHT_LIMIT,
    WIDTH,
    WINDOW,
    Tagger,
    padded_places,
)

_BATCH_TOKENS = 768
_MIN_BATCHES = 50
_MIN_FEATURE_COUNT = 3
_LAYER_RATE = 0.003
_EMBEDDING_RATE = 0.02
_WEIGHT_DECAY = 0.05
_DROPOUT = 0.25
_FEATURE_DROPOUT = 0.1
# A feature value seen n times is also hidden with probability a / (a + n). Rare words then look like
# the unknown words of a new field, and the model learns to tag those from their affixes and context.
_RARITY = 2.0
# The share of short sentences shown in each of Title Case and capitals, as headings are.
_RECASED_SHARE = 0.08
_HEADING_TOKENS = 20
_SMALL_WORD_TAGS = ("DT", "IN", "CC", "TO", "POS")
_ACTIVATION_UNIT = 48.0


def fit_tagger(
    sentences: Sequence[TaggedSentence], *, passes: int, seed: int, progress: Callable[[str], None]
) -> Tagger:
    """A tagger fitted to sentences that are not empty."""
    random = np.random.default_rng(seed)
    examples = _Examples(sentences)
    network = _Network(examples.edge_row + 1, len(examples.tags), random)
    for done in range(passes):
        loss = 0.0
        for share, rows, places, tag_ids in examples.batches(random):
            loss += network.step(rows, places, tag_ids, pace=1 - (done + share) / passes)
        progress(f"Pass {done + 1} of {passes}: loss {loss / len(examples.tag_ids):.3f}")
    return network.quantise(examples.tags, examples.feature_values)


class _Examples:
    """The training tokens as rows of the embedding table: as written, in Title Case and in capitals."""

    def __init__(self, sentences: Sequence[TaggedSentence]) -> None:
        tokens = pa.array([word for sentence in sentences for word in sentence.words], pa.string())
        tags = pa.array([tag for sentence in sentences for tag in sentence.tags], pa.string())
        self.tags: list[str] = sorted(tags.unique().to_pylist())
        self.tag_ids = pc.index_in(tags, pa.array(self.tags)).to_numpy()
        self.lengths = np.array([len(sentence.words) for sentence in sentences])

        keeps_case = pc.or_(pc.is_in(tags, pa.array(_SMALL_WORD_TAGS)), pc.invert(pc.utf8_is_lower(tokens)))
        casings = [tokens, pc.if_else(keeps_case, tokens, pc.utf8_title(tokens)), pc.utf8_upper(tokens)]
        encoded = pa.concat_arrays(casings).dictionary_encode()
        self.word_ids = encoded.indices.to_numpy().reshape(len(casings), -1)

        self.feature_values, counts = [], [np.ones(1)]
        for values in describe(encoded.dictionary):
            seen = values.take(encoded.indices).value_counts()
            seen = seen.filter(pc.greater_equal(seen.field("counts"), _MIN_FEATURE_COUNT * len(casings)))
            self.feature_values.append(seen.field("values"))
            counts.append(seen.field("counts").to_numpy() / len(casings))
        self.dropout = _FEATURE_DROPOUT + _RARITY / (_RARITY + np.concatenate(counts))
        self.edge_row = len(self.dropout)
        self.rows = embedding_rows(encoded.dictionary, self.feature_values).T.copy()

    def batches(
        self, random: np.random.Generator
    ) -> Iterator[tuple[float, np.ndarray, np.ndarray, np.ndarray]]:
        """One pass: the share done, padded rows, the tokens' places among them, and their tags."""
        starts = np.cumsum(self.lengths) - self.lengths
        casings = random.choice(3, len(starts), p=[1 - 2 * _RECASED_SHARE, _RECASED_SHARE, _RECASED_SHARE])
        casings[self.lengths > _HEADING_TOKENS] = 0
        count = min(len(starts), max(_MIN_BATCHES, len(self.tag_ids) // _BATCH_TOKENS))
        for number, batch in enumerate(np.array_split(random.permutation(len(starts)), count)):
            lengths = self.lengths[batch]
            tokens = np.arange(lengths.sum()) + np.repeat(starts[batch] - lengths.cumsum() + lengths, lengths)
            rows = self.rows[self.word_ids[np.repeat(casings[batch], lengths), tokens]]
            rows[random.random(rows.shape) < self.dropout[rows]] = 0
            places = padded_places(lengths)
            padded = np.zeros((places[-1] + 1 + REACH, len(FEATURES)), np.int32)
            padded[:, 0] = self.edge_row
            padded[places] = rows
            yield number / count, padded, places, self.tag_ids[tokens]


class _Network:
    """The tagger in floating point. Layers learn by AdamW, and embeddings by RMSProp on the rows in use."""

    def __init__(self, rows: int, tags: int, random: np.random.Generator) -> None:
        self.random = random
        self.embeddings = np.zeros((rows, WIDTH), np.float32)
        self.embedding_squares = np.zeros(rows, np.float32)
        self.embedding_steps = np.zeros(rows, np.float32)
        self.layers = [
            random.standard_normal((WINDOW * WIDTH, HIDDEN), np.float32) / math.sqrt(WINDOW * WIDTH),
            np.full(HIDDEN, 0.1, np.float32),
            random.standard_normal((HIDDEN, tags), np.float32) / math.sqrt(HIDDEN),
            np.zeros(tags, np.float32),
        ]
        self.means = [np.zeros_like(layer) for layer in self.layers]
        self.squares = [np.zeros_like(layer) for layer in self.layers]
        self.steps = 0

    def step(self, rows: np.ndarray, places: np.ndarray, tag_ids: np.ndarray, *, pace: float) -> float:
        """Learn from one batch, and return its summed cross-entropy."""
        hidden_weights, hidden_bias, output_weights, output_bias = self.layers
        used, columns = np.unique(rows.ravel(), return_inverse=True)
        row_starts = np.arange(0, rows.size + 1, len(FEATURES))
        features = sparse.csr_array(((rows.ravel() > 0).astype(np.float32), columns, row_starts))
        embeddings = self.embeddings[used]
        vectors = features @ embeddings
        kept = self._dropout_mask(vectors.shape)
        vectors *= kept
        inputs = vectors[places[:, None] + np.arange(-REACH, REACH + 1)].reshape(len(places), -1)
        hidden = inputs @ hidden_weights + hidden_bias
        active = self._dropout_mask(hidden.shape) * (hidden > 0)
        hidden *= active
        scores = hidden @ output_weights + output_bias
        # The floor keeps out subnormal numbers, which are many times slower to multiply.
        errors = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -20))
        errors /= errors.sum(axis=1, keepdims=True)
        gold = np.arange(len(places)), tag_ids
        loss = -float(np.log(errors[gold]).sum())
        errors[gold] -= 1

        hidden_errors = (errors @ output_weights.T) * active
        input_errors = (hidden_errors @ hidden_weights.T).reshape(len(places), WINDOW, WIDTH)
        vector_errors = np.zeros_like(vectors)
        for position in range(WINDOW):
            vector_errors[places + position - REACH] += input_errors[:, position]
        self._update_embeddings(used, embeddings, features.T @ (vector_errors * kept), pace)
        gradients = [inputs.T @ hidden_errors, hidden_errors.sum(0), hidden.T @ errors, errors.sum(0)]
        self._update_layers(gradients, pace)
        return loss

    def _dropout_mask(self, shape: tuple[int, ...]) -> np.ndarray:
        return (self.random.random(shape, np.float32) >= _DROPOUT) * np.float32(1 / (1 - _DROPOUT))

    def _update_embeddings(
        self, used: np.ndarray, values: np.ndarray, gradient: np.ndarray, pace: float
    ) -> None:
        squares = (
            0.99 * self.embedding_squares[used] + 0.01 * np.einsum("ij,ij->i", gradient, gradient) / WIDTH
        )
        self.embedding_squares[used] = squares
        self.embedding_steps[used] += 1
        typical = np.sqrt(squares / (1 - 0.99 ** self.embedding_steps[used])) + 1e-2
        gradient *= (_EMBEDDING_RATE * pace / typical)[:, None]
        self.embeddings[used] = values - gradient

    def _update_layers(self, gradients: list[np.ndarray], pace: float) -> None:
        self.steps += 1
        rate = _LAYER_RATE * pace
        correction = math.sqrt(1 - 0.99**self.steps) / (1 - 0.9**self.steps)
        for layer, gradient, mean, square in zip(
            self.layers, gradients, self.means, self.squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            layer *= 1 - rate * _WEIGHT_DECAY
            layer -= rate * correction * mean / (np.sqrt(square) + 1e-6)

    def quantise(self, tags: list[str], feature_values: list[pa.Array]) -> Tagger:
        """The same network in whole numbers."""
        embeddings, embedding_unit = _to_int8(self.embeddings)
        hidden_weights, hidden_unit = _to_int8(self.layers[0])
        output_weights, output_unit = _to_int8(self.layers[2])
        hidden_bias = np.rint(self.layers[1] * _ACTIVATION_UNIT).clip(-CONTRIBUTION_LIMIT, CONTRIBUTION_LIMIT)
        output_bias = np.rint(self.layers[3] * _ACTIVATION_UNIT * output_unit).clip(-BIAS_LIMIT, BIAS_LIMIT)
        return Tagger(
            tags=tags,
            feature_values=feature_values,
            embeddings=embeddings,
            hidden_weights=hidden_weights.reshape(WINDOW, WIDTH, HIDDEN),
            hidden_scale=np.array([_ACTIVATION_UNIT / (embedding_unit * hidden_unit)], np.float32),
            hidden_bias=hidden_bias.astype(np.int16),
            output_weights=output_weights,
            output_bias=output_bias.astype(np.int32),
        )


def _to_int8(weights: np.ndarray) -> tuple[np.ndarray, float]:
    """The weights as whole numbers, and the number that stands for 1."""
    unit = WEIGHT_LIMIT / (float(np.abs(weights).max()) or 1.0)
    return np.rint(weights * unit).astype(np.int8), unit
