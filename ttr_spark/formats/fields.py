"""From named cells to records: which column is which, and what a usable record is."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ttr_spark.formats.decoding import decode_cell, storable
from ttr_spark.formats.records import (
    MAX_RECORD_CHARACTERS,
    Columns,
    Record,
    Reject,
    UnreadableFileError,
    too_large,
)
from ttr_spark.formats.years import parse_year

# Best first. "ut" precedes "id" because Web of Science keeps keywords under "ID".
USUAL_NAMES = {
    "id": "ut, ut unique wos id, eid, lens id, id, doc id, document id, paper id, article id, record id, "
    "patent id, patent number, publication number, pmid, arxiv id, doi",
    "title": "title, titles, document title, article title, paper title, patent title, invention title, "
    "display name, ti",
    "text": "text, full text, body, body text, content, abstract, abstracts, abstract text, patent abstract, "
    "abstract note, ab, summary, description",
    "year": "year, earliest priority date, priority date, publication year, pub year, py, date, "
    "publication date, pub date, date published, published, patent date, grant date, filing date",
}
_NOT_IN_KEY = re.compile(r"[\W_]+")
_LETTER = re.compile(r"[^\W\d_]")
_SCOPUS_NO_ABSTRACT = "[No abstract available]"
_MOST_NAMES_SHOWN = 60


def name_key(name: str) -> str:
    """What is left of a column's name without case, spaces and punctuation."""
    return _NOT_IN_KEY.sub("", name).casefold()


def name_keys(names: str) -> tuple[str, ...]:
    return tuple(name_key(name) for name in names.split(","))


def find_named(header: Sequence[str], keys: Iterable[str]) -> list[int]:
    """Indexes of the columns that have one of these keys, in the order of the keys."""
    found = [name_key(name) for name in header]
    return [index for key in keys if key in found for index, name in enumerate(found) if name == key]


def list_names(header: Iterable[str]) -> str:
    names = [repr(name[:60]) for name in header if name]
    more = ", ..." if len(names) > _MOST_NAMES_SHOWN else ""
    return ", ".join(names[:_MOST_NAMES_SHOWN]) + more or "none"


_USUAL_KEYS = {field: name_keys(names) for field, names in USUAL_NAMES.items()}


@dataclass(frozen=True)
class Layout:
    """For each field, the indexes of the columns that may hold it. The first filled one is used."""

    id: list[int]
    title: list[int]
    text: list[int]
    year: list[int]
    mapping: str

    @property
    def fields_found(self) -> int:
        return sum(map(bool, (self.id, self.title, self.text, self.year)))

    def to_record(self, position: int, cells: Sequence[object]) -> Record | Reject:
        def values(indexes: list[int]) -> Iterable[str]:
            texts = (_as_text(cells[index]) for index in indexes if index < len(cells))
            return (text for text in texts if text not in ("", _SCOPUS_NO_ABSTRACT) and not text.isspace())

        def first(indexes: list[int]) -> str:
            return next(iter(values(indexes)), "")

        try:
            year = next(filter(None, map(parse_year, values(self.year))), None)
            return make_record(
                position, first(self.id), first(self.title), year, first(self.text), self.mapping
            )
        except _NestedValueError as error:
            detail = f"A field holds an object with the keys {error}. Flatten it, or map another column."
            return Reject(position, "nested_value", detail)
        except RecursionError:
            return Reject(position, "nested_value", "A field is nested too deeply. Flatten it.")


def find_layout(header: Sequence[str], columns: Columns) -> Layout:
    def find(field: str) -> list[int]:
        mapped = getattr(columns, field)
        if not mapped:
            return find_named(header, _USUAL_KEYS[field])
        return [header.index(mapped)] if mapped in header else find_named(header, [name_key(mapped)])

    # Ids from two columns could collide, so only the best column gives them.
    found = {"id": find("id")[:1], "title": find("title"), "text": find("text"), "year": find("year")}
    named = (f"{field} = {' or '.join(repr(header[i]) for i in found[field]) or 'none'}" for field in found)
    return Layout(**found, mapping=", ".join(named))


def missing_columns(header: Sequence[str], columns: Columns) -> UnreadableFileError | None:
    layout = find_layout(header, columns)
    found = f"Columns found: {list_names(header)}."
    absent = [
        f"{field}_column is {getattr(columns, field)!r}"
        for field in USUAL_NAMES
        if getattr(columns, field) and not getattr(layout, field)
    ]
    if absent:
        detail = f"{' and '.join(absent)}, but the file has no such column. {found} Set it to one of them."
        return UnreadableFileError("missing_column", detail)
    if not layout.text:
        detail = f"No text column. {found} Set text_column to the one that holds the text."
        return UnreadableFileError("no_text_column", detail)
    return None


def make_record(
    position: int, id: str, title: str, year: int | None, text: str, mapping: str = ""
) -> Record | Reject:
    if len(title) + len(text) > MAX_RECORD_CHARACTERS:
        return too_large(position)
    if not (_LETTER.search(title) or _LETTER.search(text)):
        subject = f"Record {id[:100]!r}" if id else "The record"
        return Reject(
            position, "no_text", f"{subject} has no letters in its title or text. Fill it in or drop it."
        )
    return Record(
        position, storable(id).strip() or None, storable(title).strip() or None, year, storable(text), mapping
    )


class _NestedValueError(Exception):
    pass


def _as_text(value: object) -> str:
    match value:
        case str():
            return value
        case bytes():
            return decode_cell(value)
        case None | bool():
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            # pandas turns whole numbers into floats when one is missing.
            return str(int(value))
        case list():
            return "\n\n".join(filter(None, map(_as_text, value)))
        case dict():
            raise _NestedValueError(list_names(map(str, value)))
    return str(value)
