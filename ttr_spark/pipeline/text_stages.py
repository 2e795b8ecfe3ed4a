"""The stages from records to sentences."""

import pyarrow.compute as pc
from pyspark.sql import DataFrame

from ttr_spark import tables as t
from ttr_spark.annotators.builtin import BuiltinAnnotator
from ttr_spark.errors import TtrError
from ttr_spark.pipeline.context import Rows, Run, Stage
from ttr_spark.pipeline.increments import by_text, digest_of_documents, digest_of_texts
from ttr_spark.pipeline.request import Request
from ttr_spark.stages.documents import (
    choose_documents,
    list_document_facets,
    list_rejects,
    sample_documents,
    without_removed,
)
from ttr_spark.stages.paragraphs import list_paragraphs
from ttr_spark.stages.sentences import annotate_by_kernel, annotate_in_spark
from ttr_spark.stages.sharing import task_slots
from ttr_spark.storage import Location
from ttr_spark.text.cleaning import CLEANING_VERSION
from ttr_spark.workspace.manifest import fingerprint


def text_stages(request: Request) -> list[Stage]:
    settings = request.settings
    language = {"language": settings.wanted_language}
    cleaning = {"clean": settings.clean, "version": CLEANING_VERSION}
    return [
        Stage(t.REJECTS, (t.RECORDS,), _rejects, language),
        Stage(
            t.DOCUMENTS,
            (t.RECORDS, t.REMOVALS),
            _documents,
            settings.values("duplicates_by") | language | {"sample": request.sample},
            details=lambda run: {"content": digest_of_documents(run)},
        ),
        Stage(t.DOCUMENT_FACETS, (t.DOCUMENTS,), _facets, {"names": request.preferred_names}),
        Stage(
            t.PARAGRAPHS,
            # A text's id is a hash of it, so `documents` says all that matters about `records`.
            (t.DOCUMENTS,),
            lambda run: _paragraphs(run, _live_records(run)),
            cleaning,
            update=by_text(t.PARAGRAPHS, t.RECORDS, _paragraphs, wanted=t.DOCUMENTS),
            details=lambda run: {"content": fingerprint(cleaning, digest_of_texts(run))},
        ),
        Stage(
            t.SENTENCES,
            (t.PARAGRAPHS,),
            _annotate_files,
            {"annotator": request.annotator.fingerprint},
            update=by_text(t.SENTENCES, t.PARAGRAPHS, _annotate),
            extend=lambda run, added: run.write(t.SENTENCES, _annotate_files(run, added), "append"),
        ),
    ]


def _rejects(run: Run) -> DataFrame | None:
    language, is_rejected = run.settings.wanted_language, pc.field("reason").is_valid()
    if language:
        is_rejected |= pc.field("language") != language
    if run.workspace.dataset(t.RECORDS).count_rows(is_rejected):
        return list_rejects(run.read(t.RECORDS), language)
    run.workspace.write_rows(t.REJECTS, [])
    return None


def _documents(run: Run) -> DataFrame:
    records, settings = run.read(t.RECORDS), run.settings
    if run.workspace.rows(t.REMOVALS):
        records = without_removed(records, run.read(t.REMOVALS))
    if run.workspace.rows(t.REJECTS) == run.workspace.rows(t.RECORDS):
        [first] = run.workspace.dataset(t.REJECTS).head(1).to_pylist()
        raise TtrError(f"No usable document: all records are rejected. {first['source']}: {first['detail']}")
    documents = choose_documents(records, settings.wanted_language, settings.duplicates_by)
    return sample_documents(documents, run.request.sample) if run.request.sample else documents


def _facets(run: Run) -> DataFrame | None:
    batches = run.workspace.dataset(t.DOCUMENTS).to_batches(["facets"])
    if any(len(batch[0].flatten()) for batch in batches):
        return list_document_facets(run.read(t.DOCUMENTS), run.request.preferred_names)
    run.workspace.write_rows(t.DOCUMENT_FACETS, [])
    return None


def _live_records(run: Run) -> DataFrame:
    return run.read(t.RECORDS).join(run.read(t.DOCUMENTS), "text_id", how="left_semi")


def _paragraphs(run: Run, records: DataFrame) -> Rows:
    return list_paragraphs(records, clean=run.settings.clean)


def _annotate(run: Run, paragraphs: DataFrame) -> Rows:
    annotator = run.request.annotator
    if isinstance(annotator, BuiltinAnnotator):
        return annotate_by_kernel(paragraphs, annotator.kernel)
    # This annotator is slow enough to repay a shuffle, whatever the size of the files.
    spread = paragraphs.repartition(2 * task_slots(run.tables.spark), "text_id", "paragraph")
    return annotate_in_spark(spread, annotator.annotate)


def _annotate_files(run: Run, files: list[Location] | None = None) -> Rows:
    if isinstance(annotator := run.request.annotator, BuiltinAnnotator):
        return annotate_by_kernel(run.scan(t.PARAGRAPHS, files), annotator.kernel)
    return _annotate(run, run.tables.read(t.PARAGRAPHS, files))
