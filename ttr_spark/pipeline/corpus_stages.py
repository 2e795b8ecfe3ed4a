"""The stages from records to context vectors: all that does not depend on labels."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from pyspark.sql import DataFrame

from ttr_spark import tables as t
from ttr_spark.pipeline.context import Run, Stage
from ttr_spark.pipeline.request import Request
from ttr_spark.stages.acronyms import find_acronyms
from ttr_spark.stages.arrow_engine import project_counts, sum_context_counts
from ttr_spark.stages.documents import choose_documents, list_paragraphs, list_rejects
from ttr_spark.stages.forms import count_forms
from ttr_spark.stages.index_vectors import list_index_vectors
from ttr_spark.stages.literal_engine import sum_index_vectors
from ttr_spark.stages.mentions import extract_mentions
from ttr_spark.stages.terms import count_terms
from ttr_spark.stages.variants import default_min_frequency, map_variants
from ttr_spark.vectors.windows import WINDOWS

_CANDIDATE_SETTINGS = ("patterns", "max_words", "min_characters", "clean_words")
_SPACE_SETTINGS = ("dimensions", "nonzeros", "seed")


def corpus_stages(request: Request) -> list[Stage]:
    settings = request.settings
    values = settings.values
    acronyms = (t.ACRONYMS,) if settings.link_acronyms else ()
    is_literal = settings.engine == "literal"
    stages = [
        Stage(t.REJECTS, (t.RECORDS,), lambda run: list_rejects(run.read(t.RECORDS))),
        Stage(t.DOCUMENTS, (t.RECORDS,), lambda run: choose_documents(run.read(t.RECORDS))),
        _by_text(t.SENTENCES, t.RECORDS, _annotate, {"annotator": request.annotator.fingerprint}),
        _by_text(
            t.MENTIONS,
            t.SENTENCES,
            lambda run, sentences: extract_mentions(sentences, settings),
            values(*_CANDIDATE_SETTINGS, "context_word", "reach") | {"trim_words": settings.trimmed},
        ),
        Stage(
            t.INDEX_VECTORS,
            (t.SENTENCES,),
            lambda run: list_index_vectors(run.read(t.SENTENCES), settings),
            values(*_SPACE_SETTINGS, "context_word"),
        ),
        Stage(
            t.FORMS,
            (t.MENTIONS,),
            lambda run: count_forms(run.read(t.MENTIONS), merge_variants=settings.merge_variants),
            values("merge_variants"),
        ),
        Stage(t.ACRONYMS, (t.SENTENCES, t.FORMS), _acronyms) if acronyms else None,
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


def _by_text(
    table: t.Table, source: t.Table, derive: Callable[[Run, DataFrame], DataFrame], depends_on: dict[str, Any]
) -> Stage:
    """A stage that works on each text once: it adds the new texts' rows and removes those of texts gone."""

    def update(run: Run) -> None:
        live = run.read(t.DOCUMENTS).select("text_id")
        done = run.read(table).select("text_id").distinct()
        run.tables.delete(table, done.join(live, "text_id", how="left_anti"))
        new = live.join(done, "text_id", how="left_anti")
        run.tables.write(table, derive(run, run.read(source).join(new, "text_id", how="left_semi")), "append")

    return Stage(
        table, (source, t.DOCUMENTS), lambda run: derive(run, run.read(source)), depends_on, update=update
    )


def _annotate(run: Run, records: DataFrame) -> DataFrame:
    return run.request.annotator.annotate(list_paragraphs(records))


def _acronyms(run: Run) -> DataFrame:
    return find_acronyms(run.read(t.SENTENCES), run.read(t.FORMS), merge_variants=run.settings.merge_variants)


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


def _context_vectors(run: Run) -> DataFrame:
    windows = [WINDOWS[name] for name in run.settings.windows]
    if run.settings.engine == "literal":
        return sum_index_vectors(
            run.term_mentions(), run.read(t.INDEX_VECTORS), windows, run.settings.dimensions
        )
    return project_counts(run.read(t.CONTEXT_COUNTS), windows, run.settings.space())
