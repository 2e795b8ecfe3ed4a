"""What the public functions return."""

from dataclasses import dataclass, field
from typing import Any

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class RunSummary:
    """The state of the workspace after a run. `stage_seconds` is empty if nothing was stale."""

    run_id: int
    documents: int
    duplicates: int
    rejects: int
    terms: int
    labelled_terms: int
    missing_labels: list[str]
    weak_labels: int
    stage_seconds: dict[str, float]


@dataclass(frozen=True)
class LabelImport:
    """The file's terms by what became of their labels. docs/labelling.md names the keys of `conflicts`."""

    added: int
    changed: int
    unchanged: int
    conflicts: Rows
    unknown_terms: list[str]


@dataclass(frozen=True)
class Explanation:
    """Either `scores` or `absent_because` is set. docs/labelling.md names the keys of the rows."""

    term: str
    scores: dict[str, Any] | None = None
    absent_because: str | None = None
    score_parts: Rows = field(default_factory=list)
    labels: Rows = field(default_factory=list)
    variants: Rows = field(default_factory=list)
    acronyms: Rows = field(default_factory=list)
    nearest_labelled: Rows = field(default_factory=list)
    similar_terms: Rows = field(default_factory=list)
    context_words: Rows = field(default_factory=list)
    concordance: Rows = field(default_factory=list)
