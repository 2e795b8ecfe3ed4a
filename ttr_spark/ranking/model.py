"""A fitted ranker, and how it scores terms. A term's score never depends on the others in its batch."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pyarrow as pa

from ttr_spark.ranking.features import DECIMALS, Terms
from ttr_spark.ranking.linear import fit_linear, squared
from ttr_spark.ranking.words import COLUMNS, WORD_COLUMNS

# The parts that need no labels, in the order of `Ranker.cold_parts`.
COLD_PARTS = ("cues", "wholeness", "spread", "wording", "meaning", "context")
PARTS = (*COLD_PARTS, "labels", "repeats")
_STAND_IN_PENALTY = 1.0


@dataclass(frozen=True)
class Scorer:
    """A linear function of a term's features, its cold parts and its vector."""

    features: np.ndarray = field(default_factory=lambda: np.zeros(COLUMNS))
    parts: np.ndarray = field(default_factory=lambda: np.zeros(0))
    vector: np.ndarray = field(default_factory=lambda: np.zeros(0))
    bias: float = 0.0
    # For terms that were not encoded: `features` and `bias`, plus a guess at the vector's share.
    unencoded_features: np.ndarray = field(default_factory=lambda: np.zeros(COLUMNS))
    unencoded_bias: float = 0.0

    @classmethod
    def build(
        cls, sample: Terms, features: np.ndarray, parts: np.ndarray, vector: np.ndarray, bias: float
    ) -> "Scorer":
        """Learns from the sample how the words of a term predict what its vector adds."""
        if sample.vectors is None or not len(vector):
            return cls(features, parts, vector, bias, features, bias)
        words = sample.features[:, :WORD_COLUMNS]
        guess = fit_linear(sample.vectors @ vector, sparse=words, penalty=_STAND_IN_PENALTY, loss=squared)
        guessed = features + np.pad(guess.sparse, (0, COLUMNS - WORD_COLUMNS))
        return cls(features, parts, vector, bias, guessed, bias + guess.bias)

    def __call__(self, terms: Terms, cold_parts: Iterable[np.ndarray] = ()) -> np.ndarray:
        if terms.vectors is not None and len(self.vector):
            values = terms.features @ self.features + terms.vectors @ self.vector + self.bias
        else:
            values = terms.features @ self.unencoded_features + self.unencoded_bias
        # Not a matrix product, whose rounding changes with the number of rows.
        for part, weight in zip(cold_parts, self.parts, strict=False):
            values += part * weight
        return values.round(DECIMALS)


@dataclass(frozen=True)
class Ranker:
    meaning: Scorer = field(default_factory=Scorer)
    context: Scorer = field(default_factory=Scorer)
    labels: Scorer = field(default_factory=Scorer)
    # The log-odds of being a term, if the labels teach that.
    termhood: Scorer | None = None
    # The terms scored on the driver, rising, and their columns of `measure`.
    shortlist_ids: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    shortlist_values: np.ndarray = field(default_factory=lambda: np.zeros((len(PARTS) + 1, 0)))

    def cold_parts(self, terms: Terms) -> np.ndarray:
        given = [terms["cues"] + terms.head_cues, terms["wholeness"], terms["spread"], terms["wording"]]
        return np.array([*given, self.meaning(terms), self.context(terms)])

    def measure(self, terms: Terms) -> np.ndarray:
        """A row for each of `PARTS` and one for termhood; a column for each term."""
        cold, zeros = self.cold_parts(terms), np.zeros(len(terms))
        termhood = self.termhood(terms, cold) if self.termhood else zeros
        values = np.vstack([cold, self.labels(terms, cold), zeros, termhood])
        listed = np.isin(terms["term_id"], self.shortlist_ids)
        values[:, listed] = self.shortlist_values[
            :, np.searchsorted(self.shortlist_ids, terms["term_id"][listed])
        ]
        return values

    def score(self, rows: pa.RecordBatch) -> pa.RecordBatch:
        """From rows of `term_features` to those of `ranker_scores`."""
        values = self.measure(Terms.from_arrow(rows))
        chance = (0.5 + np.tanh(values[-1] / 2) / 2).round(DECIMALS)
        # Adding 0 turns -0.0 into 0.0.
        parts = {
            f"part_{name}": part.round(DECIMALS) + 0.0 for name, part in zip(PARTS, values, strict=False)
        }
        return pa.record_batch(
            {
                "term_id": rows["term_id"],
                "score": total(values),
                "term_score": chance if self.termhood else pa.nulls(rows.num_rows, pa.float64()),
                **parts,
            }
        )

    def best(self, batches: Iterable[pa.RecordBatch], count: int) -> Iterator[pa.RecordBatch]:
        """The best rows of `term_features`, with their `score`, holding no more than those and a batch."""
        kept: list[pa.RecordBatch] = []
        for rows in batches:
            scored = rows.append_column("score", pa.array(total(self.measure(Terms.from_arrow(rows)))))
            both = pa.Table.from_batches([*kept, scored])
            order = np.lexsort((both["term_id"].to_numpy(), -both["score"].to_numpy()))
            kept = both.take(order[:count]).to_batches()
        yield from kept

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {}
        for name, value in vars(self).items():
            if isinstance(value, Scorer):
                arrays |= {f"{name}.{key}": array for key, array in vars(value).items()}
            elif value is not None:
                arrays[name] = value
        stream = io.BytesIO()
        np.savez_compressed(stream, **arrays)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Ranker":
        with np.load(io.BytesIO(data)) as arrays:
            values = {name: arrays[name] for name in arrays.files if "." not in name}
            for name in {name.partition(".")[0] for name in arrays.files} - values.keys():
                values[name] = Scorer(*(arrays[f"{name}.{one.name}"] for one in fields(Scorer)))
        return cls(**values)


def total(values: np.ndarray) -> np.ndarray:
    """The scores, from `Ranker.measure`."""
    return np.asarray(sum(values[: len(PARTS)])).round(DECIMALS) + 0.0
