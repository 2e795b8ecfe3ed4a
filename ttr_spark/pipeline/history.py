"""What a workspace keeps of each run. Delta's own history lasts only days."""

import json
import platform
from datetime import UTC, datetime

import deltalake
import numpy
import pyarrow
import pyarrow.compute as pc
import pyspark

from ttr_spark.config.settings import Settings
from ttr_spark.tables import RANK_HISTORY, RUNS, SCORED_TERMS
from ttr_spark.version import __version__
from ttr_spark.workspace.folder import Workspace

_RANKS_KEPT = 5000


def record_history(
    workspace: Workspace, settings: Settings, started_at: datetime, stage_seconds: dict[str, float]
) -> None:
    """Writes only what is missing, so it also completes a run that died just before this."""
    scored, kept = workspace.state(SCORED_TERMS), workspace.state(RANK_HISTORY)
    if scored and (not kept or kept.fingerprint != scored.fingerprint):
        top = workspace.read_rows(SCORED_TERMS, *RANK_HISTORY.names, where=pc.field("rank") <= _RANKS_KEPT)
        workspace.write_rows(RANK_HISTORY, top.sort_by("rank"), "append")
        workspace.record(RANK_HISTORY, scored.fingerprint)

    run_id, last = workspace.manifest.run_id, workspace.state(RUNS)
    if last and last.fingerprint == str(run_id):
        return
    libraries = {module.__name__: module.__version__ for module in (pyspark, deltalake, pyarrow, numpy)}
    row = {
        "run_id": run_id,
        "started_at": started_at,
        "seconds": round((datetime.now(UTC) - started_at).total_seconds(), 1),
        "version": __version__,
        "libraries": json.dumps({"python": platform.python_version(), **libraries}),
        "settings": settings.model_dump_json(),
        "stage_seconds": json.dumps(stage_seconds),
        "row_counts": json.dumps({name: state.rows for name, state in workspace.manifest.tables.items()}),
    }
    workspace.write_rows(RUNS, [row], "append")
    workspace.record(RUNS, str(run_id))
