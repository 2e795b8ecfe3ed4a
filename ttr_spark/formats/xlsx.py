"""Excel workbooks through openpyxl, an optional dependency."""

import importlib
import io
import warnings
from datetime import datetime, time
from types import ModuleType
from typing import Any

from ttr_spark.errors import TtrError

ZIP_SIGNATURE = b"PK\x03\x04"
_NOT_IN_XML = dict.fromkeys([*range(0x09), 0x0B, 0x0C, *range(0x0E, 0x20), 0xFFFE, 0xFFFF], " ")


def import_openpyxl(name: str) -> ModuleType:
    try:
        return importlib.import_module("openpyxl")
    except ImportError:
        raise TtrError(
            f"{name} is an Excel workbook, which needs openpyxl. "
            "Run `pip install 'ttr-spark[xlsx]'`, or use a .csv file."
        ) from None


def set_cell(cell: Any, value: object) -> Any:
    cell.value = (value.translate(_NOT_IN_XML) or None) if isinstance(value, str) else value
    if isinstance(cell.value, str):
        # openpyxl takes "=..." for a formula and "#N/A" for an error; Excel does so on editing.
        cell.data_type = "s"
        cell.quotePrefix = True
    return cell


def read_worksheets(name: str, data: bytes) -> list[list[list[str]]]:
    """The visible worksheets, each as rows of text."""
    openpyxl = import_openpyxl(name)
    try:
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it drops, and only values are wanted.
            warnings.simplefilter("ignore")
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            for sheet in sheets:
                # Some writers state a size that is too small, which would hide rows.
                sheet.reset_dimensions()
            return [[[_as_text(value) for value in row] for row in sheet.values] for sheet in sheets]
    except Exception as error:  # A damaged workbook fails in the zip, XML or openpyxl layer, in any way.
        raise TtrError(
            f"{name} is not a readable Excel workbook ({error}). Save it as .xlsx or .csv."
        ) from error


def _as_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
