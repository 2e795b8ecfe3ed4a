"""Seeded, balanced draws from a reference set (TTR 2.4.2)."""

from collections.abc import Sequence
from hashlib import blake2b

DRAW_SIZES = (100, 200, 300, 600, 1600)


def balanced_draw(
    terms: Sequence[str], is_technology: Sequence[bool], size: int, seed: int
) -> list[int] | None:
    """Indexes into `terms`, or None if a class is too small. A seed's larger draws hold its smaller ones."""
    order = sorted(
        range(len(terms)), key=lambda row: blake2b(f"{seed} {terms[row].lower()}".encode()).digest()
    )
    halves = [[row for row in order if is_technology[row] == kind][: size // 2] for kind in (True, False)]
    return sorted(halves[0] + halves[1]) if all(len(half) == size // 2 for half in halves) else None
