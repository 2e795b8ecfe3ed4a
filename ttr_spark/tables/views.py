"""Queries that go by a name, as tables do. They cost a run nothing, and read alike in DuckDB and Spark."""

from dataclasses import dataclass
from string import Formatter

from ttr_spark.tables import columns as c

MOST_PAIRED_TERMS = 5000


@dataclass(frozen=True)
class View:
    name: str
    grain: str
    columns: tuple[tuple[str, str, str], ...]
    # The tables are named in braces.
    query: str

    @property
    def reads(self) -> set[str]:
        return {name for _, name, _, _ in Formatter().parse(self.query) if name}

    def sql(self, prefix: str = "") -> str:
        return self.query.format(**{name: prefix + name for name in self.reads})


TERM_FREQUENCIES = View(
    "term_frequencies",
    "one row per term",
    (
        c.TERM_ID,
        c.FREQUENCY,
        *(
            (unit, "bigint", f"{unit.title()} that mention it")
            for unit in ("sentences", "paragraphs", "sections")
        ),
        c.DOCUMENTS,
    ),
    """
    WITH by_paragraph AS (
        SELECT term_id, text_id, paragraph, count(*) AS frequency, count(DISTINCT sentence) AS sentences
        FROM {mentions} JOIN {variants} USING (form_id) GROUP BY term_id, text_id, paragraph
    ), by_document AS (
        SELECT term_id, sum(frequency) AS frequency, sum(sentences) AS sentences, count(*) AS paragraphs,
            count(DISTINCT section) AS sections
        FROM by_paragraph JOIN {paragraphs} USING (text_id, paragraph) GROUP BY term_id, text_id
    )
    SELECT term_id, CAST(sum(frequency) AS bigint) AS frequency, CAST(sum(sentences) AS bigint) AS sentences,
        CAST(sum(paragraphs) AS bigint) AS paragraphs, CAST(sum(sections) AS bigint) AS sections,
        count(*) AS documents
    FROM by_document GROUP BY term_id
    """,
)
TERM_FACETS = View(
    "term_facets",
    "one row per technology and organisation, country or class whose documents mention it",
    (
        *(c.TERM, c.TERM_ID, c.FACET, c.FACET_VALUE),
        ("documents", "bigint", "That one's documents that mention it"),
        ("share", "double", "Their share of all that one's documents"),
        ("specialisation", "double", "`share` over the same share among all documents that have the facet"),
    ),
    """
    WITH found AS (
        SELECT term, term_id, facet, value, doc_id
        FROM {scored_terms} JOIN {document_terms} USING (term_id) JOIN {document_facets} USING (doc_id)
        WHERE is_technology
    ),
    counts AS (SELECT term, term_id, facet, value, count(*) AS documents FROM found GROUP BY 1, 2, 3, 4),
    by_term AS (SELECT term_id, facet, count(DISTINCT doc_id) AS of_term FROM found GROUP BY 1, 2),
    by_value AS (SELECT facet, value, count(*) AS of_value FROM {document_facets} GROUP BY 1, 2),
    by_facet AS (SELECT facet, count(DISTINCT doc_id) AS of_facet FROM {document_facets} GROUP BY 1)
    SELECT term, term_id, facet, value, documents, documents / of_value AS share,
        documents / of_value * of_facet / of_term AS specialisation
    FROM counts JOIN by_term USING (term_id, facet) JOIN by_value USING (facet, value)
    JOIN by_facet USING (facet)
    """,
)
_CELLS = (
    ("together", "a", "b"),
    ("(a - together)", "a", "(n - b)"),
    ("(b - together)", "(n - a)", "b"),
    ("(n - a - b + together)", "(n - a)", "(n - b)"),
)
_LOG_LIKELIHOOD = " + ".join(
    f"CASE WHEN {cell} > 0 THEN {cell} * ln({cell} / {row} * n / {column}) ELSE 0 END"
    for cell, row, column in _CELLS
)
TERM_PAIRS = View(
    "term_pairs",
    "two rows per pair of the best 5,000 technologies that meet in two documents or more, beyond chance",
    (
        c.TERM,
        c.TERM_ID,
        ("other", "string", "The other term; neither is a part of the other"),
        ("other_id", "bigint", "Its `term_id`"),
        ("documents", "bigint", "Documents that mention both"),
        ("npmi", "double", "Normalised pointwise mutual information: 0 by chance, 1 if always together"),
        ("log_likelihood", "double", "Dunning's G2: the evidence for the association; 10.8 is p = 0.001"),
    ),
    f"""
    WITH best AS (
        SELECT term, term_id, documents, concat(' ', replace(lower(term), '-', ' ')) AS words
        FROM {{scored_terms}} WHERE is_technology AND rank <= {MOST_PAIRED_TERMS}
    ),
    found AS (SELECT text_id, term_id FROM {{document_terms}} JOIN best USING (term_id)),
    shared AS (
        SELECT x.term_id, y.term_id AS other_id, count(*) AS together
        FROM found x JOIN found y ON x.text_id = y.text_id AND x.term_id != y.term_id
        GROUP BY 1, 2 HAVING count(*) > 1
    ),
    counts AS (
        SELECT x.term, x.term_id, y.term AS other, other_id, together, x.documents AS a, y.documents AS b, n
        FROM shared JOIN best x ON x.term_id = shared.term_id JOIN best y ON y.term_id = other_id
        CROSS JOIN (SELECT count(*) AS n FROM {{documents}}) corpus
        WHERE together * n > x.documents * y.documents
            AND instr(x.words, y.words) = 0 AND instr(y.words, x.words) = 0
    )
    SELECT term, term_id, other, other_id, together AS documents,
        ln(together / a * n / b) / ln(n / together) AS npmi, 2 * ({_LOG_LIKELIHOOD}) AS log_likelihood
    FROM counts
    """,
)
VIEWS = {view.name: view for view in (TERM_FREQUENCIES, TERM_FACETS, TERM_PAIRS)}
