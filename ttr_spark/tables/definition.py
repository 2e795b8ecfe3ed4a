"""What declares a table, and its rows in Arrow."""

from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

_ARROW_TYPES = {
    "string": pa.string(),
    "binary": pa.binary(),
    "boolean": pa.bool_(),
    "int": pa.int32(),
    "bigint": pa.int64(),
    "double": pa.float64(),
    "timestamp": pa.timestamp("us", "UTC"),
}
_ARROW_TYPES |= {f"array<{name}>": pa.list_(kind) for name, kind in _ARROW_TYPES.items()}


def arrow_schema(ddl: str) -> pa.Schema:
    """From Spark DDL such as "term string, tags array<string>"."""
    columns = (column.split() for column in ddl.split(","))
    return pa.schema([(name.strip("`"), _ARROW_TYPES[kind]) for name, kind in columns])


def as_batch(rows: pa.Table) -> pa.RecordBatch:
    columns = [one.chunk(0) if one.num_chunks == 1 else one.combine_chunks() for one in rows.columns]
    return pa.record_batch(columns, schema=rows.schema)


class Column(NamedTuple):
    name: str
    type: str
    comment: str


@dataclass(frozen=True)
class Table:
    name: str
    grain: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    public: bool = True

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def schema(self, *names: str) -> str:
        """Spark DDL for the named columns, or for all."""
        types = {column.name: column.type for column in self.columns}
        return ", ".join(f"`{name}` {types[name]}" for name in names or types)


def declare(name: str, grain: str, key: str, *columns: tuple[str, str, str], public: bool = True) -> Table:
    return Table(name, grain, tuple(key.split()), tuple(Column(*column) for column in columns), public)
