"""What the report shows, as the JSON that its script reads. Terms name each other by their place."""

import math
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pyarrow.compute as pc

from ttr_spark.formats.facets import FACETS
from ttr_spark.query.concordance import clip, concordances
from ttr_spark.query.lookup import Row, TermLookup
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.query.trends import describe_calendar, read_calendar, trend_order
from ttr_spark.reporting.layout import lay_out_map
from ttr_spark.tables.views import MOST_PAIRED_TERMS

_TOP = f"(SELECT term_id FROM scored_terms WHERE rank <= {MOST_PAIRED_TERMS})"
_VARIANTS, _RELATED, _LINES, _NAMES_PER_TERM = 8, 8, 3, 5
_NAMES_PER_FACET, _TERMS_PER_NAME, _REJECTS_SHOWN = 25, 6, 50
_CHARACTERS_A_SIDE, _TITLE_CHARACTERS = 130, 110
_MAP_TERMS, _MAP_CANDIDATES = 90, 300


def gather_content(reader: WorkspaceReader, *, quotes: bool) -> dict[str, Any]:
    top = reader.table(
        f"""SELECT term_id, term, rank, round(score, 2) AS score, is_technology AS technology, label,
                frequency, documents, trend, growth, growth_low AS low, growth_high AS high,
                first_year AS first, peak_year AS peak, evidence, climbing
            FROM scored_terms LEFT JOIN term_trends USING (term_id)
            WHERE rank <= {MOST_PAIRED_TERMS} ORDER BY rank"""
    )
    rows = top.append_column("order", pc.sort_indices(trend_order(top))).drop_columns("climbing").to_pylist()
    terms = {row.pop("term_id"): row for row in rows}
    places = {term_id: place for place, term_id in enumerate(terms)}
    pairs = reader.rows(
        f"""SELECT term_id, other_id, documents, npmi FROM term_pairs
            QUALIFY row_number() OVER (PARTITION BY term_id ORDER BY log_likelihood DESC, other_id)
                <= {3 * _RELATED}
            ORDER BY log_likelihood DESC, term_id, other_id"""
    )
    links = [
        (places[p["term_id"]], places[p["other_id"]], p["documents"], round(p["npmi"], 2)) for p in pairs
    ]
    for place, *related in links:
        if len(rows[place].setdefault("related", [])) < _RELATED:
            rows[place]["related"].append(related)
    _attach(
        terms,
        "variants",
        _best(reader, "spelling, frequency", "variants", "frequency DESC, spelling", _VARIANTS),
    )
    _attach(terms, "years", _best(reader, "year, documents", "term_years", "year", 10_000))
    facets = _best(
        reader, "facet, value, documents", "term_facets", "documents DESC, value", _NAMES_PER_TERM, ", facet"
    )
    _attach(terms, "facets", facets)
    for term_id, row in terms.items():
        row["id"] = str(term_id)
    return {
        "terms": rows,
        "sources": _add_examples(reader, terms) if quotes else [],
        "calendar": _calendar(reader),
        "map": lay_out_map(_map_terms(rows, reader.manifest.tables["documents"].rows), links),
        "who": {facet: names for facet in FACETS if (names := _who(reader, facet, places))},
        "run": _run(reader, quotes),
    }


def _best(
    reader: WorkspaceReader, columns: str, table: str, order: str, most: int, groups: str = ""
) -> list[Row]:
    return reader.rows(
        f"""SELECT term_id, {columns} FROM {table} SEMI JOIN {_TOP} USING (term_id)
            QUALIFY row_number() OVER (PARTITION BY term_id{groups} ORDER BY {order}) <= {most}
            ORDER BY {order}"""
    )


def _attach(terms: dict[int, Row], name: str, rows: Iterable[Row]) -> None:
    for row in rows:
        terms[row.pop("term_id")].setdefault(name, []).append(list(row.values()))


