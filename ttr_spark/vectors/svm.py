"""A linear support vector machine on context vectors of length 1, with LIBLINEAR's usual loss and C = 1."""

import numpy as np
from scipy.sparse import csr_array

from ttr_spark.ranking.linear import Linear, fit_linear

# Rounding keeps the last bits, which differ between processors, out of the ranks.
_DECIMALS = 6


def fit_svm(vectors: csr_array, is_technology: np.ndarray) -> Linear:
    return fit_linear(2.0 * is_technology - 1, sparse=_unit_rows(vectors), penalty=1.0, loss=_squared_hinge)


def svm_scores(model: Linear, vectors: csr_array) -> np.ndarray:
    return (_unit_rows(vectors) @ model.sparse + model.bias).round(_DECIMALS)


def _squared_hinge(values: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    shortfalls = np.maximum(0, 1 - signs * values)
    return shortfalls**2, -2 * signs * shortfalls


def _unit_rows(vectors: csr_array) -> csr_array:
    floats = vectors.astype(np.float64)
    norms = np.sqrt(floats.multiply(floats).sum(axis=1))
    floats.data /= np.repeat(np.maximum(norms, 1), np.diff(floats.indptr))
    return floats
