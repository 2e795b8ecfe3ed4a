"""Tables to XLSX, JSON Lines and Parquet. Each writer returns the number of rows."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from ttr_spark.formats.export import is_id_column
from ttr_spark.formats.xlsx import import_openpyxl, set_cell

MOST_SHEET_ROWS = 2**20 - 1


def write_parquet(batches: pa.RecordBatchReader, stream: BinaryIO) -> int:
    rows = 0
    with pq.ParquetWriter(stream, batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
            rows += batch.num_rows
    return rows


def write_jsonl(batches: pa.RecordBatchReader, stream: BinaryIO) -> int:
    count = 0
    for row in _with_text_ids(batches):
        stream.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
        count += 1
    return count


def write_xlsx(batches: pa.RecordBatchReader, stream: BinaryIO) -> int:
    openpyxl = import_openpyxl("The export")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("terms")
    sheet.freeze_panes = "B2"
    for number in range(1, len(batches.schema) + 1):
        sheet.column_dimensions[openpyxl.utils.get_column_letter(number)].width = {1: 44, 2: 21}.get(
            number, 13
        )
    sheet.append(batches.schema.names)
    count = 0
    for row in _with_text_ids(batches):
        sheet.append(
            set_cell(openpyxl.cell.WriteOnlyCell(sheet), value) if isinstance(value, str) else value
            for value in row.values()
        )
        count += 1
    workbook.save(stream)
    return count


def _with_text_ids(batches: pa.RecordBatchReader) -> Iterator[dict[str, Any]]:
    """A spreadsheet and JavaScript both round a 64-bit number. A run's id is small."""
    schema = pa.schema(
        field.with_type(pa.string())
        if is_id_column(field.name, field.type) and field.name != "run_id"
        else field
        for field in batches.schema
    )
    return (row for batch in batches for row in batch.cast(schema).to_pylist())
