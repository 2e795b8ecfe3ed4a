"""What the public functions return."""

from dataclasses import dataclass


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
