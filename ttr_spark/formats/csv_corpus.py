"""CSV and TSV: one record a row, under a header."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO

from ttr_spark.formats.decoding import decode, open_text, read_lines
from ttr_spark.formats.delimited import (
    HEADER_SEARCH_LINES,
    SEPARATORS,
    declared_separator,
    filled_width,
    read_rows,
    split_line,
)
from ttr_spark.formats.fields import find_layout, missing_columns
from ttr_spark.formats.records import MAX_RECORD_CHARACTERS, WHOLE, Columns, Record, Reject, Share, too_large

SUFFIXES = (".csv", ".tsv", ".tab")

_LONGEST_HEADER = 100_000


def recognises(head: bytes, columns: Columns) -> bool:
    """Excel and Web of Science save tables as .txt."""
    first_line = next(iter(decode(head).splitlines()), "")
    if first_line.lstrip().startswith(("{", "[", "#")):
        return False
    layouts = (find_layout(split_line(first_line, separator), columns) for separator in "\t,;")
    return any(layout.text and layout.fields_found > 1 for layout in layouts)


def read(name: str, stream: BinaryIO, columns: Columns, share: Share = WHOLE) -> Iterator[Record | Reject]:
    with open_text(stream) as text:
        header, separator, lines = _find_header(read_lines(text), columns)
        if not header:
            return
        if error := missing_columns(header, columns):
            raise error
        layout = find_layout(header, columns)
        width = len(header)
        rows = read_rows(lines, separator, width, quotes_may_be_text=separator == "\t")
        # Files that were joined end to end repeat the header.
        records = (
            row for row in rows if isinstance(row, str) or (filled_width(row) and not _same(row, header))
        )
        for position, row in islice(enumerate(records, 1), share.part, None, share.parts):
            if isinstance(row, str):
                yield too_large(position) if len(row) > MAX_RECORD_CHARACTERS else _bad_quote(position, row)
            elif filled_width(row) <= width:
                yield layout.to_record(position, row)
            elif width == 1:
                yield layout.to_record(position, [separator.join(row)])
            else:
                detail = (
                    f"The row that starts {separator.join(row)[:60]!r} has {len(row)} cells and the header "
                    f"{width}. Put quotes around cells that hold {separator!r}."
                )
                yield Reject(position, "ragged_row", detail)


def _same(row: list[str], header: list[str]) -> bool:
    return row[1:] == header[1:] and row[0].lstrip("\ufeff").strip('"') == header[0]


def _bad_quote(position: int, line: str) -> Reject:
    detail = (
        f"The row that starts {line[:60].strip()!r} has a stray or unclosed quote, or is cut short. "
        'Close the quote, and write a quote inside a cell as "".'
    )
    return Reject(position, "bad_quote", detail)


def _find_header(lines: Iterator[str], columns: Columns) -> tuple[list[str], str, Iterator[str]]:
    """The header, its separator and the lines after it. Title rows may come first."""
    seen: list[str] = []
    separators: tuple[str, ...] = SEPARATORS
    best: tuple[int, bool, int] = (0, False, 0)
    header: list[str] = []
    header_separator, lines_used = ",", 0
    for line in islice((line for line in lines if seen or line.strip()), HEADER_SEARCH_LINES):
        seen.append(line)
        if len(seen) == 1 and (declared := declared_separator(line)):
            separators = (declared,)
            continue
        for separator in separators:
            cells = split_line(line[:_LONGEST_HEADER], separator)
            layout = find_layout(cells, columns)
            # With no known name, the first line of several cells is the one to show to the user.
            size = filled_width(cells) if lines_used == len(seen) else min(filled_width(cells), 2)
            score = (layout.fields_found, bool(layout.text), size)
            if score > best:
                best, header, header_separator, lines_used = score, cells, separator, len(seen)
        if best[0] > 1 and best[1]:
            break
    if len(header) == 1 and len(separators) > 1:
        header_separator = ","
    return header, header_separator, chain(seen[lines_used:], lines)
