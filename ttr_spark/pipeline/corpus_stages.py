"""The stages from records to context vectors: all that does not depend on labels."""

from dataclasses import asdict
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ttr_spark import tables as t
from ttr_spark.pipeline.context import Run, Stage
from ttr_spark.pipeline.increments import by_text, digest_of_texts
from ttr_spark.pipeline.request import Request
from ttr_spark.stages.acronyms import find_acronyms
from ttr_spark.stages.arrow_engine import project_counts, sum_context_counts
from ttr_spark.stages.batches import Source
from ttr_spark.stages.documents import choose_documents, list_paragraphs, list_rejects, without_removed
from ttr_spark.stages.forms import count_forms
from ttr_spark.stages.index_vectors import list_index_vectors
from ttr_spark.stages.literal_engine import sum_index_vectors
from ttr_spark.stages.mentions import extract_mentions
from ttr_spark.stages.sinks import map_to_files
from ttr_spark.stages.terms import count_terms
from ttr_spark.stages.variants import default_min_frequency, map_variants
from ttr_spark.storage import Location
from ttr_spark.vectors.windows import WINDOWS

_CANDIDATE_SETTINGS = ("patterns", "max_words", "min_characters", "clean_words")
# They hold about a fifth as many forms.
_MOST_BROADCAST_MENTIONS = 10_000_000
_SPACE_SETTINGS = ("dimensions", "nonzeros", "seed")


def corpus_stages(request: Request) -> list[Stage]:
    settings = request.settings
    values = settings.values
    acronyms = (t.ACRONYMS,) if settings.link_acronyms else ()
    is_literal = settings.engine == "literal"
    stages = [
        Stage(t.REJECTS, (t.RECORDS,), lambda run: list_rejects(run.read(t.RECORDS))),
        Stage(
            t.DOCUMENTS,
            (t.RECORDS, t.REMOVALS),
            _documents,
            details=lambda run: {"content": digest_of_texts(run.workspace)},
        ),
        Stage(
            t.SENTENCES,
            # A text's id is a hash of it, so `documents` says all that matters about `records`.
            (t.DOCUMENTS,),
            _sentences,
            {"annotator": request.annotator.fingerprint},
            update=by_text(t.SENTENCES, t.RECORDS, _annotate),
        ),
        Stage(
            t.MENTIONS,
            (t.SENTENCES, t.DOCUMENTS),
            lambda run: _extract(run, run.scan(t.SENTENCES)),
            values(*_CANDIDATE_SETTINGS, "context_word", "reach") | {"trim_words": settings.trimmed},
            update=by_text(t.MENTIONS, t.SENTENCES, _extract),
            extend=lambda run, added: run.tables.write(
                t.MENTIONS, _extract(run, run.scan(t.SENTENCES, added)), "append"
            ),
        ),
        Stage(
            t.INDEX_VECTORS,
            (t.SENTENCES,),
            lambda run: list_index_vectors(run.scan(t.SENTENCES), settings),
            values(*_SPACE_SETTINGS, "context_word"),
            extend=_extend_index_vectors,
        ),
        Stage(
            t.FORMS,
            (t.MENTIONS,),
            lambda run: count_forms(run.read(t.MENTIONS), merge_variants=settings.merge_variants),
            values("merge_variants"),
            extend=_extend_forms,
        ),
        Stage(t.ACRONYMS, (t.SENTENCES, t.FORMS), _acronyms, extend=_extend_acronyms) if acronyms else None,
        Stage(
            t.VARIANTS, (t.FORMS, *acronyms), _variants, values("min_frequency") | asdict(request.vocabulary)
        ),
        Stage(t.TERMS, (t.VARIANTS, t.MENTIONS, t.DOCUMENTS), _terms),
        Stage(t.CONTEXT_COUNTS, (t.VARIANTS, t.MENTIONS), _context_counts)
        if not is_literal or settings.ranker != "knn"
        else None,
        Stage(
            t.CONTEXT_VECTORS,
            (t.VARIANTS, t.MENTIONS, t.INDEX_VECTORS) if is_literal else (t.CONTEXT_COUNTS,),
            _context_vectors,
            values(*_SPACE_SETTINGS, "windows"),
        ),
    ]
    return [stage for stage in stages if stage]


