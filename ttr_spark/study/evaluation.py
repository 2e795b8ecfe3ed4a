"""A workspace's ranking against a gold file, and two label files against each other."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pyarrow as pa

from ttr_spark.analysis.agreement import disagree, measure_agreement
from ttr_spark.analysis.gold import AS_PUBLISHED, HELD_OUT, UNJUDGED, Gold
from ttr_spark.analysis.measures import measure_ranking
from ttr_spark.errors import TtrError
from ttr_spark.formats.labels import Label, read_labels
from ttr_spark.query.lookup import Row
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.storage import read_bytes
from ttr_spark.terms.labelling import highest_label
from ttr_spark.terms.vocabulary import keys_of

SCORES = ("score", "knn_score", "term_score", "c_value", "tf_idf", "frequency", "documents")
Notify = Callable[[str], None]


def read_gold(path: str | Path, notify: Notify, what: str = "gold file") -> list[Label]:
    labels = [label for label in read_labels(str(path), read_bytes(path, what), notify) if label.term]
    if not labels:
        raise TtrError(f"The {what} {path} labels no term. Give a table with the columns term and label.")
    return labels


def evaluate_ranking(
    reader: WorkspaceReader,
    labels: list[Label],
    *,
    target: str,
    as_published: bool,
    at: Sequence[int],
    by: str,
    notify: Notify,
) -> pa.Table:
    if by not in SCORES or min(at, default=0) < 1:
        raise TtrError(
            f"Cannot measure by {by!r} at {list(at)}. Give depths from 1, and one of: {', '.join(SCORES)}."
        )
    gold = Gold.of(labels, target, AS_PUBLISHED if as_published else HELD_OUT)
    ranked = reader.table(f"SELECT term FROM scored_terms WHERE {by} IS NOT NULL ORDER BY {by} DESC, term_id")
    given = reader.table(
        "SELECT term FROM labels UNION SELECT term FROM scored_terms WHERE label IS NOT NULL"
    )
    verdicts = gold.judge(ranked["term"].combine_chunks(), given["term"].to_pylist())
    right = gold.count_right(given["term"].to_pylist())
    if not right:
        raise TtrError(
            f"The gold file has no {target} but those given as labels. Give another, or --as-published."
        )
    protocol = (
        "As published, with labelled terms left in"
        if as_published
        else "Held out, with variants counted once"
    )
    notify(f"{protocol}: {len(verdicts):,} terms by {by}, against {right:,} {target}. Intervals are 95%.")
    if (judged := int((verdicts != UNJUDGED).sum())) < max(at):
        notify(f"Only {judged:,} of them are judged. In a deeper cut, the empty places count as wrong.")
    return pa.Table.from_pylist(measure_ranking(verdicts, right, at))


def compare_labels(first: list[Label], second: list[Label]) -> tuple[list[Row], list[Row]]:
    """The measures of agreement, and the disputed terms. Spelling variants are one term."""
    ones, others = labels_by_key(first), labels_by_key(second)
    pairs = [(ones[key], others[key]) for key in ones if key in others]
    if not pairs:
        raise TtrError("The two files label no term in common. Give both people the same sheet.")
    disputed = [
        {"term": a.term, "first": a.label, "second": b.label} for a, b in pairs if disagree(a.label, b.label)
    ]
    return measure_agreement([(a.label, b.label) for a, b in pairs]), disputed


def labels_by_key(labels: list[Label]) -> dict[str, Label]:
    """Where variants disagree, the highest label stands."""
    found: dict[str, Label] = {}
    for key, label in zip(keys_of((one.term for one in labels), merge_variants=True), labels, strict=True):
        earlier = found.get(key, label)
        found[key] = Label(earlier.term, highest_label([earlier.label, label.label]))
    return found
