"""Running stages, on a Spark that starts only when one needs it."""

import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from ttr_spark.pipeline.context import Run, Stage
from ttr_spark.pipeline.failures import stage_errors
from ttr_spark.pipeline.increments import describe_files, files_added_since
from ttr_spark.pipeline.planning import is_fresh, made_from, stage_fingerprint, stage_recipe
from ttr_spark.pipeline.request import Progress, Request
from ttr_spark.session import SMALL_JOB_CONF, spark_session
from ttr_spark.session.jars import cache_folder
from ttr_spark.storage.s3 import S3Path
from ttr_spark.tables import RECORDS, Table
from ttr_spark.workspace.folder import Workspace
from ttr_spark.workspace.spark_tables import SparkTables

_SMALL_CORPUS_BYTES = 2**20


class Execution(ExitStack):
    def __init__(self, request: Request, workspace: Workspace, progress: Progress) -> None:
        super().__init__()
        self._request, self._workspace, self._progress = request, workspace, progress
        self._done = self._total = 0
        self.seconds: dict[str, float] = {}
        name = f"run-{workspace.manifest.run_id + 1}"
        if isinstance(workspace.root, Path):
            self.log_file = workspace.root / "logs" / f"{name}.log"
        else:
            self.log_file = cache_folder() / "logs" / f"{name}-{uuid.uuid4().hex[:8]}.log"

    @cached_property
    def run(self) -> Run:
        root = self._workspace.root
        session = spark_session(
            self.log_file,
            spark_nlp=self._request.annotator.jars,
            progress=self._progress,
            conf=SMALL_JOB_CONF if self._is_small() else {},
            s3=root.access if isinstance(root, S3Path) else None,
        )
        with stage_errors("start", self.log_file):
            tables = SparkTables(self.enter_context(session), self._workspace)
        return Run(self._request, self._workspace, tables, self._progress)

    def begin(self, steps: int) -> None:
        self._total = steps
        self._workspace.manifest.run_id += 1
        self._workspace.save()

    @contextmanager
    def timed(self, table: Table) -> Iterator[Run]:
        run, step = self.run, self._next_step(table)
        self._progress(f"{step} ...")
        start = time.monotonic()
        with stage_errors(table.name, self.log_file):
            yield run
        self.seconds[table.name] = round(time.monotonic() - start, 1)
        self._progress(f"{step}: {self._workspace.rows(table):,} rows in {self.seconds[table.name]} s")

    def run_stages(self, stages: Sequence[Stage]) -> None:
        manifest = self._workspace.manifest
        for stage in stages:
            if is_fresh(stage, manifest):
                self._progress(f"{self._next_step(stage.table)}: unchanged")
                continue
            with self.timed(stage.table) as run:
                recipe = stage_recipe(stage, manifest)
                _bring_up_to_date(run, stage, recipe)
                details = {"recipe": recipe, "made_from": made_from(stage, manifest), **stage.details(run)}
                if stage.extend:
                    details["basis"] = describe_files(run.workspace, stage.reads[0])
                run.workspace.record(stage.table, stage_fingerprint(stage, manifest), **details)

    def _next_step(self, table: Table) -> str:
        self._done += 1
        return f"[{self._done:>2}/{self._total}] {table.name}"

    def _is_small(self) -> bool:
        sizes = [file.size for file in self._request.files]
        if self._workspace.state(RECORDS):
            stored = self._workspace.latest_files(RECORDS, "size_bytes")
            sizes = [max(sum(sizes), sum(stored.values()))]
        return not self._request.tables and sum(sizes) < _SMALL_CORPUS_BYTES


def _bring_up_to_date(run: Run, stage: Stage, recipe: str) -> None:
    """By the cheapest way that gives the rows of a fresh build."""
    before = run.workspace.state(stage.table)
    if before and before.recipe == recipe:
        added = files_added_since(run.workspace, stage.reads[0], before.basis) if stage.extend else None
        if stage.extend and added is not None:
            return stage.extend(run, added) if added else None
        if stage.update:
            return stage.update(run)
    if (rows := stage.build(run)) is not None:
        run.write(stage.table, rows)
    return None
