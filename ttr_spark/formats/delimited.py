"""Rows of delimited text: RFC 4180, with recovery from stray quotes."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from ttr_spark.formats.records import MAX_RECORD_CHARACTERS

SEPARATORS = ("\t", ",", ";", "|")
HEADER_SEARCH_LINES = 30

_DECLARATION = re.compile(r'"?sep=([^ "\n])"?[,;\t]*\s*', re.IGNORECASE)
_FREE_REREAD_CHARACTERS = 1_000_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS + 1))


def declared_separator(line: str) -> str | None:
    """The separator that Excel's `sep=;` line names."""
    match = _DECLARATION.fullmatch(line)
    return match[1] if match else None


def split_line(line: str, separator: str) -> list[str]:
    """The cells of a line that is taken to be a whole row. Quotes that break the rules are text."""
    line = line.rstrip("\n")
    cells = _parse_line(line, separator)
    return line.split(separator) if cells is None else cells


def filled_width(cells: list[str]) -> int:
    """The number of cells up to the last one that is not blank."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1].strip()), 0)


def read_rows(
    lines: Iterable[str], separator: str, width: int, *, quotes_may_be_text: bool
) -> Iterator[list[str] | str]:
    """Each row's cells, or the line itself where it is too long or its quotes cannot be understood.

    A quote that is never closed costs one line: those that it swallowed are read again.
    `quotes_may_be_text` is for files whose writers often do not quote at all.
    """
    source = _Lines(lines)
    reader = csv.reader(source, delimiter=separator, strict=True, skipinitialspace=width > 1)
    while True:
        source.start_row()
        try:
            cells = next(reader)
        except StopIteration:
            if not source.row:
                return
        except csv.Error:
            pass
        else:
            swallowed = quotes_may_be_text and _are_whole_rows(source.row, separator, width)
            if not swallowed and source.row_characters <= MAX_RECORD_CHARACTERS:
                is_escaped = len(cells) > width and len(source.row) == 1 and '\\"' in source.row[0]
                yield (is_escaped and _parse_line(source.row[0], separator, escape="\\")) or cells
                continue
        yield _recover(source.keep_first_line(), separator, width, quotes_may_be_text)


def _are_whole_rows(lines: list[str], separator: str, width: int) -> bool:
    if len(lines) == 1 or width == 1:
        return False
    return all(line.count(separator) == width - 1 for line in lines if line.strip())


def _parse_line(line: str, separator: str, escape: str | None = None) -> list[str] | None:
    try:
        return next(
            csv.reader([line], delimiter=separator, strict=True, escapechar=escape, skipinitialspace=True)
        )
    except (csv.Error, ValueError):
        return None


def _recover(line: str, separator: str, width: int, quotes_may_be_text: bool) -> list[str] | str:
    if len(line) > MAX_RECORD_CHARACTERS:
        return line
    text = line.rstrip("\n")
    # Spark writes \" for a quote inside a cell.
    if '\\"' in text and (cells := _parse_line(text, separator, escape="\\")):
        return cells
    unpadded = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text)
    if cells := _parse_line(unpadded, separator):
        return cells
    cells = text.split(separator)
    if quotes_may_be_text or (len(cells) == width and all(cell.count('"') % 2 == 0 for cell in cells)):
        return cells
    return line


class _Lines:
    """Feeds `csv.reader`, and remembers the lines of the current row so that they can be put back."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._unread = iter(lines)
        self._put_back: deque[str] = deque()
        # Rereading is paid for by reading, which keeps time linear when every line opens a quote.
        self._reread_allowance = _FREE_REREAD_CHARACTERS
        self.row: list[str] = []
        self.row_characters = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self.row_characters > MAX_RECORD_CHARACTERS:
            raise StopIteration
        if not self._put_back:
            line = next(self._unread)
            self._reread_allowance += 3 * len(line)
        elif self.row and self._reread_allowance < 0:
            raise StopIteration
        else:
            line = self._put_back.popleft()
            self._reread_allowance -= len(line)
        self.row.append(line)
        self.row_characters += len(line)
        return line

    def start_row(self) -> None:
        self.row = []
        self.row_characters = 0

    def keep_first_line(self) -> str:
        self._put_back.extendleft(reversed(self.row[1:]))
        return self.row[0]
