"""Compacting and vacuuming a workspace's tables, without a JVM."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ttr_spark import tables as t
from ttr_spark.workspace.delta_log import open_table
from ttr_spark.workspace.folder import Workspace

# Each run adds files to these. The others are written whole.
_GROWING = (t.RECORDS, t.PARAGRAPHS, t.SENTENCES, t.MENTIONS, t.INDEX_VECTORS, t.RANK_HISTORY, t.RUNS)
_FILE_BYTES = 64 * 2**20
_LOGS_KEPT = 100


def maintain(workspace: Workspace, keep_hours: int, progress: Callable[[str], None]) -> None:
    for name in workspace.manifest.tables:
        path = workspace.root / name
        delta = open_table(path)
        workspace.check_held()
        merged = delta.optimize.compact(target_size=_FILE_BYTES) if t.TABLES[name] in _GROWING else {}
        # `full` also finds the files of writes that a crash cut short.
        deleted = delta.vacuum(keep_hours, dry_run=False, enforce_retention_duration=False, full=True)
        if isinstance(path, Path):
            _remove_lone_checksums(path)
        if (small := merged.get("numFilesRemoved", 0)) or deleted:
            progress(f"{name}: merged {small:,} small files, deleted {len(deleted):,} unused ones")
    workspace.discard_unrecorded()
    if isinstance(workspace.root, Path):
        logs = sorted(workspace.root.glob("logs/run-*.log"), key=lambda log: (len(log.name), log.name))
        for log in logs[:-_LOGS_KEPT]:
            log.unlink()


def _remove_lone_checksums(folder: Path) -> None:
    """Hadoop keeps one beside each file, and delta-rs does not know of them."""
    for checksum in folder.glob(".*.parquet.crc"):
        if not checksum.with_name(checksum.stem[1:]).exists():
            with suppress(FileNotFoundError):
                checksum.unlink()
