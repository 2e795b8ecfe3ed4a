"""Regularised linear models, on sparse features with dense ones beside them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

_MOST_STEPS = 60

# From predictions and targets to each row's loss and its slope.
Loss = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


def logistic(logits: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.logaddexp(0, logits) - targets * logits, expit(logits) - targets


def squared(values: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (values - targets) ** 2 / 2, values - targets


@dataclass(frozen=True)
class Linear:
    sparse: np.ndarray
    dense: np.ndarray
    bias: float
    # The objective at its least.
    cost: float


def fit_linear(
    targets: np.ndarray,
    *,
    sparse: csr_array | None = None,
    dense: np.ndarray | None = None,
    penalty: float,
    weights: np.ndarray | float = 1.0,
    offset: np.ndarray | float = 0.0,
    loss: Loss = logistic,
) -> Linear:
    """Minimises the weighted loss plus `penalty` / 2 x the squared coefficients, the bias apart."""
    # Slow to import, and executors only apply models.
    from scipy.optimize import minimize

    sparse = csr_array((len(targets), 0)) if sparse is None else sparse
    dense = np.empty((len(targets), 0)) if dense is None else dense
    # Few of the hashed columns occur, and the optimiser's work grows with their number.
    used, columns = np.unique(sparse.indices, return_inverse=True)
    narrow = csr_array((sparse.data, columns, sparse.indptr), shape=(len(targets), len(used)))

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        coefficients = point[:-1]
        values = narrow @ point[: len(used)] + dense @ point[len(used) : -1] + point[-1] + offset
        losses, slopes = loss(values, targets)
        slopes = weights * slopes
        gradient = np.concatenate([slopes @ narrow, slopes @ dense]) + penalty * coefficients
        value = np.sum(weights * losses) + penalty / 2 * coefficients @ coefficients
        return value, np.append(gradient, slopes.sum())

    start = np.zeros(len(used) + dense.shape[1] + 1)
    options = {"maxiter": _MOST_STEPS, "ftol": 1e-6}
    best = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
    wide = np.zeros(sparse.shape[1])
    wide[used] = best.x[: len(used)]
    return Linear(wide, best.x[len(used) : -1], float(best.x[-1]), float(best.fun))
