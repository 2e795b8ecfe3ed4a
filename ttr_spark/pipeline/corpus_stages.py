"""The stages from sentences to context vectors: all that does not depend on labels."""

from dataclasses import asdict

from pyspark.sql import DataFrame

from ttr_spark import tables as t
from ttr_spark.pipeline.context import Rows, Run, Stage
from ttr_spark.pipeline.increments import by_text
from ttr_spark.pipeline.request import Request
from ttr_spark.stages.acronyms import find_acronyms
from ttr_spark.stages.arrow_engine import project_counts, sum_context_counts
from ttr_spark.stages.batches import Source
from ttr_spark.stages.document_terms import count_document_terms
from ttr_spark.stages.forms import count_forms
from ttr_spark.stages.index_vectors import list_index_vectors
from ttr_spark.stages.literal_engine import sum_index_vectors
from ttr_spark.stages.mentions import extract_mentions
from ttr_spark.stages.sinks import Mapped
from ttr_spark.stages.terms import count_terms
from ttr_spark.stages.variants import map_variants
from ttr_spark.storage import Location
from ttr_spark.terms.variants import default_min_frequency
from ttr_spark.vectors.windows import WINDOWS
from ttr_spark.workspace.manifest import fingerprint

_CANDIDATE_SETTINGS = ("extractor", "patterns", "max_words", "min_characters", "clean_words")
_SPACE_SETTINGS = ("dimensions", "nonzeros", "seed")


def corpus_stages(request: Request) -> list[Stage]:
    settings = request.settings
    values = settings.values
    acronyms = (t.ACRONYMS,) if settings.link_acronyms else ()
    is_literal = settings.engine == "literal"
    stages = [
        Stage(
            t.MENTIONS,
            (t.SENTENCES,),
            lambda run: _extract(run, run.scan(t.SENTENCES)),
            values(*_CANDIDATE_SETTINGS, "context_word", "reach")
            | {"trim_words": settings.trimmed, "stop_words": request.ngram_stop_words},
            update=by_text(t.MENTIONS, t.SENTENCES, _extract),
            extend=lambda run, added: run.write(
                t.MENTIONS, _extract(run, run.scan(t.SENTENCES, added)), "append"
            ),
        ),
        Stage(
            t.INDEX_VECTORS,
            (t.SENTENCES,),
            _index_vectors,
            values(*_SPACE_SETTINGS, "context_word"),
            extend=_extend_index_vectors,
        ),
        Stage(t.FORMS, (t.MENTIONS,), _forms, values("merge_variants")),
        Stage(t.ACRONYMS, (t.SENTENCES, t.FORMS), _acronyms, extend=_extend_acronyms) if acronyms else None,
        Stage(
            t.VARIANTS, (t.FORMS, *acronyms), _variants, values("min_frequency") | asdict(request.vocabulary)
        ),
        Stage(
            t.DOCUMENT_TERMS,
            (t.VARIANTS, t.MENTIONS, t.DOCUMENTS),
            _document_terms,
            # A document's new id or year changes no count.
            details=lambda run: {
                "content": fingerprint(run.workspace.manifest.identities(["variants", "mentions"]))
            },
        ),
        Stage(t.TERMS, (t.VARIANTS, t.DOCUMENT_TERMS), _terms),
        Stage(t.CONTEXT_COUNTS, (t.VARIANTS, t.MENTIONS), _context_counts),
        Stage(
            t.CONTEXT_VECTORS,
            (t.VARIANTS, t.MENTIONS, t.INDEX_VECTORS) if is_literal else (t.CONTEXT_COUNTS,),
            _context_vectors,
            values(*_SPACE_SETTINGS, "windows"),
        ),
    ]
    return [stage for stage in stages if stage]


def _index_vectors(run: Run, files: list[Location] | None = None) -> Mapped:
    return list_index_vectors(
        run.scan(t.SENTENCES, files), run.settings, run.buckets(run.workspace.rows(t.SENTENCES))
    )


def _extend_index_vectors(run: Run, added: list[Location]) -> None:
    new = _index_vectors(run, added).frame().join(run.read(t.INDEX_VECTORS), "element_id", how="left_anti")
    run.write(t.INDEX_VECTORS, new, "append")


def _forms(run: Run) -> Rows:
    buckets = run.buckets(run.workspace.rows(t.MENTIONS))
    return count_forms(run.scan(t.MENTIONS), merge_variants=run.settings.merge_variants, buckets=buckets)


def _extend_acronyms(run: Run, added: list[Location]) -> None:
    acronyms = find_acronyms(
        run.scan(t.SENTENCES, added),
        run.read(t.FORMS),
        merge_variants=run.settings.merge_variants,
        earlier=run.read(t.ACRONYMS),
    )
    run.write(t.ACRONYMS, acronyms)


def _extract(run: Run, sentences: Source) -> Rows:
    return extract_mentions(sentences, run.settings, run.request.ngram_stop_words)


def _acronyms(run: Run) -> DataFrame:
    return find_acronyms(run.scan(t.SENTENCES), run.read(t.FORMS), merge_variants=run.settings.merge_variants)


def _variants(run: Run) -> Rows:
    return map_variants(
        run.scan(t.FORMS),
        run.workspace.files(t.ACRONYMS) if run.settings.link_acronyms else [],
        run.request.vocabulary,
        min_frequency=run.settings.min_frequency or default_min_frequency(run.workspace.rows(t.MENTIONS)),
        cased=run.settings.merge_variants,
        # No rows are summed away, and they are wide.
        buckets=run.buckets(3 * run.workspace.rows(t.FORMS)),
    )


def _document_terms(run: Run) -> Rows:
    buckets = run.buckets(run.workspace.rows(t.MENTIONS) // 2)
    return count_document_terms(run.term_mentions(), run.scan(t.DOCUMENTS), buckets)


def _terms(run: Run) -> DataFrame:
    return count_terms(
        run.read(t.VARIANTS),
        run.read(t.DOCUMENT_TERMS),
        all_documents=run.workspace.rows(t.DOCUMENTS),
        max_words=run.settings.max_words,
    )


def _context_counts(run: Run) -> Rows:
    reach = run.settings.reach
    return sum_context_counts(
        run.term_mentions(), reach, run.buckets(run.workspace.rows(t.MENTIONS) * reach // 2)
    )


def _context_vectors(run: Run) -> Rows:
    windows = [WINDOWS[name] for name in run.settings.windows]
    if run.settings.engine == "literal":
        return sum_index_vectors(
            run.joined_mentions(), run.read(t.INDEX_VECTORS), windows, run.settings.dimensions
        )
    return project_counts(run.scan(t.CONTEXT_COUNTS), windows, run.settings.space())
