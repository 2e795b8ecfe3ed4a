"""From the labels that a user gave to one label for each term."""

from collections.abc import Iterable, Mapping
from typing import Any

TECHNOLOGY = "technology"
_LOW_TO_HIGH = ("invalid", "other", "term", TECHNOLOGY)


def precedence(row: Mapping[str, Any]) -> tuple[Any, ...]:
    """Of the rows of `labels` that name one term: an imported one, then the latest, then the highest."""
    return row["imported"], row["labelled_at"], _LOW_TO_HIGH.index(row["label"])


def standing_label(rows: Iterable[Mapping[str, Any]]) -> Mapping[str, Any]:
    return max(rows, key=precedence)


def highest_label(labels: Iterable[str]) -> str:
    return max(labels, key=_LOW_TO_HIGH.index)
