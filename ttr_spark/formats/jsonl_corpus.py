"""JSON Lines and JSON: one record an object."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any, BinaryIO

from ttr_spark.formats.decoding import decode, open_text
from ttr_spark.formats.fields import Layout, find_layout, missing_columns
from ttr_spark.formats.json_objects import read_objects
from ttr_spark.formats.records import WHOLE, Columns, Record, Reject, Share, UnreadableFileError

SUFFIXES = (".jsonl", ".ndjson", ".json")

_OPENING = re.compile(r'\s*\[?\s*\{\s*"[^"\n]*"\s*:')
_MOST_KEYS_TRACKED = 1000


def recognises(head: bytes, columns: Columns) -> bool:
    return _OPENING.match(decode(head)) is not None


def read(name: str, stream: BinaryIO, columns: Columns, share: Share = WHOLE) -> Iterator[Record | Reject]:
    _check_keys(stream, columns)
    with open_text(stream) as text:
        for position, item in islice(enumerate(read_objects(text), 1), share.part, None, share.parts):
            if isinstance(item, Reject):
                yield replace(item, position=position)
            else:
                fields = _flattened(item)
                yield _layout(tuple(fields), columns).to_record(position, list(fields.values()))


@lru_cache(maxsize=256)
def _layout(keys: tuple[str, ...], columns: Columns) -> Layout:
    return find_layout(keys, columns)


def _flattened(item: dict[str, Any]) -> dict[str, Any]:
    """OpenAlex gives an abstract as each word's places, and facets by author; arXiv, a date by version."""
    if "abstract_inverted_index" in item and not item.get("abstract"):
        index = item["abstract_inverted_index"] or {}
        try:
            places = sorted((int(place), word) for word, found in index.items() for place in found)
            item["abstract"] = " ".join(word for _, word in places)
        except (AttributeError, TypeError, ValueError):
            item["abstract"] = {"abstract_inverted_index": index}  # Rejected as a nested value.
    if "versions" in item:
        with suppress(AttributeError, LookupError, TypeError):
            item.setdefault("published", item["versions"][0]["created"])
            item["categories"] = item["categories"].split()
    if "authorships" in item:
        with suppress(AttributeError, TypeError):
            for key in ("institutions", "countries"):
                item.setdefault(key, [author.get(key) for author in item["authorships"]])
            item.setdefault("class", item.get("primary_topic"))
    return item


def _check_keys(stream: BinaryIO, columns: Columns) -> None:
    """Any record may leave a key out, so read until the needed keys have been seen: mostly one line."""
    keys: dict[str, None] = {}
    error = None
    with open_text(stream) as text:
        for item in read_objects(text):
            if isinstance(item, Reject):
                error = error or UnreadableFileError(item.reason, f"No line holds a record. {item.detail}")
            elif not _flattened(item).keys() <= keys.keys():
                keys.update(dict.fromkeys(item))
                error = missing_columns(list(keys), columns)
                if error is None or len(keys) > _MOST_KEYS_TRACKED:
                    break
    if error:
        raise error
