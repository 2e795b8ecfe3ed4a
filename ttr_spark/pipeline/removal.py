"""Keeping documents out of a workspace for good. No JVM is started, and no score changes."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ttr_spark.errors import TtrError
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.query.sheet_labels import some_of
from ttr_spark.tables import DOCUMENT_FACETS, REMOVALS
from ttr_spark.workspace.folder import existing_workspace, hold_workspace
from ttr_spark.workspace.labels import current_user
from ttr_spark.workspace.manifest import fingerprint

Row = dict[str, Any]


def remove_documents(
    doc_ids: Sequence[str], location: str | Path, undo: bool, notify: Callable[[str], None]
) -> int:
    root = existing_workspace(location)
    with hold_workspace(root) as workspace:
        before = {row["doc_id"]: row for row in workspace.read_rows(REMOVALS).to_pylist()}
        if undo:
            _check_known(doc_ids, before, "Not removed", "SELECT doc_id FROM removals")
            after = {doc_id: row for doc_id, row in before.items() if doc_id not in set(doc_ids)}
        else:
            reader = WorkspaceReader(root)
            after = _find(reader, [doc_id for doc_id in doc_ids if doc_id not in before]) | before
            if copies := _other_copies(reader, [after[doc_id] for doc_id in doc_ids], list(after.values())):
                notify(f"These records are copies, and stay unless removed: {some_of(copies)}.")
        if after.keys() != before.keys():
            workspace.write_rows(REMOVALS, list(after.values()))
            workspace.record(REMOVALS, fingerprint(sorted(after)))
    return abs(len(after) - len(before))


def _find(reader: WorkspaceReader, doc_ids: list[str]) -> dict[str, Row]:
    """An id that ends in `~` and a hash names one of several texts that share a record id."""
    split = {doc_id: re.fullmatch(r"(.*)~([0-9a-f]{1,16})", doc_id, re.DOTALL) for doc_id in doc_ids}
    wanted = [*doc_ids, *(parts[1] for parts in split.values() if parts)]
    known = {(row["record_id"], row["text_id"]) for row in _records(reader, wanted)}
    record_ids = {record_id for record_id, _ in known}
    origin = {"removed_by": current_user(), "removed_at": datetime.now(UTC)}
    found: dict[str, Row] = {}
    for doc_id, parts in split.items():
        if doc_id in record_ids:
            found[doc_id] = {"doc_id": doc_id, "record_id": doc_id, "text_id": None, **origin}
        elif parts and (parts[1], int(parts[2], 16)) in known:
            found[doc_id] = {"doc_id": doc_id, "record_id": parts[1], "text_id": int(parts[2], 16), **origin}
    _check_known(doc_ids, found, "No such document", "SELECT doc_id, title FROM documents")
    return found


def _other_copies(reader: WorkspaceReader, asked: list[Row], removals: list[Row]) -> list[str]:
    def is_among(record: Row, keys: set[tuple[str, int | None]]) -> bool:
        return bool({(record["record_id"], None), (record["record_id"], record["text_id"])} & keys)

    new, every = ({(row["record_id"], row["text_id"]) for row in rows} for rows in (asked, removals))
    texts = [row["text_id"] for row in _records(reader, [key[0] for key in new]) if is_among(row, new)]
    query = "SELECT DISTINCT record_id, text_id FROM records WHERE text_id IN (SELECT unnest(?::BIGINT[]))"
    copies = {row["record_id"] for row in reader.rows(query, [texts]) if not is_among(row, every)}
    if DOCUMENT_FACETS.name in reader.manifest.tables:  # In format 1, all copies have one text.
        query = "SELECT unnest(record_ids) AS id FROM documents WHERE text_id IN (SELECT unnest(?::BIGINT[]))"
        copies |= {row["id"] for row in reader.rows(query, [texts])} - {record_id for record_id, _ in every}
    return sorted(copies)


def _records(reader: WorkspaceReader, record_ids: list[str]) -> list[Row]:
    query = "SELECT DISTINCT record_id, text_id FROM records WHERE record_id IN (SELECT unnest(?::VARCHAR[]))"
    return reader.rows(query, [record_ids])


def _check_known(doc_ids: Sequence[str], known: dict[str, Row], problem: str, query: str) -> None:
    if unknown := [repr(doc_id) for doc_id in doc_ids if doc_id not in known]:
        raise TtrError(f"{problem}: {some_of(unknown)}. Nothing was changed. For the ids: {query}")
