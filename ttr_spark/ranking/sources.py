"""Where fitting gets its rows of `term_features`."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa

from ttr_spark.ranking.model import Ranker


class TermSource(Protocol):
    """Rows may come back in any order."""

    @property
    def size(self) -> int: ...

    def sample(self, term_ids: list[int], last_id: int, count: int) -> pa.RecordBatch:
        """`count` rows: these terms and those with ids up to `last_id`, then by `spread + wholeness`."""

    def best(self, ranker: Ranker, count: int) -> pa.RecordBatch:
        """`count` rows, by score and then id."""


@dataclass(frozen=True)
class LocalTerms:
    """Rows that are already in memory."""

    rows: pa.RecordBatch

    @property
    def size(self) -> int:
        return self.rows.num_rows

    def sample(self, term_ids: list[int], last_id: int, count: int) -> pa.RecordBatch:
        ids, spread, wholeness = (self.rows[name].to_numpy() for name in ("term_id", "spread", "wholeness"))
        is_wanted = (ids <= last_id) | np.isin(ids, term_ids)
        return self.rows.take(np.lexsort((ids, -(spread + wholeness), ~is_wanted))[:count])

    def best(self, ranker: Ranker, count: int) -> pa.RecordBatch:
        [best] = ranker.best([self.rows], count)
        return best
