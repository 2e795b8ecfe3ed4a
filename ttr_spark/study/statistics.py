"""The papers' tables of the corpus, its candidates, the annotations and the reference set."""

from collections import Counter
from collections.abc import Iterable

from ttr_spark.analysis.gold import TARGETS
from ttr_spark.formats.labels import Label
from ttr_spark.query.lookup import Row, TermLookup
from ttr_spark.query.reader import WorkspaceReader

_CORPUS = """
    SELECT (SELECT count(*) FROM index_vectors) AS types, sum(len(tags))::BIGINT AS tokens,
        count(*) AS sentences, (SELECT count(*) FROM paragraphs) AS paragraphs,
        (SELECT count(DISTINCT (text_id, section)) FROM paragraphs) AS sections,
        (SELECT count(*) FROM documents) AS documents
    FROM sentences
"""
_REFERENCES = """
    SELECT count(*) AS terms, count_if(label = 'technology')::BIGINT AS technologies,
        avg(words) AS mean_words, sum(sentences)::BIGINT AS sentences, sum(paragraphs)::BIGINT AS paragraphs,
        sum(sections)::BIGINT AS sections, sum(f.documents)::BIGINT AS documents
    FROM reference_terms JOIN terms USING (term_id) JOIN term_frequencies f USING (term_id) WHERE NOT weak
"""


def list_statistics(reader: WorkspaceReader, gold: list[Label] | None) -> dict[str, list[Row]]:
    settings = TermLookup(reader).settings
    by_length = reader.rows("SELECT words, count(*) AS terms FROM terms GROUP BY words")
    candidates = Counter({row["words"]: row["terms"] for row in by_length})
    tables = {
        "Corpus": reader.rows(_CORPUS),
        "Candidates": [_by_length("extractor", settings.extractor, candidates, settings.max_words)],
    }
    if gold:
        kinds: dict[str, Iterable[str]] = {
            "technologies": TARGETS["technologies"],
            "valid terms": TARGETS["terms"],
            "invalid": ["invalid"],
            "all": {one.label for one in gold},
        }
        lengths = {
            name: Counter(len(one.term.split()) for one in gold if one.label in kind)
            for name, kind in kinds.items()
        }
        tables["Annotated terms"] = [
            _by_length("label", *item, settings.max_words) for item in lengths.items()
        ]
    if reader.rows("SELECT 1 FROM reference_terms WHERE NOT weak AND term_id IS NOT NULL LIMIT 1"):
        tables["Reference set, with the units that mention its terms, summed"] = reader.rows(_REFERENCES)
    return tables


def _by_length(column: str, name: str, counts: Counter[int], longest: int) -> Row:
    return {
        column: name,
        "total": counts.total(),
        **{f"length_{n}": counts[n] for n in range(1, longest + 1)},
    }
