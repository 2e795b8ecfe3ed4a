"""Label files: which terms are technologies, other terms, or no terms at all."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from ttr_spark.errors import TtrError
from ttr_spark.formats.fields import find_named, list_names, name_key, name_keys
from ttr_spark.formats.small_tables import Row, read_table

TERM_ID_PREFIX = "t"

_TERM_COLUMNS = name_keys("term, terms, term string, phrase, candidate, candidate term, keyword, keywords")
_LABEL_COLUMNS = name_keys(
    "label, labels, term annotation, annotation, class, is technology, technology, is tech, category, type"
)
_LIST_HEADINGS = (*_TERM_COLUMNS, *name_keys("technology, technologies"))
_SPELLINGS = {
    "technology": "technology, technologies, technology term, tech, yes, y, true",
    "term": "term, terms, valid, valid term",
    "invalid": "invalid, invalid term, not a term, non-term",
    "other": "other, no, n, false, not technology, not a technology, non-technology, non-tech",
}
_WORDS = {key: label for label, spellings in _SPELLINGS.items() for key in name_keys(spellings)}
_THREE_GRADES = {"0": "invalid", "1": "term", "2": "technology"}
_TWO_GRADES = {"0": "other", "1": "technology"}
_GRADE = re.compile(r"([012])(?:[.,]0+)?(?:e\+0+)?")
# What R, pandas and SQL tools write for a blank cell.
_BLANKS = ("", "na", "n/a", "nan", "null")
_LAST_FIELD = re.compile(r"[,;|] ?([^,;|]+)$")
_REMARK = re.compile(r"\s\(.*")
# Spreadsheets keep 15 digits of a number, so bare digits are whole only if a later one is not zero.
_WHOLE_ID = re.compile(rf"{TERM_ID_PREFIX}(-?\d{{1,19}})|(-?\d{{15}}(?!0*$)\d{{1,4}})", re.IGNORECASE)
_MOST_ERRORS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Label:
    """`label` is technology, term, invalid or other: not a technology, but perhaps a term.

    `term_id` is set when the row carries one that survived whole. It still names the term
    after a spreadsheet has turned its text into a date, a number or question marks.
    """

    term: str
    label: str
    term_id: int | None = None


def read_labels(name: str, data: bytes, notify: Callable[[str], None] | None = None) -> list[Label]:
    """The labelled rows of a CSV, TSV or XLSX file, in order. `notify` is told of anything assumed."""
    notify = notify or (lambda message: None)
    labels = _read_labels(name, data, notify)
    if not labels:
        notify(f"{name} has no label filled in. Write technology, term or invalid in its label column.")
    return labels


def _read_labels(name: str, data: bytes, notify: Callable[[str], None]) -> list[Label]:
    header, rows = read_table(name, data, _is_header)
    if header is None and all(len(row.cells) == 1 for row in rows):
        return _read_list(name, rows, notify)
    if header is None:
        _refuse_header_without_labels(name, rows)
        header = ["term", "label"]
    term_column, label_column = _find(header, _TERM_COLUMNS)[0], _find(header, _LABEL_COLUMNS)[0]
    id_columns = _find(header, ("termid",))

    rows = [row for row in rows if row.cell(label_column).casefold() not in _BLANKS]
    keys = [_label_key(row.cell(label_column)) for row in rows]
    has_three_grades = "2" in keys or "2fortechnology" in name_key(header[label_column])
    meanings = _WORDS | (_THREE_GRADES if has_three_grades else _TWO_GRADES)
    if unknown := [row for row, key in zip(rows, keys, strict=True) if key not in meanings]:
        raise _unknown_labels(name, unknown, label_column)
    if not has_three_grades and not _TWO_GRADES.keys().isdisjoint(keys):
        notify(
            f"{name}: read 1 as a technology and 0 as not one, since no row has a 2. "
            "If 1 means a term that is no technology, write the words technology, term and invalid."
        )

    labels = []
    for row, key in zip(rows, keys, strict=True):
        term_id = _parse_term_id(row.cell(id_columns[0])) if id_columns else None
        if row.cell(term_column) or term_id is not None:
            labels.append(Label(row.cell(term_column), meanings[key], term_id))
        else:
            notify(f"{name}: skipped row {row.number}, which has a label but no term.")
    return labels


def _find(header: list[str], keys: tuple[str, ...]) -> list[int]:
    return find_named([_REMARK.sub("", cell) for cell in header], keys)


def _is_header(cells: list[str]) -> bool:
    # "keyword,technology" and "class,term" could be labelled terms.
    could_be_labelled = len(cells) == 2 and name_key(cells[1]) in _WORDS
    if could_be_labelled and name_key(cells[0]) not in ("term", "label"):
        return False
    return bool(_find(cells, _TERM_COLUMNS) and _find(cells, _LABEL_COLUMNS))


def _read_list(name: str, rows: list[Row], notify: Callable[[str], None]) -> list[Label]:
    for row in rows:
        ending = _LAST_FIELD.search(row.cells[0])
        if ending and _is_label(ending[1]):
            raise TtrError(
                f"{name} looks like a list of technologies, but row {row.number} has a label: "
                f"{row.cells[0][:60]!r}. Add the header 'term,label', or remove the label."
            )
    if len(rows) > 1 and all(_is_label(row.cells[0]) for row in rows[1:]):
        raise TtrError(f"{name} has labels but no terms. Give it the two columns 'term' and 'label'.")
    keys = [name_key(row.cells[0]) for row in rows[:5]]
    if "term" in keys[1:]:
        header, *rows = rows[keys.index("term") :]
        notify(f"{name}: took row {header.number} as the header, and skipped the rows above it.")
    elif keys and keys[0] in _LIST_HEADINGS:
        rows = rows[1:]
    return [Label(row.cells[0], "technology") for row in rows if not row.cells[0].startswith("# ")]


def _refuse_header_without_labels(name: str, rows: list[Row]) -> None:
    first = next(row for row in rows if len(row.cells) > 1)
    has_known_name = _find(first.cells, _TERM_COLUMNS) or _find(first.cells, _LABEL_COLUMNS)
    if has_known_name and not _is_label(first.cell(1)):
        raise TtrError(
            f"{name} needs a term column and a label column, but row {first.number} has "
            f"{list_names(first.cells)}. Name the two columns 'term' and 'label'."
        )


def _is_label(value: str) -> bool:
    key = _label_key(value)
    return key in _WORDS or key in _THREE_GRADES


def _label_key(value: str) -> str:
    value = unicodedata.normalize("NFKC", value).casefold().removesuffix(".")
    if grade := _GRADE.fullmatch(value):
        return grade[1]
    # Only spacing is ignored: "-1" is not 1, and "technology?" is not yet a decision.
    key = re.sub(r"[\s_-]", "", value)
    return key if key.isalpha() else value


def _unknown_labels(name: str, rows: list[Row], column: int) -> TtrError:
    shown = ", ".join(f"{row.cell(column)[:60]!r} in row {row.number}" for row in rows[:_MOST_ERRORS_SHOWN])
    more = f" and {len(rows) - _MOST_ERRORS_SHOWN:,} more" if len(rows) > _MOST_ERRORS_SHOWN else ""
    return TtrError(
        f"{name} has unknown labels: {shown}{more}. Under the header 'term,label', write technology, term or "
        "invalid (or yes/no, or 2/1/0), or leave the label blank to skip the row."
    )


def _parse_term_id(value: str) -> int | None:
    match = _WHOLE_ID.fullmatch(value)
    if not match:
        return None
    term_id = int(match[1] or match[2])
    return term_id if -(2**63) <= term_id < 2**63 else None
