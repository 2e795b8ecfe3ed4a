"""The nearest of 3,490 references to a random twentieth of a workspace's terms. Arguments: NAME WORKSPACE.

The references are the labelled terms, and then others at random of those with 3 mentions or more. The peers
are handed dense unit vectors, and making those is not timed.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.tables import as_batch
from ttr_spark.vectors.neighbours import ReferenceSet, choose_k
from ttr_spark.vectors.sums import from_lists

_REFERENCES, _DIMENSIONS, _EVERY = 3490, 1800, 20
_K = choose_k(_REFERENCES, 0.005)
_SPARSE_ROWS, _DENSE_ROWS = 25_000, 4096

Search = Callable[[Any], Any]


def ttr(references: csr_array) -> Search:
    nearest = ReferenceSet(references).nearest
    return lambda terms: sum(cosines.sum() for _, _, cosines in nearest(terms, _K))


def faiss(references: csr_array) -> Search:
    from faiss import IndexFlatIP

    index = IndexFlatIP(_DIMENSIONS)
    index.add(_dense(references))
    return lambda terms: index.search(terms, _K)[0].sum(dtype=float)


def gemm(references: csr_array) -> Search:
    columns = _dense(references).T
    return lambda terms: (terms @ columns)[0, 0]


def main(name: str, workspace: str) -> None:
    reader = WorkspaceReader(workspace)

    def vectors(ids: str) -> csr_array:
        rows = reader.table(f"FROM context_vectors SEMI JOIN ({ids}) USING (term_id) ORDER BY term_id")
        return from_lists(as_batch(rows), _DIMENSIONS)

    terms = vectors(f"FROM terms WHERE term_id % {_EVERY} = 0")
    references = f"""FROM scored_terms WHERE label NOT NULL OR frequency >= 3
        ORDER BY label IS NULL, term_id LIMIT {_REFERENCES}"""
    search = {"ttr": ttr, "faiss": faiss, "gemm": gemm}[name](vectors(references))
    step, prepare = (_SPARSE_ROWS, csr_array) if name == "ttr" else (_DENSE_ROWS, _dense)
    seconds = cosines = 0.0
    for first in range(0, terms.shape[0], step):
        block, start = prepare(terms[first : first + step]), time.monotonic()
        cosines += float(search(block))
        seconds += time.monotonic() - start
    print(json.dumps({"terms": terms.shape[0], "seconds": seconds, "cosines": cosines}))


def _dense(vectors: csr_array) -> np.ndarray:
    rows = vectors.astype(np.float32).toarray()
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)


if __name__ == "__main__":
    main(*sys.argv[1:])
