"""Stop lists and thesauri."""

import re

from ttr_spark.errors import TtrError
from ttr_spark.formats.delimited import SEPARATORS
from ttr_spark.formats.fields import find_named, name_keys
from ttr_spark.formats.small_tables import Row, read_table

_STOP_HEADINGS = name_keys("term, terms, phrase, phrases, stop word, stop words, stop phrase, stop list")
_VARIANT_COLUMNS = name_keys("variant, variants, label, synonym, alias, from, term")
_PREFERRED_COLUMNS = name_keys(
    "preferred, preferred term, preferred form, replace by, replacement, canonical, to"
)
_TRAILING_COMMENT = re.compile(r"\s#(?:\s.*|$)")
_MOST_TITLE_ROWS = 3
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


def read_stop_list(name: str, data: bytes) -> list[str]:
    """One phrase a line, or a table's `term` column, or else its first."""
    # Plain text has no header and no commas between cells: "term" and "1,3-butadiene" are entries.
    is_table = name.lower().endswith(_TABLE_SUFFIXES)
    _, rows = read_table(name, data, lambda cells: False, SEPARATORS if is_table else ["\t"])
    rows = _without_comments(rows)
    column, rows = _below_stop_heading(rows) if is_table else (0, rows)
    return [_TRAILING_COMMENT.sub("", row.cell(column)) for row in rows if row.cell(column)]


def read_thesaurus(name: str, data: bytes) -> list[tuple[str, str]]:
    """Pairs of a variant and its preferred form. As in VOSviewer, an empty preferred form drops the term."""
    header, rows = read_table(name, data, _is_thesaurus_header)
    rows = _without_comments(rows)
    if header is None and rows and max(len(row.cells) for row in rows) != 2:
        raise TtrError(
            f"{name} must have two columns, a variant and its preferred form. "
            "Separate them with a tab or comma, under the header 'variant,preferred'."
        )
    header = header or ["variant", "preferred"]
    variant_column = find_named(header, _VARIANT_COLUMNS)[0]
    preferred_column = find_named(header, _PREFERRED_COLUMNS)[0]

    pairs = []
    first_rows: dict[str, Row] = {}
    for row in rows:
        variant, preferred = row.cell(variant_column), row.cell(preferred_column)
        if not variant:
            continue
        first = first_rows.setdefault(variant, row)
        if first.cell(preferred_column).casefold() != preferred.casefold():
            raise TtrError(
                f"{name} replaces {variant!r} by {first.cell(preferred_column)!r} in row {first.number} "
                f"and by {preferred!r} in row {row.number}. Keep one of the two rows."
            )
        pairs.append((variant, preferred))
    return pairs


def _below_stop_heading(rows: list[Row]) -> tuple[int, list[Row]]:
    """The column of phrases and its rows. Except where a table starts, "term" is an entry."""
    for index, row in reversed(list(enumerate(rows[: _MOST_TITLE_ROWS + 1]))):
        follows_gap = index == 0 or row.number > rows[index - 1].number + 1
        starts_table = follows_gap or all((len(r.cells) > 1) == (r.number >= row.number) for r in rows)
        if starts_table and (columns := find_named(row.cells, _STOP_HEADINGS)):
            return columns[0], rows[index + 1 :]
    return 0, rows


def _is_thesaurus_header(cells: list[str]) -> bool:
    return bool(find_named(cells, _VARIANT_COLUMNS) and find_named(cells, _PREFERRED_COLUMNS))


def _without_comments(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not row.cells[0].startswith("#")]
