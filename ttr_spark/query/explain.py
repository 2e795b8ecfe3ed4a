"""All that a workspace knows of one term."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from ttr_spark.errors import TtrError
from ttr_spark.formats.decoding import storable
from ttr_spark.query.absence import why_absent
from ttr_spark.query.concordance import concordances
from ttr_spark.query.contexts import Contexts
from ttr_spark.query.lookup import Row, TermLookup, id_list
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.results import Explanation
from ttr_spark.tables import RANKER_SCORES
from ttr_spark.terms.keys import to_form
from ttr_spark.terms.labelling import TECHNOLOGY, precedence
from ttr_spark.vectors.neighbours import choose_k

_LINES = 6
_NEIGHBOURS = 6
_CONTEXT_WORDS = 8
_MOST_CHARACTERS = 500


def explain_term(reader: WorkspaceReader, text: str) -> Explanation:
    phrase = " ".join(storable(text).split())
    if not 0 < len(phrase) <= _MOST_CHARACTERS:
        raise TtrError(f'Give a term of 1 to {_MOST_CHARACTERS} characters, as in: ttr explain "heat pump"')
    lookup = TermLookup(reader)
    [subject], labels = lookup.with_labels([phrase])
    given = sorted(labels.get(subject, []), key=precedence, reverse=True)
    if isinstance(subject, str):
        reason, lines = why_absent(lookup, phrase, _LINES)
        return Explanation(
            phrase,
            absent_because=reason,
            labels=given,
            acronyms=_acronyms(reader, [subject]),
            similar_terms=_near_spellings(lookup, phrase),
            concordance=lines,
        )

    scored = reader.rows(f"FROM scored_terms WHERE term_id = {subject}")
    if not scored:
        raise TtrError(f"{phrase!r} is not ranked yet. Finish the run: ttr run --workspace {reader.root}")
    variants = reader.rows(
        f"""SELECT spelling, frequency, standalone, link, form_id, key FROM variants WHERE term_id = {subject}
            ORDER BY frequency DESC, spelling"""
    )
    form_ids = [variant.pop("form_id") for variant in variants]
    keys = [variant.pop("key") for variant in variants]
    references = {r["term_id"]: r for r in reader.rows("FROM reference_terms WHERE term_id IS NOT NULL")}
    with ThreadPoolExecutor(1) as pool:
        # A connection serves one thread.
        other = WorkspaceReader(reader.root, reader.manifest)
        examples = pool.submit(concordances, other, dict.fromkeys(form_ids, subject), _LINES)
        contexts = Contexts(lookup, subject)
        nearest, similar = contexts.neighbours(references, _NEIGHBOURS)
    # Labels guessed from cue words are shown only to a user who has given none.
    own = [one for one in nearest if not references[one]["weak"]] or list(nearest)
    nearest_labelled = [one for one in own if one != subject][:_NEIGHBOURS]
    ranked = _ranked(reader, [*nearest_labelled, *similar])
    return Explanation(
        scored[0]["term"],
        scores=scored[0] | {"terms": reader.manifest.tables["scored_terms"].rows, **_threshold(reader)},
        score_parts=_ranker_parts(reader, subject) or _knn_part(lookup, scored[0], list(nearest), references),
        labels=given,
        variants=variants,
        acronyms=_acronyms(reader, keys),
        nearest_labelled=[
            ranked[one] | {"cosine": nearest[one], **{n: references[one][n] for n in ("label", "weak")}}
            for one in nearest_labelled
            if one in ranked
        ],
        similar_terms=[ranked[one] | {"cosine": similar[one]} for one in similar if one in ranked],
        context_words=contexts.words(_CONTEXT_WORDS),
        concordance=examples.result().get(subject, []),
    )


def _ranked(reader: WorkspaceReader, term_ids: Sequence[int]) -> dict[int, Row]:
    rows = reader.rows(f"SELECT term_id, term, rank FROM scored_terms WHERE term_id IN ({id_list(term_ids)})")
    return {row.pop("term_id"): row for row in rows}


def _threshold(reader: WorkspaceReader) -> Row:
    return reader.rows("SELECT threshold FROM ranker")[0] if "ranker" in reader.manifest.tables else {}


def _ranker_parts(reader: WorkspaceReader, term_id: int) -> list[Row]:
    if RANKER_SCORES.name not in reader.manifest.tables:
        return []
    parts = [
        {"part": column.name.removeprefix("part_"), "value": row[column.name], "meaning": column.comment}
        for row in reader.rows(f"FROM ranker_scores WHERE term_id = {term_id}")
        for column in RANKER_SCORES.columns
        if column.name.startswith("part_") and row.get(column.name)
    ]
    return sorted(parts, key=lambda part: -part["value"])


def _knn_part(lookup: TermLookup, scored: Row, nearest: list[int], references: dict[int, Row]) -> list[Row]:
    settings = lookup.settings
    if "other_scores" in lookup.reader.manifest.tables:
        return [{"part": settings.ranker, "value": scored["score"], "meaning": "By the setting `ranker`"}]
    k = settings.k[0] if settings.k else choose_k(len(references), next(iter(settings.neighbour_share), None))
    voters = nearest[:k]
    technologies = sum(references[one]["label"] == TECHNOLOGY for one in voters)
    itself = " (itself among them)" if scored["term_id"] in voters else ""
    meaning = (
        f"Summed cosines of the {technologies} technologies in its {len(voters)} nearest reference terms"
    )
    return [{"part": "knn", "value": scored["knn_score"], "meaning": meaning + itself}]


def _acronyms(reader: WorkspaceReader, keys: Sequence[str]) -> list[Row]:
    if "acronyms" not in reader.manifest.tables:
        return []
    return reader.rows(
        """SELECT acronym, long_form, documents, linked FROM acronyms
           WHERE key IN (SELECT unnest($1)) OR long_key IN (SELECT unnest($1))
           ORDER BY documents DESC, acronym, long_form""",
        [list(keys)],
    )


def _near_spellings(lookup: TermLookup, phrase: str) -> list[Row]:
    """Terms within a few typing errors, and then the longest terms inside the phrase."""
    form = to_form(phrase)
    words = form.split()
    parts = [
        " ".join(words[i : i + n]) for n in range(1, lookup.settings.max_words + 1) for i in range(len(words))
    ]
    return lookup.reader.rows(
        f"""WITH near AS (
                SELECT term_id, frequency, words, CASE
                    WHEN abs(strlen(form) - strlen($1)) <= $2 AND jaro_similarity(form, $1, 0.7) > 0
                    THEN damerau_levenshtein(form, $1) END AS edits
                FROM variants WHERE edits <= $2 OR form IN (SELECT unnest($3)))
            SELECT term, rank FROM near JOIN scored_terms s USING (term_id) GROUP BY term, rank, s.frequency
            ORDER BY min(CASE WHEN edits <= $2 THEN edits ELSE 100 - words END), s.frequency DESC, rank
            LIMIT {_NEIGHBOURS}""",
        [form, min(3, 1 + len(form) // 8), parts],
    )
