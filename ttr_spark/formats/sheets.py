"""The sheet of terms that a person labels. `read_labels` takes it back."""

import io
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from ttr_spark.errors import TtrError
from ttr_spark.formats.export import write_csv
from ttr_spark.formats.labels import TERM_ID_PREFIX
from ttr_spark.formats.xlsx import import_openpyxl, set_cell

_CHOICES = "technology,term,invalid"
_WIDTHS = {"term": 36, "label": 14, "term_id": 24}
_EXAMPLE_WIDTH = 70
_OTHER_WIDTH = 12


def check_sheet_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise TtrError(f"Cannot write a sheet to {path}. Use a name that ends in .csv or .xlsx.")


def write_sheet(rows: pa.Table, path: Path) -> None:
    """Write a .csv or .xlsx file, as the path's suffix says."""
    check_sheet_name(path)
    rows = _with_text_ids(rows)
    # Built in memory first, so that a failure leaves an existing sheet as it was.
    content = io.BytesIO()
    if path.suffix.lower() == ".csv":
        write_csv(rows.to_reader(), content, bom=True)
    else:
        _write_workbook(rows, content, str(path))
    try:
        path.write_bytes(content.getvalue())
    except OSError as error:
        raise TtrError(
            f"Cannot write {path}: {error.strerror}. Close it if it is open, or use another path."
        ) from error


def _with_text_ids(rows: pa.Table) -> pa.Table:
    """Excel rounds long numbers, even quoted ones, but leaves them alone behind a letter."""
    if "term_id" not in rows.column_names:
        return rows
    ids = [None if value is None else f"{TERM_ID_PREFIX}{value}" for value in rows["term_id"].to_pylist()]
    return rows.set_column(rows.column_names.index("term_id"), "term_id", pa.array(ids, pa.string()))


def _write_workbook(rows: pa.Table, stream: BinaryIO, name: str) -> None:
    openpyxl = import_openpyxl(name)
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "labels"
    for number, column_name in enumerate(rows.column_names, 1):
        is_example = column_name.startswith("example")
        alignment = openpyxl.styles.Alignment(vertical="top", wrap_text=is_example)
        for row, value in enumerate([column_name, *rows.column(number - 1).to_pylist()], 1):
            set_cell(sheet.cell(row, number), value).alignment = alignment
        heading = sheet.cell(1, number)
        heading.font = openpyxl.styles.Font(bold=True)
        letter = heading.column_letter
        width = _EXAMPLE_WIDTH if is_example else _WIDTHS.get(column_name, _OTHER_WIDTH)
        sheet.column_dimensions[letter].width = width
        if column_name == "label" and rows.num_rows:
            choices = openpyxl.worksheet.datavalidation.DataValidation(
                type="list", formula1=f'"{_CHOICES}"', allow_blank=True
            )
            choices.add(f"{letter}2:{letter}{rows.num_rows + 1}")
            sheet.add_data_validation(choices)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = sheet.dimensions
    workbook.save(stream)
