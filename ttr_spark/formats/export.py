"""Tables to CSV that is safe to open in a spreadsheet."""

import codecs
import json
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.formats.formulas import guard_formulas

_SLICE_ROWS = 65_536
_MOST_PLAIN_DECIMALS = 6
_TEXT = pa.large_string()
_NOTHING, _QUOTE, _COMMA, _LINE_END = (pa.scalar(text, _TEXT) for text in ("", '"', ",", "\r\n"))


def write_csv(
    batches: pa.RecordBatchReader, stream: BinaryIO, *, bom: bool = False, header: bool = True
) -> int:
    """Write a header and all rows as RFC 4180 in UTF-8, and return the number of rows.

    Arrow's own writer is not used because it quotes every string and refuses nested types.
    """
    names = batches.schema.names
    if bom:
        stream.write(codecs.BOM_UTF8)
    if header:
        _write_lines([_text_cells(pa.array([name], _TEXT)) for name in names], stream)
    rows = 0
    for batch in batches:
        for start in range(0, batch.num_rows, _SLICE_ROWS):
            columns = batch.slice(start, _SLICE_ROWS).columns
            _write_lines([_cells(name, column) for name, column in zip(names, columns, strict=True)], stream)
        rows += batch.num_rows
    return rows


def is_id_column(name: str, kind: pa.DataType) -> bool:
    """Whether a column holds 64-bit ids, which lose digits when they are taken for numbers."""
    return name.lower().endswith("_id") and kind in (pa.int64(), pa.uint64())


def _write_lines(columns: list[pa.Array], stream: BinaryIO) -> None:
    # Readers skip blank lines, so a row of one empty cell is written as "".
    columns = [column.fill_null('""' if len(columns) == 1 else "") for column in columns]
    columns[-1] = pc.binary_join_element_wise(columns[-1], _LINE_END, _NOTHING)
    lines = pc.binary_join_element_wise(*columns, _COMMA)
    size = pc.sum(pc.binary_length(lines)).as_py()
    stream.write(memoryview(lines.buffers()[2])[:size])


def _cells(name: str, column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    kind = column.type
    if is_id_column(name, kind):
        return _quoted(column.cast(_TEXT))
    if kind in (pa.string(), pa.large_string(), pa.string_view()):
        return _text_cells(column.cast(_TEXT))
    if pa.types.is_decimal(kind) and kind.scale <= _MOST_PLAIN_DECIMALS:
        return column.cast(_TEXT)
    if pa.types.is_decimal(kind):
        # Arrow would write a zero with many decimals as 0E-10.
        return pa.array([None if value is None else f"{value:f}" for value in column.to_pylist()], _TEXT)
    if pa.types.is_null(kind) or (pa.types.is_primitive(kind) and not pa.types.is_interval(kind)):
        return column.cast(_TEXT)
    return _text_cells(pa.array(map(_spell, column.to_pylist()), _TEXT))


def _spell(value: object) -> str | None:
    match value:
        case None:
            return None
        case bytes():
            return value.hex()
        case pa.MonthDayNano():
            return f"P{value.months}M{value.days}DT{value.nanoseconds / 1e9:f}".rstrip("0").rstrip(".") + "S"
        case list() | dict() | tuple():
            return json.dumps(value, ensure_ascii=False, default=_spell)
    return str(value)


def _text_cells(texts: pa.Array) -> pa.Array:
    texts = guard_formulas(texts)
    # Spreadsheets in many countries split at semicolons, which could start a cell with a formula.
    needs_quotes = pc.match_substring_regex(texts, r'[",;\t\r\n]|^$')
    if not needs_quotes.true_count:
        return texts
    return pc.if_else(needs_quotes, _quoted(pc.replace_substring(texts, '"', '""')), texts)


def _quoted(texts: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(_QUOTE, texts, _QUOTE, _NOTHING)
