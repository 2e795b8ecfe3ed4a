import os
import random
import shutil
import time

import pytest
from deltalake import DeltaTable
from processes import TTR, call, running, wait_for
from support import CORPUS, contents, rows, run, write_jsonl

from ttr_spark.workspace.folder import Workspace

pytestmark = pytest.mark.slow

IDS = list(CORPUS)[:12]
STAGES = [
    *("records", "rejects", "documents", "document_facets", "paragraphs", "sentences", "mentions"),
    *("index_vectors", "forms", "acronyms", "variants", "document_terms", "terms", "context_counts"),
    *("context_vectors", "term_years", "term_trends", "reference_terms", "knn_scores", "term_features"),
    *("ranker", "ranker_scores", "scored_terms"),
]


def result(workspace):
    """As a reader sees it that knows nothing of the manifest."""
    files = DeltaTable(workspace / "scored_terms").file_uris()
    return rows(workspace, f"SELECT * EXCLUDE run_id FROM read_parquet({files}) ORDER BY rank")


@pytest.fixture(scope="module")
def builds(spark, tmp_path_factory):
    """A workspace whose input has since changed and grown, and a clean build of the input as it is now."""
    folder = tmp_path_factory.mktemp("crashes")
    corpus = write_jsonl(folder / "corpus.jsonl", {id: CORPUS[id] for id in IDS[:8]})
    run(corpus, workspace=folder / "old")
    write_jsonl(corpus, {id: CORPUS[id] for id in IDS} | {IDS[0]: "Quantum annealing is a method."})
    run(corpus, workspace=folder / "clean")
    return folder / "old", folder / "clean"


def test_a_failure_between_each_commit_and_its_manifest(builds, tmp_path, monkeypatch):
    old, clean = builds
    workspace, record, attempts = shutil.copytree(old, tmp_path / "ws"), Workspace.record, []

    class PowerCutError(Exception):
        pass

    def fail_once(self, table, *arguments, **details):
        attempts.append(table.name)
        if attempts.count(table.name) == 1:
            raise PowerCutError
        record(self, table, *arguments, **details)

    monkeypatch.setattr(Workspace, "record", fail_once)
    for _ in range(len(STAGES) + 2):
        with pytest.raises(PowerCutError):
            run(workspace=workspace)
        assert result(workspace) in (result(old), result(clean))
    run(workspace=workspace)
    assert attempts == [name for name in (*STAGES, "rank_history", "runs") for _ in range(2)]
    assert contents(workspace) == contents(clean)
    assert rows(workspace, "SELECT count(DISTINCT run_id), max(rank) FROM rank_history") == rows(
        workspace, "SELECT 2, count(*) FROM scored_terms"
    )


def test_sigkill_at_points_spread_over_a_run(builds, tmp_path):
    """TTR_KILLS sets how many."""
    old, clean = builds
    workspace, log = shutil.copytree(old, tmp_path / "ws"), tmp_path / "run.log"
    kills, chance = int(os.environ.get("TTR_KILLS", "3")), random.Random(0)
    for kill in range(kills):
        left = call(*TTR, "run", "--workspace", workspace, "--dry-run", cwd=tmp_path).stdout.split()
        planned = STAGES[(2 * kill + 1) * len(STAGES) // (2 * kills)]
        with running(*TTR, "run", "--workspace", workspace, log=log) as driver:
            wait_for(f"] {planned if planned in left else left[0]} ...", log, driver)
            if kill == 0:
                assert (
                    "Another ttr" in call(*TTR, "run", "--workspace", workspace, cwd=tmp_path, code=2).stderr
                )
            time.sleep(chance.uniform(0, 1))
            driver.kill()
        finished = {name for name in STAGES if f"] {name}: " in log.read_text()}
        assert result(workspace) in (result(old), result(clean))
    assert not finished & run(workspace=workspace).stage_seconds.keys()
    assert contents(workspace) == contents(clean)
