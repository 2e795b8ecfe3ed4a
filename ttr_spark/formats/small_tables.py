"""The small tables that people keep by hand, as CSV, TSV or XLSX, read whole."""

import io
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ttr_spark.errors import TtrError
from ttr_spark.formats.decoding import open_text, storable
from ttr_spark.formats.delimited import (
    HEADER_SEARCH_LINES,
    SEPARATORS,
    declared_separator,
    filled_width,
    read_rows,
    split_line,
)
from ttr_spark.formats.formulas import unguard_formula
from ttr_spark.formats.records import MAX_RECORD_CHARACTERS, UnreadableFileError
from ttr_spark.formats.xlsx import ZIP_SIGNATURE, read_worksheets

IsHeader = Callable[[list[str]], bool]


class Row(NamedTuple):
    """A row that is not blank: its number as a spreadsheet shows it, and its cells to the last filled one."""

    number: int
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def read_table(
    name: str, data: bytes, is_header: IsHeader, separators: Sequence[str] = SEPARATORS
) -> tuple[list[str] | None, list[Row]]:
    """The header, if there is one, and the rows below it. Of a workbook, the first sheet with a header."""
    if data.startswith(ZIP_SIGNATURE):
        sheets = read_worksheets(name, data)
    else:
        sheets = [_read_delimited(name, data, is_header, separators)]
    tables = [_filled_rows(sheet) for sheet in sheets]
    for rows in tables:
        for index, row in enumerate(rows[:HEADER_SEARCH_LINES]):
            if is_header(row.cells):
                return row.cells, [below for below in rows[index + 1 :] if below.cells != row.cells]
    return None, next(filter(None, tables), [])


def _filled_rows(sheet: list[list[str]]) -> list[Row]:
    cleaned = ([_clean(cell) for cell in cells] for cells in sheet)
    rows = [
        Row(number, cells[: filled_width(cells)]) for number, cells in enumerate(cleaned, 1) if any(cells)
    ]
    margin = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [Row(row.number, row.cells[margin:]) for row in rows] if margin else rows


def _clean(cell: str) -> str:
    visible = storable(cell).replace("\ufeff", "").replace("\u200b", "")
    return " ".join(unguard_formula(visible.strip()).split())


def _read_delimited(
    name: str, data: bytes, is_header: IsHeader, separators: Sequence[str]
) -> list[list[str]]:
    try:
        with open_text(io.BytesIO(data)) as text:
            lines = list(text)
    except UnreadableFileError:
        raise TtrError(f"{name} is neither text nor an .xlsx workbook. Save it as .csv or .xlsx.") from None
    if any(len(line) > MAX_RECORD_CHARACTERS for line in lines):
        raise TtrError(
            f"{name} has a line of over {MAX_RECORD_CHARACTERS:,} characters. Put one term on a line."
        )
    # Tables pasted from Markdown come with code fences.
    lines = ["\n" if line.startswith("```") else line for line in lines]
    if lines and (declared := declared_separator(lines[0])):
        separators, lines = [declared], lines[1:]
    separator, width = _find_separator(lines, is_header, separators)
    rows = read_rows(lines, separator, width, quotes_may_be_text=True)
    return [[row] if isinstance(row, str) else row for row in rows]


def _find_separator(lines: list[str], is_header: IsHeader, separators: Sequence[str]) -> tuple[str, int]:
    """The separator and the number of columns: by the header, or else by what splits most lines."""
    filled = [line for line in lines if line.strip()]
    for line in filled[:HEADER_SEARCH_LINES]:
        for separator in separators:
            cells = split_line(line, separator)
            if len(cells) > 1 and is_header(cells):
                return separator, len(cells)
    sample = [line for line in filled if not line.startswith("#")][:1000]
    for separator in sorted(separators, key=lambda separator: separator == ","):
        widths = sorted(len(split_line(line, separator)) for line in sample)
        if widths and (median := widths[len(widths) // 2]) > 1:
            return separator, median
    # One column, in which a comma is part of a term such as "1,3-butadiene".
    return separators[0], 1
