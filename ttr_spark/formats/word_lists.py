"""Stop lists and thesauri."""

import re

from ttr_spark.errors import TtrError
from ttr_spark.formats.delimited import SEPARATORS
from ttr_spark.formats.fields import find_named, name_key, name_keys
from ttr_spark.formats.small_tables import Row, read_table

_STOP_HEADINGS = name_keys("term, terms, phrase, phrases, stop word, stop words, stop phrase, stop list")
_VARIANT_COLUMNS = name_keys("variant, variants, label, synonym, alias, from, term")
_PREFERRED_COLUMNS = name_keys(
    "preferred, preferred term, preferred form, replace by, replacement, canonical, to"
)
_TRAILING_COMMENT = re.compile(r"\s#(?:\s.*|$)")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


def read_stop_list(name: str, data: bytes) -> list[str]:
    """One phrase a line, or the first column of a table."""
    # Plain text has no header and no commas between cells: "term" and "1,3-butadiene" are entries.
    is_table = name.lower().endswith(_TABLE_SUFFIXES)
    _, rows = read_table(name, data, lambda cells: False, SEPARATORS if is_table else ["\t"])
    phrases = [_TRAILING_COMMENT.sub("", row.cells[0]) for row in _without_comments(rows)]
    if is_table and phrases and name_key(phrases[0]) in _STOP_HEADINGS:
        del phrases[0]
    return [phrase for phrase in phrases if phrase]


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


def _is_thesaurus_header(cells: list[str]) -> bool:
    return bool(find_named(cells, _VARIANT_COLUMNS) and find_named(cells, _PREFERRED_COLUMNS))


def _without_comments(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not row.cells[0].startswith("#")]