def _documents(run: Run) -> DataFrame:
    records = run.read(t.RECORDS)
    if run.workspace.rows(t.REMOVALS):
        records = without_removed(records, run.read(t.REMOVALS))
    return choose_documents(records)


def _extend_index_vectors(run: Run, added: list[Location]) -> None:
    vectors = list_index_vectors(run.scan(t.SENTENCES, added), run.settings)
    new = vectors.join(run.read(t.INDEX_VECTORS), "element_id", how="left_anti")
    run.tables.write(t.INDEX_VECTORS, new, "append")


def _extend_forms(run: Run, added: list[Location]) -> None:
    """Only the forms in the new mentions are counted again, from all of their mentions."""
    touched = run.tables.read(t.MENTIONS, added).select("form_id").distinct()
    rows = run.workspace.latest_files(t.MENTIONS)
    if sum(rows[file] for file in added) <= _MOST_BROADCAST_MENTIONS:
        touched = F.broadcast(touched)
    mentions = run.read(t.MENTIONS).join(touched, "form_id", how="left_semi")
    counted = count_forms(mentions, merge_variants=run.settings.merge_variants)
    run.tables.write(t.FORMS, counted.union(run.read(t.FORMS).join(touched, "form_id", how="left_anti")))


def _extend_acronyms(run: Run, added: list[Location]) -> None:
    acronyms = find_acronyms(
        run.scan(t.SENTENCES, added),
        run.read(t.FORMS),
        merge_variants=run.settings.merge_variants,
        earlier=run.read(t.ACRONYMS),
    )
    run.tables.write(t.ACRONYMS, acronyms)


def _sentences(run: Run) -> DataFrame:
    records = run.read(t.RECORDS)
    if run.workspace.rows(t.REMOVALS):
        records = records.join(run.read(t.DOCUMENTS), "text_id", how="left_semi")
    return _annotate(run, records)


def _extract(run: Run, sentences: Source) -> DataFrame:
    return extract_mentions(sentences, run.settings)


def _annotate(run: Run, records: DataFrame) -> DataFrame:
    return run.request.annotator.annotate(list_paragraphs(records))


def _acronyms(run: Run) -> DataFrame:
    return find_acronyms(run.scan(t.SENTENCES), run.read(t.FORMS), merge_variants=run.settings.merge_variants)


def _variants(run: Run) -> DataFrame:
    return map_variants(
        run.read(t.FORMS),
        run.read(t.ACRONYMS) if run.settings.link_acronyms else None,
        run.request.vocabulary,
        min_frequency=run.settings.min_frequency or default_min_frequency(run.workspace.rows(t.MENTIONS)),
        cased=run.settings.merge_variants,
    )


def _terms(run: Run) -> DataFrame:
    return count_terms(
        run.read(t.VARIANTS),
        run.term_mentions(),
        all_documents=run.workspace.rows(t.DOCUMENTS),
        max_words=run.settings.max_words,
    )


def _context_counts(run: Run) -> DataFrame:
    return sum_context_counts(run.term_mentions(), run.settings.reach)


def _context_vectors(run: Run) -> DataFrame | None:
    windows = [WINDOWS[name] for name in run.settings.windows]
    if run.settings.engine == "literal":
        return sum_index_vectors(
            run.term_mentions(), run.read(t.INDEX_VECTORS), windows, run.settings.dimensions
        )
    to_files = partial(map_to_files, folder=run.workspace.path(t.CONTEXT_VECTORS))
    files = project_counts(run.scan(t.CONTEXT_COUNTS), windows, run.settings.space(), to_files)
    run.workspace.commit_files(t.CONTEXT_VECTORS, files.collect())
    return None
