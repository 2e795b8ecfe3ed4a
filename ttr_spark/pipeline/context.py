"""What a stage has to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ttr_spark.config.settings import Settings
from ttr_spark.pipeline.request import Progress, Request
from ttr_spark.stages.scans import Scan
from ttr_spark.stages.sharing import task_slots
from ttr_spark.stages.shuffle import count_buckets
from ttr_spark.stages.sinks import Mapped
from ttr_spark.stages.term_mentions import TermMentions
from ttr_spark.storage import Location
from ttr_spark.tables import MENTIONS, VARIANTS, Table
from ttr_spark.workspace.folder import Mode, Workspace
from ttr_spark.workspace.spark_tables import SparkTables

Rows = DataFrame | Mapped | list[Mapped]

# Two longs a row: 256 MB.
_MOST_FORMS_IN_A_TASK = 16_000_000


@dataclass(frozen=True)
class Run:
    request: Request
    workspace: Workspace
    tables: SparkTables
    progress: Progress

    @property
    def settings(self) -> Settings:
        return self.request.settings

    @property
    def run_id(self) -> int:
        return self.workspace.manifest.run_id

    def read(self, table: Table) -> DataFrame:
        return self.tables.read(table)

    def write(self, table: Table, rows: Rows, mode: Mode = "overwrite") -> None:
        """Executors write the files, and delta-rs commits them. Through Spark, a commit takes seconds."""
        if not isinstance(rows, Mapped | list):
            rows = Mapped.of(rows, table)
        parts = rows if isinstance(rows, list) else [rows]
        codec = str(self.tables.spark.conf.get("spark.sql.parquet.compression.codec"))
        self.workspace.check_held()
        files = reduce(
            lambda a, b: a.union(b), (part.files(self.workspace.path(table), codec) for part in parts)
        )
        self.workspace.commit_files(table, files.collect(), mode)

    def scan(self, table: Table, files: Sequence[Location] | None = None) -> Scan:
        """For a kernel that takes every row, with no join or shuffle before it."""
        sizes = self.workspace.latest_files(table, "size_bytes")
        wanted = sizes if files is None else {file: sizes[file] for file in files}
        return Scan(self.tables.spark, wanted, tuple(table.names))

    def buckets(self, rows: int) -> int:
        return count_buckets(rows, task_slots(self.tables.spark))

    def term_mentions(self, unstored: Mapped | None = None) -> TermMentions:
        """Those of the table, or else those that a stage would write."""
        if self.workspace.rows(VARIANTS) > _MOST_FORMS_IN_A_TASK:
            return TermMentions(self.joined_mentions(unstored))
        return TermMentions(unstored or self.scan(MENTIONS), self.workspace.files(VARIANTS))

    def joined_mentions(self, unstored: Mapped | None = None) -> DataFrame:
        """The mentions that belong to a term, with its `term_id`."""
        mentions = unstored.frame() if unstored else self.read(MENTIONS)
        spelled_out = (F.col("link") != "acronym").cast("bigint")
        return mentions.join(
            self.read(VARIANTS).select("form_id", "term_id", "link"), "form_id", how="inner"
        ).withColumn("spelled_out", spelled_out)


@dataclass(frozen=True)
class Stage:
    """A table is stale when anything named here has changed since it was written."""

    table: Table
    reads: tuple[Table, ...]
    # Returns the table's rows, or None if it has written them itself.
    build: Callable[[Run], Rows | None]
    depends_on: dict[str, Any] = field(default_factory=dict)
    # Raise this when the same inputs and settings give other rows.
    version: int = 1
    # Brings the table up to date if only the corpus has changed.
    update: Callable[[Run], None] | None = None
    # Takes in the new files of the table that it reads first, if that has only grown.
    extend: Callable[[Run, list[Location]], None] | None = None
    # Further fields of the table's state in the manifest, from its new rows.
    details: Callable[[Run], dict[str, str]] = lambda run: {}
