"""From text that a user typed or labelled to the workspace's terms."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ttr_spark.config.loading import check_settings
from ttr_spark.errors import TtrError
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.terms.keys import to_form
from ttr_spark.terms.vocabulary import keys_of

Row = dict[str, Any]
# A term's id; for text that names no term of this corpus, its key.
Subject = int | str


def id_list(ids: Iterable[int]) -> str:
    """For `IN (...)`: DuckDB pushes constants into a Parquet scan, but not a list parameter."""
    return ", ".join(str(int(one)) for one in ids) or "NULL"


class TermLookup:
    def __init__(self, reader: WorkspaceReader) -> None:
        self.reader = reader
        self.settings = check_settings(reader.manifest.settings)

    def keys(self, texts: Iterable[str]) -> list[str]:
        return keys_of(texts, merge_variants=self.settings.merge_variants)

    def subjects(self, texts: Sequence[str]) -> list[Subject]:
        """What each text names, by the rule that a run applies to labels: its form first, then its key."""
        if not texts:
            return []
        keys = self.keys(texts)
        found = self.reader.rows(
            """WITH wanted AS (SELECT unnest(?) AS key)
               SELECT form, key, term_key, term_id FROM variants
               WHERE key IN (FROM wanted) OR term_key IN (FROM wanted) ORDER BY term_id""",
            [sorted(set(keys))],
        )
        by_form = {row["form"]: row["term_id"] for row in found}
        by_key = {row[column]: row["term_id"] for row in found for column in ("key", "term_key")}
        return [
            by_form.get(to_form(text), by_key.get(key, key)) for text, key in zip(texts, keys, strict=True)
        ]

    def with_labels(self, texts: Sequence[str] = ()) -> tuple[list[Subject], dict[Subject, list[Row]]]:
        """The texts' subjects, and the rows of `labels` by subject, from one pass over the variants."""
        stored = self.reader.rows("FROM labels")
        subjects = self.subjects([*texts, *(row["term"] for row in stored)])
        by_subject = defaultdict(list)
        for subject, row in zip(subjects[len(texts) :], stored, strict=True):
            by_subject[subject].append(row)
        return subjects[: len(texts)], dict(by_subject)

    def term_ids(self, texts: Sequence[str]) -> list[int]:
        subjects = self.subjects(texts)
        for text, subject in zip(texts, subjects, strict=True):
            if isinstance(subject, str):
                raise TtrError(f"{text!r} is not among the terms. `ttr explain` says why.")
        return [subject for subject in subjects if isinstance(subject, int)]

    def forms(self, term_ids: Iterable[int]) -> dict[int, int]:
        """The terms, by the ids of their forms."""
        rows = self.reader.rows(
            f"SELECT form_id, term_id FROM variants WHERE term_id IN ({id_list(term_ids)})"
        )
        return {row["form_id"]: row["term_id"] for row in rows}

    def names(self, term_ids: Iterable[int]) -> dict[int, str]:
        rows = self.reader.rows(f"SELECT term_id, term FROM terms WHERE term_id IN ({id_list(term_ids)})")
        return {row["term_id"]: row["term"] for row in rows}
