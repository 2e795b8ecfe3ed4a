"""A map on which technologies that occur together lie together, and no two names overlap."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import squareform

_WIDTH, _HEIGHT = 1000, 660
_CLUSTERS, _LINKS_PER_TERM, _STEPS = 8, 3, 200
_LONGEST_NAME = 40
# Of a sans-serif font's size. The page fits each name to this width.
_LETTER_WIDTH = 0.52


def lay_out_map(
    terms: Sequence[tuple[int, str, int]], links: Sequence[tuple[int, int, int, float]]
) -> dict[str, Any]:
    """From each term's (place, name, documents), and links as (place, place, documents, NPMI)."""
    rows = {place: row for row, (place, _, _) in enumerate(terms)}
    strengths = np.zeros((len(terms), len(terms)))
    for one, other, _, npmi in links:
        if one in rows and other in rows:
            strengths[rows[one], rows[other]] = strengths[rows[other], rows[one]] = max(npmi, 0.01)
    linked = np.flatnonzero(strengths.any(axis=1))
    if not len(linked):
        return {"width": _WIDTH, "height": _HEIGHT, "nodes": [], "edges": []}
    terms, strengths = [terms[row] for row in linked.tolist()], strengths[np.ix_(linked, linked)]

    distances = shortest_path(np.where(strengths > 0, 1 / (strengths + 0.1), 0))
    distances[np.isinf(distances)] = 1.3 * distances[np.isfinite(distances)].max()
    clusters = fcluster(
        linkage(squareform(distances, checks=False), "ward"), min(_CLUSTERS, 1 + len(terms) // 4), "maxclust"
    )
    # Pushing the groups apart makes them legible.
    points = _scale(distances * np.where(clusters[:, None] == clusters, 0.6, 1))
    documents = np.log([count for _, _, count in terms])
    sizes = np.round(12 + 8 * (documents - documents.min()) / max(np.ptp(documents), 1))
    names = [name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…" for _, name, _ in terms]
    boxes = np.column_stack([_LETTER_WIDTH * sizes * list(map(len, names)), sizes])
    points = _without_overlaps(points, boxes + np.array([10, 7]))

    strongest = np.argsort(-strengths, axis=1, kind="stable")[:, :_LINKS_PER_TERM].tolist()
    edges = {(min(a, b), max(a, b)) for a, others in enumerate(strongest) for b in others if strengths[a, b]}
    columns = np.column_stack([points, boxes, clusters]).round().astype(int).tolist()
    nodes = [[term[0], name, *numbers] for term, name, numbers in zip(terms, names, columns, strict=True)]
    return {"width": _WIDTH, "height": _HEIGHT, "nodes": nodes, "edges": sorted(edges)}


def _scale(distances: np.ndarray) -> np.ndarray:
    """Classical scaling, then stress majorisation (Gansner et al., 2004), into a unit square."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    points = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]))
    points = points + np.random.default_rng(0).normal(0, 0.01, points.shape)
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    for _ in range(_STEPS):
        offsets = points[:, None] - points
        wanted = points + offsets * (distances / np.maximum(np.linalg.norm(offsets, axis=2), 1e-9))[..., None]
        points = (points + (weights[..., None] * wanted).sum(axis=1) / weights.sum(axis=1, keepdims=True)) / 2
    scaled = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    # Partly by their order, so that one outlying group does not crowd the rest into a corner.
    return (scaled + 2 * points.argsort(axis=0).argsort(axis=0) / (len(points) - 1)) / 3


def _without_overlaps(points: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The largest names first, each at the free spot nearest to its own."""
    frame = np.array([_WIDTH, _HEIGHT])
    spots = np.mgrid[0:_WIDTH:6, 0:_HEIGHT:3].reshape(2, -1).T
    placed = (0.08 + 0.84 * points) * frame
    order = np.argsort(-boxes[:, 1], kind="stable")
    for done, row in enumerate(order):
        clashes = 10 * ((spots < boxes[row] / 2) | (spots > frame - boxes[row] / 2)).any(axis=1)
        for other in order[:done]:
            clashes += (np.abs(spots - placed[other]) < (boxes[row] + boxes[other]) / 2).all(axis=1)
        placed[row] = spots[np.argmin(clashes * 1e7 + ((spots - placed[row]) ** 2).sum(axis=1))]
    return placed
