"""The objects of a JSON file, streamed: one a line, in an array, or indented one after another."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from ttr_spark.formats.decoding import read_lines
from ttr_spark.formats.records import MAX_RECORD_CHARACTERS, Reject, UnreadableFileError, too_large

# Numbers keep their spelling, so that the id 1501.00010 keeps its last zero.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_SPANS_LINES = re.compile(r"\s*(?:\[\s*[{\]]|\{ *\n)")
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")
_CHARACTERS_PER_READ = 2**20
# Where an API's response keeps its records.
_WRAPPERS = ("results", "data", "items", "patents", "records")
_ONE_OBJECT_A_LINE = "Write one JSON object on each line."


def read_objects(text: TextIO) -> Iterator[dict[str, Any] | Reject]:
    """A reject's position is left to the caller."""
    spans_lines = _SPANS_LINES.match(text.read(200))
    text.seek(0)
    lines = (line for line in read_lines(text) if not line.isspace())
    for value in _values(text) if spans_lines else map(_parse_line, lines):
        for item in _unwrapped(value):
            is_known = isinstance(item, dict | Reject)
            yield item if is_known else _bad_json(f"The value {str(item)[:60]!r} is not a JSON object.")


def _unwrapped(value: Any) -> list[Any]:
    if isinstance(value, dict) and not value.keys() & {"id", "title", "text", "abstract"}:
        for records in map(value.get, _WRAPPERS):
            if isinstance(records, list) and records and isinstance(records[0], dict):
                return records
    return [value]


def _parse_line(line: str) -> Any:
    if len(line) > MAX_RECORD_CHARACTERS:
        return too_large(0)
    try:
        # Files that were joined end to end have byte order marks inside.
        return _DECODER.decode(line.lstrip("\ufeff").rstrip().removesuffix(","))
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON ({error.msg.removesuffix(' at')} at character {error.pos + 1})"
    except RecursionError:
        problem = "is nested too deeply"
    return _bad_json(f"The line {line[:60].strip()!r} {problem}.")


def _values(text: TextIO) -> Iterator[Any]:
    """With no line to go on from, damage ends the file."""
    held, start, is_closed = text.read(_CHARACTERS_PER_READ), 0, True
    while True:
        gap = _BETWEEN_VALUES.match(held, start)
        assert gap is not None
        start = gap.end()
        if "[" in gap[0] or "]" in gap[0]:
            is_closed = gap[0].rfind("]") > gap[0].rfind("[")
        try:
            value, start = _DECODER.raw_decode(held, start)
        except (json.JSONDecodeError, RecursionError):
            held, start = held[start:], 0
            # Doubling keeps the time linear, though a long value is parsed again after each read.
            more = len(held) <= MAX_RECORD_CHARACTERS and text.read(max(len(held), _CHARACTERS_PER_READ))
            if more:
                held += more
                continue
            if held or not is_closed:
                detail = f"The JSON is damaged, cut short or too large at {held[:60]!r}. {_ONE_OBJECT_A_LINE}"
                raise UnreadableFileError("bad_json", detail) from None
            return
        yield value


def _bad_json(problem: str) -> Reject:
    return Reject(0, "bad_json", f"{problem} {_ONE_OBJECT_A_LINE}")
