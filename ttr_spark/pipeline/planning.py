"""Which stages are stale."""

from collections.abc import Sequence

from ttr_spark.pipeline.context import Stage
from ttr_spark.pipeline.corpus_stages import corpus_stages
from ttr_spark.pipeline.request import Request
from ttr_spark.pipeline.scoring_stages import scoring_stages
from ttr_spark.pipeline.steps import STEPS
from ttr_spark.pipeline.text_stages import text_stages
from ttr_spark.pipeline.trend_stages import trend_stages
from ttr_spark.tables import Table
from ttr_spark.workspace.manifest import Manifest, fingerprint


def list_stages(request: Request, step: str | None = None) -> list[Stage]:
    """In order, to the end of a step."""
    stages = [
        *text_stages(request),
        *corpus_stages(request),
        *trend_stages(request),
        *scoring_stages(request),
    ]
    return stages[: [stage.table.name for stage in stages].index(STEPS[step or "score"]) + 1]


def stale_stages(stages: Sequence[Stage], manifest: Manifest, changing: Sequence[Table]) -> list[Stage]:
    """If the tables that are `changing` do. Some may yet prove fresh, once those before them have run."""
    stale, changed = [], set(changing)
    for stage in stages:
        if changed.intersection(stage.reads) or not is_fresh(stage, manifest):
            stale.append(stage)
            changed.add(stage.table)
    return stale


def is_fresh(stage: Stage, manifest: Manifest) -> bool:
    state = manifest.tables.get(stage.table.name)
    return state is not None and state.fingerprint == stage_fingerprint(stage, manifest)


def made_from(stage: Stage, manifest: Manifest) -> dict[str, str]:
    return manifest.identities(table.name for table in stage.reads)


def stage_fingerprint(stage: Stage, manifest: Manifest) -> str:
    return fingerprint(stage.version, stage.depends_on, made_from(stage, manifest))


def stage_recipe(stage: Stage, manifest: Manifest) -> str:
    if not (stage.update or stage.extend):
        return ""
    return fingerprint(stage.version, stage.depends_on, [manifest.tables[t.name].recipe for t in stage.reads])
