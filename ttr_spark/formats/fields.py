"""From named cells to records: which column is which, and what a usable record is."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ttr_spark.formats.decoding import decode_cell, storable
from ttr_spark.formats.facets import list_facets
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
    "doi": "doi, di, doi link, doi url",
    "family": "family id, patent family, patent family id, simple family id, docdb family id, "
    "inpadoc family id, simple family members",
    "organisation": "organisation, organisations, organization, organizations, applicants, applicant, "
    "assignees, assignee, assignee organization, disambig assignee organization, institutions, institution, "
    "authorships institutions display name, company, owners",
    "country": "country, countries, authorships countries, assignee country, applicant country",
    "classification": "class, classes, classification, classifications, cpc classifications, "
    "classifications cpc, cpc, cpc subclass, ipcr classifications, ipc, categories, category, "
    "wos categories, primary topic display name, fields of study",
    "address": "addresses, affiliations, affiliation",
}
# Elsewhere these names could mean anything.
_WEB_OF_SCIENCE_KEYS = {"organisation": ("c3",), "address": ("c1",), "classification": ("wc",)}
# A file may lack any of the others, even if a setting names its column.
_MAIN_FIELDS = ("id", "title", "text", "year")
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

    indexes: dict[str, list[int]]
    mapping: str

    @property
    def text(self) -> list[int]:
        return self.indexes["text"]

    @property
    def fields_found(self) -> int:
        return sum(bool(self.indexes[field]) for field in _MAIN_FIELDS)

    def to_record(self, position: int, cells: Sequence[object]) -> Record | Reject:
        def values(field: str) -> Iterable[str]:
            spell = _as_text if field in _MAIN_FIELDS else _as_names
            texts = (spell(cells[index]) for index in self.indexes[field] if index < len(cells))
            return (text for text in texts if text not in ("", _SCOPUS_NO_ABSTRACT) and not text.isspace())

        def first(field: str) -> str:
            return next(iter(values(field)), "") if self.indexes[field] else ""

        try:
            facets = list_facets(
                organisations=[first("organisation")],
                countries=[first("country")],
                classes=[first("classification")],
                addresses=[first("address")],
            )
            return make_record(
                position,
                first("id"),
                first("title"),
                next(filter(None, map(parse_year, values("year"))), None),
                first("text"),
                mapping=self.mapping,
                doi=first("doi"),
                # Lens gives no id for a family, but lists its members, in any order.
                family=min(first("family").split(";;")),
                facets=facets,
            )
        except _NestedValueError as error:
            detail = f"A field holds an object with the keys {error}. Flatten it, or map another column."
            return Reject(position, "nested_value", detail)
        except RecursionError:
            return Reject(position, "nested_value", "A field is nested too deeply. Flatten it.")


def find_layout(header: Sequence[str], columns: Columns) -> Layout:
    keys = [name_key(name) for name in header]
    dialect = _WEB_OF_SCIENCE_KEYS if "ut" in keys else {}

    def find(field: str) -> list[int]:
        mapped = getattr(columns, field, None)
        if mapped and mapped in header:
            return [header.index(mapped)]
        wanted = [name_key(mapped)] if mapped else _USUAL_KEYS[field] + dialect.get(field, ())
        return [index for key in wanted if key in keys for index, name in enumerate(keys) if name == key]

    found = {field: find(field) for field in USUAL_NAMES}
    # Ids from two columns could collide, so only the best column gives them.
    found["id"], found["family"] = found["id"][:1], found["family"][:1]
    named = (
        f"{spell_field(field)} = {' or '.join(repr(header[i]) for i in indexes) or 'none'}"
        for field, indexes in found.items()
        if indexes or field in _MAIN_FIELDS
    )
    used = {index for indexes in found.values() for index in indexes}
    unused = list_names(name for index, name in enumerate(header) if index not in used)
    return Layout(found, ", ".join(named) + f"; not used: {unused}" * (unused != "none"))


def spell_field(field: str) -> str:
    """As users know it; `class` is no name for an attribute."""
    return "class" if field == "classification" else field


def missing_columns(header: Sequence[str], columns: Columns) -> UnreadableFileError | None:
    layout = find_layout(header, columns)
    found = f"Columns found: {list_names(header)}."
    absent = [
        f"{field}_column is {getattr(columns, field)!r}"
        for field in _MAIN_FIELDS
        if getattr(columns, field) and not layout.indexes[field]
    ]
    if absent:
        detail = f"{' and '.join(absent)}, but the file has no such column. {found} Set it to one of them."
        return UnreadableFileError("missing_column", detail)
    if not layout.text:
        detail = f"No text column. {found} Set text_column to the one that holds the text."
        return UnreadableFileError("no_text_column", detail)
    return None


def make_record(
    position: int, id: str, title: str, year: int | None, text: str, **details: Any
) -> Record | Reject:
    """`details` are further fields of `Record`."""
    if len(title) + len(text) > MAX_RECORD_CHARACTERS:
        return too_large(position)
    if not (_LETTER.search(title) or _LETTER.search(text)):
        subject = f"Record {id[:100]!r}" if id else "The record"
        return Reject(
            position, "no_text", f"{subject} has no letters in its title or text. Fill it in or drop it."
        )
    return Record(
        position,
        storable(id).strip() or None,
        storable(title).strip() or None,
        year,
        storable(text),
        **details,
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


def _as_names(value: object) -> str:
    """A facet is not worth a record: of an object, it takes the name or nothing."""
    match value:
        case dict():
            return _as_names(value.get("display_name") or value.get("name"))
        case list():
            return ";".join(map(_as_names, value))
    return _as_text(value)
