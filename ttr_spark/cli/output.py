"""Printing for people."""

import sys
import unicodedata
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow as pa


def say(message: str) -> None:
    """On a terminal, a line that ends in "..." is overwritten by the next."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{message}", end="" if message.endswith(" ...") else "\n", file=sys.stderr, flush=True)
    else:
        print(message, file=sys.stderr, flush=True)


def print_table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    cells = [[printable(name) for name in header], *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(row[i], Number) for row in rows) for i in range(len(header))]
    for line in cells:
        padded = (c.rjust(w) if n else c.ljust(w) for c, w, n in zip(line, widths, numeric, strict=True))
        print("  ".join(padded).rstrip())


def print_rows(rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        print_table(list(rows[0]), [list(row.values()) for row in rows])


def print_result(rows: "pa.Table", format: str) -> None:
    if format == "csv":
        from ttr_spark.formats.export import write_csv

        write_csv(rows.to_reader(), sys.stdout.buffer)
    else:
        print_table(rows.column_names, [list(row.values()) for row in rows.to_pylist()])


def printable(text: str) -> str:
    """A corpus's control characters must not reach the terminal."""
    if text.isprintable():
        return text
    return "".join(" " if unicodedata.category(character) == "Cc" else character for character in text)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if value == 0 or abs(value) >= 0.001 else f"{value:.2e}"
    return "" if value is None else printable(str(value))
