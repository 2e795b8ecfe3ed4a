"""Excel workbooks: one record a row, in every visible sheet that has a text column."""

from collections.abc import Iterator
from itertools import count
from typing import BinaryIO

from ttr_spark.errors import TtrError
from ttr_spark.formats.delimited import HEADER_SEARCH_LINES, filled_width
from ttr_spark.formats.extras import require_extra
from ttr_spark.formats.fields import find_layout, missing_columns
from ttr_spark.formats.records import Columns, Record, Reject, UnreadableFileError
from ttr_spark.formats.xlsx import read_worksheets


def read(name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record | Reject]:
    require_extra("xlsx")
    stream.seek(0)
    try:
        sheets = read_worksheets("The file", stream.read())
    except TtrError as error:
        raise UnreadableFileError("corrupt_file", str(error)) from None
    positions, errors, is_read = count(1), [], False
    for rows in filter(None, ([row for row in sheet if filled_width(row)] for sheet in sheets)):
        header = max(rows[:HEADER_SEARCH_LINES], key=lambda row: _likeness_to_a_header(row, columns))
        if problem := missing_columns(header, columns):
            errors.append(problem)
            continue
        layout, is_read = find_layout(header, columns), True
        yield from (
            layout.to_record(next(positions), row) for row in rows[rows.index(header) :] if row != header
        )
    if errors and not is_read:
        raise errors[0]


def _likeness_to_a_header(row: list[str], columns: Columns) -> tuple[int, bool]:
    return find_layout(row, columns).fields_found, filled_width(row) > 1
