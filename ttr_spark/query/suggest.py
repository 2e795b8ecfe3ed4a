"""The sheet of terms to label next."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.errors import TtrError
from ttr_spark.formats.sheets import check_sheet_name, write_sheet
from ttr_spark.query.concordance import concordances
from ttr_spark.query.lookup import Row, TermLookup, id_list
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.query.sheet_labels import read_sheet
from ttr_spark.ranking.suggest import choose_batch, rank_span
from ttr_spark.terms.cues import with_plurals
from ttr_spark.terms.labelling import TECHNOLOGY, standing_label
from ttr_spark.vectors.index import TAG_BITS, word_ids

MOST_SUGGESTIONS = 5000
_POOL_TERMS = 30_000
_EXAMPLES = 3


def write_suggestions(reader: WorkspaceReader, out: Path, top: int, notify: Callable[[str], None]) -> int:
    if not 1 <= top <= MOST_SUGGESTIONS:
        raise TtrError(f"top is {top}. Give 1 to {MOST_SUGGESTIONS:,}; small batches teach the ranker most.")
    check_sheet_name(out)
    lookup = TermLookup(reader)
    _refuse_to_lose_labels(lookup, out)

    labels = {
        s: standing_label(rows)["label"] for s, rows in lookup.with_labels()[1].items() if type(s) is int
    }
    scored = reader.rows("SELECT term_id, term, label FROM scored_terms WHERE label IS NOT NULL")
    if labels != {row["term_id"]: row["label"] for row in scored}:
        notify(
            "The ranking has not learned from the latest labels. For better suggestions, first: "
            f"ttr run --workspace {reader.root}"
        )
    [counts] = reader.rows(
        "SELECT count(*) FILTER (is_technology) AS technologies, count(*) AS terms FROM scored_terms"
    )
    is_first = {row["label"] == TECHNOLOGY for row in scored} != {True, False}
    span = rank_span(counts["technologies"], counts["terms"], is_first=is_first)
    pool = reader.table(pool_query(span, labels))
    if not pool.num_rows:
        notify("No term is left to label, so no sheet was written.")
        return 0
    if is_first:
        pool = with_cues(reader, pool, lookup.settings.cue_words)
    chosen = choose_batch(pool, span, [row["term"] for row in scored], top)
    # If the folder cannot be made, writing says why.
    with suppress(OSError):
        out.parent.mkdir(parents=True, exist_ok=True)
    write_sheet(_sheet(lookup, pool.take(chosen)), out)
    return len(chosen)


def pool_query(span: tuple[float, float], labelled: Iterable[int]) -> str:
    """A bounded number of unlabelled terms: a sample of those in the span of ranks, then the nearest."""
    return f"""SELECT term, term_id, rank, frequency, documents FROM scored_terms
               WHERE term_id NOT IN (SELECT unnest([{id_list([-1, *labelled])}]))
               ORDER BY greatest({span[0]} / rank, rank / {span[1]}, 1), term_id LIMIT {_POOL_TERMS}"""


def with_cues(reader: WorkspaceReader, pool: pa.Table, cue_words: Sequence[str]) -> pa.Table:
    """Adds `cued`: the term stands before a cue word somewhere, or is a phrase that ends in one."""
    cues = with_plurals(cue_words)
    cued = reader.table(
        f"""WITH pooled AS (FROM variants WHERE term_id IN (SELECT unnest($1::BIGINT[])))
            SELECT term_id FROM mentions JOIN pooled USING (form_id)
            WHERE right_1 >> {TAG_BITS} IN ({id_list(word_ids(cues))})
            UNION SELECT term_id FROM pooled
            WHERE words > 1 AND list_contains($2::VARCHAR[], string_split(form, ' ')[-1])""",
        [pool["term_id"].to_pylist(), cues],
    )
    return pool.append_column("cued", pc.is_in(pool["term_id"], cued["term_id"].combine_chunks()))


def _refuse_to_lose_labels(lookup: TermLookup, out: Path) -> None:
    if not out.is_file():
        return
    try:
        labels = read_sheet(lookup, out, lambda message: None)
    except TtrError as error:
        raise TtrError(
            f"{out} exists and may hold your work, so it is kept. Give another name.\n{error}"
        ) from None
    subjects, held = lookup.with_labels([label.term for label in labels])
    unsaved = sum(
        not any(row["imported"] and row["label"] == label.label for row in held.get(subject, []))
        for subject, label in zip(subjects, labels, strict=True)
    )
    if unsaved:
        raise TtrError(
            f"{out} holds {unsaved:,} label(s) not yet imported, so it is kept. Give another name, or first: "
            f"ttr labels import {out} --workspace {lookup.reader.root}"
        )


def _sheet(lookup: TermLookup, terms: pa.Table) -> pa.Table:
    """It shows no score or rank, which would sway the person."""
    term_ids = terms["term_id"].to_pylist()
    lines = concordances(lookup.reader, lookup.forms(term_ids), _EXAMPLES)
    examples = [[*map(_example, lines.get(term_id, [])), *[None] * _EXAMPLES] for term_id in term_ids]
    return pa.table(
        {
            "term": terms["term"],
            "label": pa.nulls(len(term_ids), pa.string()),
            "frequency": terms["frequency"],
            "documents": terms["documents"],
            **{
                f"example_{n + 1}": pa.array([row[n] for row in examples], pa.string())
                for n in range(_EXAMPLES)
            },
            "term_id": terms["term_id"],
        }
    )


def _example(line: Row) -> str:
    return f"{line['before']}[{line['mention']}]{line['after']}"
