"""What a run tells its user at the end."""

from collections import Counter

import pyarrow.compute as pc

from ttr_spark import tables as t
from ttr_spark.pipeline.request import Progress
from ttr_spark.ranking.learning import FEWEST_TO_VALIDATE
from ttr_spark.results import RunSummary
from ttr_spark.terms.labelling import TECHNOLOGY
from ttr_spark.workspace.folder import Workspace

_EXAMPLES = 5


def summarise(workspace: Workspace, stage_seconds: dict[str, float], progress: Progress) -> RunSummary:
    references = workspace.read_rows(t.REFERENCE_TERMS).to_pylist()
    found = [row for row in references if row["term_id"] is not None]
    documents, rejects = workspace.rows(t.DOCUMENTS), workspace.rows(t.REJECTS)
    kept = sum(
        pc.sum(batch[0]).as_py() or 0 for batch in workspace.dataset(t.DOCUMENTS).to_batches(["copies"])
    )
    removed = workspace.rows(t.RECORDS) - kept - rejects
    summary = RunSummary(
        run_id=workspace.manifest.run_id,
        documents=documents,
        duplicates=kept - documents,
        rejects=rejects,
        terms=workspace.rows(t.SCORED_TERMS),
        labelled_terms=sum(not row["weak"] for row in found),
        missing_labels=sorted(row["term"] for row in references if row["term_id"] is None),
        weak_labels=sum(row["weak"] for row in found),
        stage_seconds=stage_seconds,
    )

    left_out = "outside the sample" if workspace.manifest.sample else "removed"
    progress(
        f"{workspace.rows(t.RECORDS):,} records read = {documents:,} documents + {summary.duplicates:,} "
        f"duplicates + {rejects:,} rejected{f' + {removed:,} {left_out}' if removed else ''}. "
        f"{summary.terms:,} terms ranked."
    )
    if workspace.manifest.sample:
        progress("This is a trial on a sample. A run without --sample takes in the rest.")
    if merged := _count_merged(workspace):
        progress(
            f"{merged:,} documents have copies that differ. For details: "
            "SELECT doc_id, record_ids, merged_by FROM documents WHERE len(merged_by) > 0"
        )
    if rejects:
        reasons = Counter(workspace.read_rows(t.REJECTS, "reason")["reason"].to_pylist())
        counted = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
        progress(f"Rejected: {counted}. For details: SELECT * FROM rejects")
    if not summary.terms:
        progress("No candidate is left. Check the settings `patterns` and `min_frequency`.")
    if missing := summary.missing_labels:
        examples = ", ".join(map(repr, missing[:_EXAMPLES])) + (", ..." if len(missing) > _EXAMPLES else "")
        progress(
            f"{len(missing):,} of {len(missing) + summary.labelled_terms:,} labelled terms are not among the "
            f"corpus's terms: {examples}. For all: SELECT term FROM reference_terms WHERE term_id IS NULL"
        )
    if note := _weak_label_note(found):
        progress(note)
    if workspace.state(t.RANKER) and summary.terms:
        progress(_ranker_note(workspace))
    return summary


def _count_merged(workspace: Workspace) -> int:
    return workspace.dataset(t.DOCUMENTS).count_rows(pc.list_value_length(pc.field("merged_by")) > 0)


def _ranker_note(workspace: Workspace) -> str:
    [ranker] = workspace.read_rows(
        t.RANKER, *(name for name in t.RANKER.names if name != "model")
    ).to_pylist()
    measures = [
        f"{name} {ranker[name.lower()]:.2f}"
        for name in ("AUC", "precision", "recall")
        if ranker[name.lower()] is not None
    ]
    quality = (
        f"Cross-validated on {ranker['labels']:,} labels: {', '.join(measures)}."
        if measures
        else f"Cross-validation needs {FEWEST_TO_VALIDATE} labelled technologies, and as many other labels."
    )
    return f"Technologies stop at a score of {ranker['threshold']:g} ({ranker['threshold_from']}). {quality}"


def _weak_label_note(references: list[dict]) -> str | None:
    weak = sum(row["weak"] for row in references)
    given = [row["label"] == TECHNOLOGY for row in references if not row["weak"]]
    if not any(row["label"] == TECHNOLOGY for row in references):
        return "No technology is labelled and no term stands by a cue word, so knn_score is 0. Give --labels."
    if not weak:
        return None
    lack = "No labels" if not given else "Only technologies" if all(given) else "No technology"
    cause = lack if not given else f"{lack} among the labels"
    return f"{cause}: knn_score uses {weak:,} weak labels, guessed from cue words. Your own will do better."
