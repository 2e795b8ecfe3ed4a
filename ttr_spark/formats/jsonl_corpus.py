"""JSON Lines: one record a line."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import BinaryIO

from ttr_spark.formats.decoding import open_text, read_lines
from ttr_spark.formats.fields import Layout, find_layout, missing_columns
from ttr_spark.formats.records import (
    MAX_RECORD_CHARACTERS,
    Columns,
    Record,
    Reject,
    UnreadableFileError,
    too_large,
)

SUFFIXES = (".jsonl", ".ndjson", ".json")

# Numbers keep their spelling, so that the id 1501.00010 keeps its last zero.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_MOST_KEYS_TRACKED = 1000
_ONE_OBJECT_A_LINE = "Write one JSON object on each line."


def read(name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record | Reject]:
    _check_keys(stream, columns)
    for position, item in enumerate(_read_objects(stream), 1):
        if isinstance(item, Reject):
            yield item
        else:
            yield _layout(tuple(item), columns).to_record(position, list(item.values()))


@lru_cache(maxsize=256)
def _layout(keys: tuple[str, ...], columns: Columns) -> Layout:
    return find_layout(keys, columns)


def _check_keys(stream: BinaryIO, columns: Columns) -> None:
    """Any record may leave a key out, so read until the needed keys have been seen: mostly one line."""
    keys: dict[str, None] = {}
    error = None
    for item in _read_objects(stream):
        if isinstance(item, Reject):
            error = error or UnreadableFileError(item.reason, f"No line holds a record. {item.detail}")
        elif not item.keys() <= keys.keys():
            keys.update(dict.fromkeys(item))
            error = missing_columns(list(keys), columns)
            if error is None or len(keys) > _MOST_KEYS_TRACKED:
                break
    if error:
        raise error


def _read_objects(stream: BinaryIO) -> Iterator[dict[str, object] | Reject]:
    with open_text(stream) as text:
        lines = (line for line in read_lines(text) if not line.isspace())
        for position, line in enumerate(lines, 1):
            yield too_large(position) if len(line) > MAX_RECORD_CHARACTERS else _parse(position, line)


def _parse(position: int, line: str) -> dict[str, object] | Reject:
    try:
        # Files that were joined end to end have byte order marks inside.
        value = _DECODER.decode(line.lstrip("\ufeff").rstrip().removesuffix(","))
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON ({error.msg.removesuffix(' at')} at character {error.pos + 1})"
    except RecursionError:
        problem = "is nested too deeply"
    else:
        if isinstance(value, dict):
            return value
        problem = "is not a JSON object"
    return Reject(position, "bad_json", f"The line {line[:60].strip()!r} {problem}. {_ONE_OBJECT_A_LINE}")
