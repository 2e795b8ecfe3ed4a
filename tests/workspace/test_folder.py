import json
import shutil

import pytest
from deltalake import DeltaTable
from support import rows

from ttr_spark import TtrError
from ttr_spark.tables import REJECTS
from ttr_spark.workspace.folder import hold_workspace


def add(workspace, reason, record=True):
    workspace.write_rows(REJECTS, [{"reason": reason}], "append")
    if record:
        workspace.record(REJECTS, "any")


def reasons(root):
    return [reason for (reason,) in rows(root, "SELECT reason FROM rejects ORDER BY reason")]


def test_an_unrecorded_commit_is_unseen_and_then_discarded(tmp_path):
    with hold_workspace(tmp_path) as workspace:
        add(workspace, "a")
        add(workspace, "lost", record=False)
    assert reasons(tmp_path) == ["a"]
    with hold_workspace(tmp_path) as workspace:
        add(workspace, "b")
        assert workspace.rows(REJECTS) == 2
    assert reasons(tmp_path) == ["a", "b"]


def test_a_users_own_optimize_and_vacuum_do_no_harm(tmp_path):
    with hold_workspace(tmp_path) as workspace:
        add(workspace, "a")
        add(workspace, "b")
    DeltaTable(tmp_path / "rejects").optimize.compact()
    DeltaTable(tmp_path / "rejects").vacuum(0, dry_run=False, enforce_retention_duration=False)
    assert reasons(tmp_path) == ["a", "b"]
    with hold_workspace(tmp_path) as workspace:
        add(workspace, "c")
    assert reasons(tmp_path) == ["a", "b", "c"]


def test_a_deleted_table_is_reported_to_readers_and_stale_to_writers(tmp_path):
    with hold_workspace(tmp_path) as workspace:
        add(workspace, "a")
    shutil.rmtree(tmp_path / "rejects")
    with pytest.raises(TtrError, match="has been deleted"):
        reasons(tmp_path)
    with hold_workspace(tmp_path) as workspace:
        assert workspace.state(REJECTS) is None


def test_a_second_writer_is_refused(tmp_path):
    with hold_workspace(tmp_path), pytest.raises(TtrError, match="Another ttr"), hold_workspace(tmp_path):
        pass


@pytest.mark.parametrize(
    ("text", "message"), [(json.dumps({"format_version": 99}), "newer"), ("{", "damaged")]
)
def test_a_manifest_that_cannot_be_read(tmp_path, text, message):
    (tmp_path / "_ttr").mkdir()
    (tmp_path / "_ttr" / "manifest-0000000001.json").write_text(text)
    with pytest.raises(TtrError, match=message):
        reasons(tmp_path)
