"""The ranked list as a file."""

from pathlib import Path

import pyarrow as pa

from ttr_spark.errors import TtrError
from ttr_spark.formats.export import write_csv
from ttr_spark.formats.table_files import MOST_SHEET_ROWS, write_jsonl, write_parquet, write_xlsx
from ttr_spark.query.files import check_top, new_file
from ttr_spark.query.reader import WorkspaceReader

_WRITERS = {"csv": write_csv, "xlsx": write_xlsx, "jsonl": write_jsonl, "parquet": write_parquet}
_MAP_TERMS = 500


def export_terms(reader: WorkspaceReader, out: Path, top: int | None, format: str | None) -> int:
    check_top(top)
    format = format or out.suffix.lower().removeprefix(".")
    if format == "vosviewer":
        return _export_vosviewer(reader, out, top or _MAP_TERMS)
    if format not in _WRITERS:
        raise TtrError(
            f"Cannot export to {out} as {format!r}. Give a name that ends in .{', .'.join(_WRITERS)}, "
            "or --format vosviewer."
        )
    terms = reader.manifest.tables.get("scored_terms")
    if format == "xlsx" and terms and min(top or terms.rows, terms.rows) > MOST_SHEET_ROWS:
        raise TtrError(f"A sheet holds {MOST_SHEET_ROWS:,} terms at most. Give --top, or another format.")
    with new_file(reader, out) as stream:
        rows = reader.stream("SELECT * FROM scored_terms WHERE rank <= ? ORDER BY rank", [top or 2**62])
        return _WRITERS[format](rows, stream)


def network_file(map_file: Path) -> Path:
    return map_file.with_stem(map_file.stem.removesuffix("-map") + "-network")


def _export_vosviewer(reader: WorkspaceReader, out: Path, top: int) -> int:
    """VOSviewer lays out and clusters the map itself, and weighs the links against chance."""
    items = reader.table(
        """SELECT rank AS id, term AS label, s.documents AS "weight<Documents>", score AS "score<Technology>",
               round(sum(year * y.documents) / sum(y.documents), 2) AS "score<Avg. pub. year>"
           FROM (FROM scored_terms WHERE is_technology ORDER BY rank LIMIT ?) s
           LEFT JOIN term_years y USING (term_id) GROUP BY ALL ORDER BY rank""",
        [top],
    )
    links = reader.table(
        """WITH items AS (SELECT term_id, rank FROM scored_terms WHERE is_technology ORDER BY rank LIMIT ?),
           found AS (SELECT text_id, rank FROM document_terms JOIN items USING (term_id))
           SELECT a.rank AS one, b.rank AS other, count(*) AS documents
           FROM found a JOIN found b ON a.text_id = b.text_id AND a.rank < b.rank
           GROUP BY ALL ORDER BY ALL""",
        [top],
    )
    whole = pa.table({name: items[name] for name in items.column_names if not items[name].null_count})
    with new_file(reader, out) as map_stream, new_file(reader, network_file(out)) as network_stream:
        write_csv(links.to_reader(), network_stream, header=False)
        return write_csv(whole.to_reader(), map_stream)