def _add_examples(reader: WorkspaceReader, terms: dict[int, Row]) -> list[str]:
    """Returns the documents that the examples are from."""
    sources: dict[str, int] = {}
    for term_id, lines in sorted(concordances(reader, TermLookup(reader).forms(terms), _LINES).items()):
        terms[term_id]["examples"] = [
            [
                clip(line["before"], _CHARACTERS_A_SIDE, keep_end=True),
                line["mention"],
                clip(line["after"], _CHARACTERS_A_SIDE),
                sources.setdefault(_describe_source(line), len(sources)),
            ]
            for line in lines
        ]
    return list(sources)


def _describe_source(line: Row) -> str:
    return " · ".join(
        clip(str(line[name]), _TITLE_CHARACTERS) for name in ("title", "year", "doc_id") if line[name]
    )


def _calendar(reader: WorkspaceReader) -> Row:
    calendar = read_calendar(reader)
    undated = reader.manifest.tables["documents"].rows - sum(calendar.documents.values())
    return {
        "years": sorted(calendar.documents.items()),
        "lastComplete": calendar.last_complete,
        "note": describe_calendar(calendar, undated),
    }


def _map_terms(rows: list[Row], documents: int) -> list[tuple[int, str, int]]:
    """Of the best technologies that have links, by rank and size. A common lone word goes with everything."""
    linked = [
        (place, row["term"], row["documents"])
        for place, row in enumerate(rows)
        if "related" in row and (" " in row["term"] or row["documents"] < documents / 5)
    ]
    best = linked[:_MAP_CANDIDATES]
    return sorted(best, key=lambda one: one[0] / _MAP_CANDIDATES - math.log10(one[2]) / 2)[:_MAP_TERMS]


def _who(reader: WorkspaceReader, facet: str, places: dict[int, int]) -> list[list[Any]]:
    """The busiest, each with its documents and the technologies that set it apart."""
    names = reader.rows(
        f"""SELECT value, count(*) AS documents FROM document_facets WHERE facet = ?
            GROUP BY value ORDER BY documents DESC, value LIMIT {_NAMES_PER_FACET}""",
        [facet],
    )
    found = reader.rows(
        f"""SELECT value, term_id, documents FROM term_facets SEMI JOIN {_TOP} USING (term_id)
            WHERE facet = ? AND value IN (SELECT unnest(?::VARCHAR[]))
                AND documents > 1 AND specialisation > 1
            ORDER BY documents * ln(specialisation) DESC, term""",
        [facet, [name["value"] for name in names]],
    )
    own = defaultdict(list)
    for row in found:
        own[row["value"]].append([places[row["term_id"]], row["documents"]])
    return [[name["value"], name["documents"], own[name["value"]][:_TERMS_PER_NAME]] for name in names]


def _run(reader: WorkspaceReader, quotes: bool) -> Row:
    """With no folder's name, as the page may be mailed. A reject's detail may quote its record."""
    tables = reader.manifest.tables
    [counts] = reader.rows(
        """SELECT (SELECT sum(copies) - count(*) FROM documents)::BIGINT AS duplicates,
               (SELECT count(*) FROM scored_terms WHERE is_technology) AS technologies,
               (SELECT count(*) FROM scored_terms WHERE label IS NOT NULL) AS labelled,
               (SELECT strftime(max(started_at), '%Y-%m-%d') FROM runs) AS date,
               (SELECT max_by(version, run_id) FROM runs) AS version"""
    )
    rejects = reader.rows(f"FROM rejects ORDER BY source, position LIMIT {_REJECTS_SHOWN}")
    quality = "SELECT labels, auc, precision, recall, threshold FROM ranker"
    return counts | {
        **{name: tables[name].rows for name in ("records", "documents", "rejects", "sentences", "terms")},
        "id": reader.manifest.run_id,
        "sample": reader.manifest.sample,
        "ranker": TermLookup(reader).settings.ranker,
        "quality": reader.rows(quality)[0] if "ranker" in tables else None,
        "reasons": reader.rows("SELECT reason, count(*) AS count FROM rejects GROUP BY 1 ORDER BY 2 DESC, 1"),
        "rejected": [
            [
                posixpath.basename(row["source"]),
                row["position"],
                row["reason"],
                clip(row["detail"], 400) * quotes,
            ]
            for row in rejects
        ],
    }
