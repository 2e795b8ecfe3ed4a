"""SQL over one manifest's tables."""

import glob
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from ttr_spark.errors import TtrError
from ttr_spark.storage import Location, parquet_dataset
from ttr_spark.tables import EVALUATIONS, TABLES, arrow_schema
from ttr_spark.tables.views import VIEWS, View
from ttr_spark.workspace.delta_log import data_files, is_table, open_recorded
from ttr_spark.workspace.folder import existing_workspace
from ttr_spark.workspace.manifest import Manifest, read_manifest

_ROWS_PER_BATCH = 100_000
_LISTS_TABLES = re.compile(r"\bshow\b|information_schema|duckdb_", re.IGNORECASE)
_WINDOW_COLUMN = re.compile(rb"window\b(?!\s+\w+\s+as\s*\()", re.IGNORECASE)


@contextmanager
def query_errors() -> Iterator[None]:
    """A query may also fail while its rows are read, and Arrow reports that without an errno."""
    try:
        yield
    except (OSError, pa.ArrowException) as error:
        if getattr(error, "errno", None):
            raise
        raise TtrError(f"The query failed: {error}") from None


class WorkspaceReader:
    """Sees the tables as they were when it was opened, whatever a run does meanwhile."""

    def __init__(self, location: str | Location, manifest: Manifest | None = None) -> None:
        self.root = existing_workspace(location)
        self.manifest = manifest or read_manifest(self.root)
        self._connection = duckdb.connect(config={"autoinstall_known_extensions": False})
        self._connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        self._attached: set[str] = set()

    def stream(
        self, query: str, parameters: Sequence[Any] = (), rows_per_batch: int = _ROWS_PER_BATCH
    ) -> pa.RecordBatchReader:
        """Tables go by their bare names."""
        words = set(re.findall(r"\w+", query.lower()))
        if _LISTS_TABLES.search(query):
            words |= {*VIEWS, *(name for name, table in TABLES.items() if table.public)}
        views = [view for name, view in self._views().items() if name in words - self._attached]
        words = words.union(*(view.reads for view in views))
        for name in (self.manifest.tables.keys() & words) - self._attached:
            self._attach(name)
        for view in views:
            self._connection.execute(f"CREATE VIEW {view.name} AS {view.sql()}")
            self._attached.add(view.name)
        try:
            result = self._connection.sql(_quote_window_column(query), params=list(parameters) or None)
            if result is None:
                raise TtrError(
                    "The query gives no rows. Try: SELECT * FROM scored_terms ORDER BY rank LIMIT 20"
                )
            return result.to_arrow_reader(rows_per_batch)
        except duckdb.Error as error:
            raise TtrError(self._explain(error)) from None

    def table(self, query: str, parameters: Sequence[Any] = ()) -> pa.Table:
        with query_errors():
            return self.stream(query, parameters).read_all()

    def rows(self, query: str, parameters: Sequence[Any] = ()) -> list[dict[str, Any]]:
        return self.table(query, parameters).to_pylist()

    def _views(self) -> dict[str, View]:
        return {name: view for name, view in VIEWS.items() if view.reads <= self.manifest.tables.keys()}

    def _attach(self, name: str) -> None:
        path, version = self.root / name, self.manifest.tables[name].version
        if not is_table(path):
            raise TtrError(f"The table {path} has been deleted. Rebuild it: ttr run --workspace {self.root}")
        files = [path / file for file in data_files(open_recorded(path, version))]
        if files and isinstance(path, Path):
            names = [glob.escape(str(file)) for file in files]
            # The older files of `records` may lack columns.
            self._connection.read_parquet(
                names, hive_partitioning=False, union_by_name=name == "records"
            ).create_view(name)
        else:
            # DuckDB's own S3 client is an extension that it would have to download.
            dataset = parquet_dataset(files, arrow_schema(TABLES[name].schema()))
            self._connection.from_arrow(dataset).create_view(name)
        self._attached.add(name)

    def _explain(self, error: duckdb.Error) -> str:
        missing = re.search(r"Table with name \"?(\w+)\"? does not exist", str(error))
        if not missing:
            return f"The query failed: {error}"
        if missing[1].lower() == EVALUATIONS.name:
            return f"{self.root} has no evaluations. `ttr study sweep` makes them."
        if missing[1].lower() in TABLES.keys() | VIEWS.keys():
            return f"{self.root} has no {missing[1]} yet. Finish a run: ttr run --workspace {self.root}"
        public = sorted([*self._views(), *(name for name in self.manifest.tables if TABLES[name].public)])
        nearest = "".join(f" Did you mean {name}?" for name in get_close_matches(missing[1], public, n=1))
        return f"There is no table {missing[1]}.{nearest} The tables are: {', '.join(public)}."


def _quote_window_column(query: str) -> str:
    """`window` is a column of ours and plain in Spark SQL, but a reserved word in DuckDB."""
    if "window" not in query.lower():
        return query
    text = query.encode()
    for start, kind in reversed(duckdb.tokenize(query)):
        if kind == duckdb.token_type.keyword and _WINDOW_COLUMN.match(text, start):
            text = text[:start] + b'"window"' + text[start + len("window") :]
    return text.decode()
