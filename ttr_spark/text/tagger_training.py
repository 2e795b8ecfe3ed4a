"""Fit the window tagger by stochastic gradient descent, then round its weights to whole numbers."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from ttr_spark.text.conllu import TaggedSentence
from ttr_spark.text.examples import Batch, Examples
from ttr_spark.text.features import FEATURES
from ttr_spark.text.tagger import (
    BIAS_LIMIT,
    CONTRIBUTION_LIMIT,
    HIDDEN,
    REACH,
    STATES,
    WEIGHT_LIMIT,
    WIDTH,
    WINDOW,
    Tagger,
)

_LAYER_RATE = 0.003
_EMBEDDING_RATE = 0.02
_WEIGHT_DECAY = 0.05
_DROPOUT = 0.25
# The whole number that stands for an activation of 1.
_ACTIVATION_UNIT = 48.0


def fit_tagger(
    sentences: Sequence[TaggedSentence], *, passes: int, seed: int, progress: Callable[[str], None]
) -> Tagger:
    """A tagger fitted to sentences that are not empty."""
    random = np.random.default_rng(seed)
    examples = Examples(sentences)
    network = _Network(examples.edge_row + 1, len(examples.tags), random)
    for done in range(passes):
        loss = 0.0
        for share, batch in examples.batches(random):
            loss += network.step(batch, pace=1 - (done + share) / passes)
        progress(f"Pass {done + 1} of {passes}: loss {loss / len(examples.tag_ids):.3f}")
    return network.quantise(examples)


class _Network:
    """The tagger in floating point. Layers learn by AdamW, and embeddings by RMSProp on the rows in use."""

    def __init__(self, rows: int, tags: int, random: np.random.Generator) -> None:
        self.random = random
        self.embeddings = np.zeros((rows, WIDTH), np.float32)
        self.embedding_squares = np.zeros(rows, np.float32)
        self.embedding_steps = np.zeros(rows, np.float32)
        self.layers = [
            random.standard_normal((WINDOW * WIDTH, HIDDEN), np.float32) / math.sqrt(WINDOW * WIDTH),
            np.full((STATES, HIDDEN), 0.1, np.float32),
            random.standard_normal((HIDDEN, tags), np.float32) / math.sqrt(HIDDEN),
            np.zeros(tags, np.float32),
        ]
        self.means = [np.zeros_like(layer) for layer in self.layers]
        self.squares = [np.zeros_like(layer) for layer in self.layers]
        self.steps = 0

    def step(self, batch: Batch, *, pace: float) -> float:
        """Learn from one batch, and return its summed cross-entropy."""
        rows, places, states, tag_ids = batch
        hidden_weights, state_biases, output_weights, output_bias = self.layers
        used, columns = np.unique(rows.ravel(), return_inverse=True)
        row_starts = np.arange(0, rows.size + 1, len(FEATURES))
        features = sparse.csr_array(((rows.ravel() > 0).astype(np.float32), columns, row_starts))
        embeddings = self.embeddings[used]
        vectors = features @ embeddings
        kept = self._dropout_mask(vectors.shape)
        vectors *= kept
        inputs = vectors[places[:, None] + np.arange(-REACH, REACH + 1)].reshape(len(places), -1)
        hidden = inputs @ hidden_weights + state_biases[states]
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
        state_errors = np.eye(STATES, dtype=np.float32)[states].T @ hidden_errors
        gradients = [inputs.T @ hidden_errors, state_errors, hidden.T @ errors, errors.sum(0)]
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

    def quantise(self, examples: Examples) -> Tagger:
        """The same network in whole numbers."""
        embeddings, embedding_unit = _to_int8(self.embeddings[examples.shared_rows])
        hidden_weights, hidden_unit = _to_int8(self.layers[0])
        output_weights, output_unit = _to_int8(self.layers[2])
        biases = np.rint(self.layers[1] * _ACTIVATION_UNIT).clip(-CONTRIBUTION_LIMIT, CONTRIBUTION_LIMIT)
        output_bias = np.rint(self.layers[3] * _ACTIVATION_UNIT * output_unit).clip(-BIAS_LIMIT, BIAS_LIMIT)
        fixed_words, fixed_tag_ids = examples.fixed_tags()
        return Tagger(
            tags=examples.tags,
            feature_values=examples.feature_values,
            fixed_words=fixed_words,
            fixed_tag_ids=fixed_tag_ids,
            roles=examples.roles,
            embeddings=embeddings,
            hidden_weights=hidden_weights.reshape(WINDOW, WIDTH, HIDDEN),
            hidden_scale=np.array([_ACTIVATION_UNIT / (embedding_unit * hidden_unit)], np.float32),
            state_biases=biases.astype(np.int16),
            output_weights=output_weights,
            output_bias=output_bias.astype(np.int32),
        )


def _to_int8(weights: np.ndarray) -> tuple[np.ndarray, float]:
    """The weights as whole numbers, and the number that stands for 1."""
    unit = WEIGHT_LIMIT / (float(np.abs(weights).max()) or 1.0)
    return np.rint(weights * unit).astype(np.int8), unit
