"""A label file read against a workspace."""

from collections.abc import Callable
from dataclasses import replace

from ttr_spark.formats.labels import Label, read_labels
from ttr_spark.formats.mangling import is_mangled
from ttr_spark.query.lookup import TermLookup
from ttr_spark.storage import Location, read_bytes
from ttr_spark.terms.keys import to_form

_MOST_SHOWN = 5


def read_sheet(lookup: TermLookup, path: Location, notify: Callable[[str], None]) -> list[Label]:
    """A row's id restores a term that a spreadsheet has mangled. Text that a person typed wins over it."""
    labels = read_labels(str(path), read_bytes(path, "label file"), notify)
    names = lookup.names(label.term_id for label in labels if label.term_id is not None)

    restored, retyped = [], []
    for place, label in enumerate(labels):
        term = None if label.term_id is None else names.get(label.term_id)
        if term is None or to_form(term) == to_form(label.term):
            continue
        if is_mangled(label.term, term):
            labels[place] = replace(label, term=term)
            restored.append(f"{label.term!r} is {term!r}")
        elif len(set(lookup.keys([term, label.term]))) > 1:
            retyped.append(f"{label.term!r}, not {term!r}")
    if restored:
        notify(f"Restored from term_id what a spreadsheet had changed: {some_of(restored)}.")
    if retyped:
        notify(f"Where term and term_id disagree, the term as written was taken: {some_of(retyped)}.")
    if nameless := sum(not label.term for label in labels):
        notify(f"Skipped {nameless:,} labelled row(s) with no term and an id that this workspace lacks.")
    return [label for label in labels if label.term]


def some_of(items: list[str]) -> str:
    more = f"; and {len(items) - _MOST_SHOWN:,} more" if len(items) > _MOST_SHOWN else ""
    return "; ".join(items[:_MOST_SHOWN]) + more
