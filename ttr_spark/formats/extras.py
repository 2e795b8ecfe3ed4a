"""The parsers that are installed only on request."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ttr_spark.formats.records import UnreadableFileError

_MODULES = {"pdf": "pypdfium2", "xlsx": "openpyxl"}


def installed_extras() -> list[str]:
    return [extra for extra, module in _MODULES.items() if find_spec(module)]


def require_extra(extra: str) -> Any:
    try:
        return import_module(_MODULES[extra])
    except ImportError:
        detail = f"Reading {extra.upper()} needs an extra: pip install 'ttr-spark[{extra}]', and run again."
        raise UnreadableFileError("missing_extra", detail) from None
