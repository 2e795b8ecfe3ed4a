"""Tables as inputs, and ours in the catalog."""

import pyarrow as pa
import pytest
from deltalake import write_deltalake
from support import rows, run

from ttr_spark import TtrError


@pytest.mark.slow
@pytest.mark.both_sparks
def test_only_a_tables_new_rows_are_read(spark, tmp_path):
    def ingest(papers, **arguments):
        schema = "id string, `Abstract.` string, published string, ignored int"
        frame = spark.createDataFrame(papers, schema)
        frame.withColumn("published", frame.published.cast("date")).createOrReplaceTempView("papers")
        summary = run("table:papers", workspace=tmp_path, labels="table:verdicts", step="ingest", **arguments)
        return summary, rows(tmp_path, "SELECT record_id, paragraphs[1], run_id FROM records ORDER BY ALL")

    spark.sql("SELECT 'lidar' term, true is_technology").createOrReplaceTempView("verdicts")
    first = [("a", "Lidar.", "2001-02-03", 0), ("b", "Radar.", None, 0), ("c", "Sonar.", None, 0)]
    ingest([*first, ("d", None, None, 0)])
    assert rows(tmp_path, "SELECT year FROM documents WHERE doc_id = 'a'") == [(2001,)]
    assert rows(tmp_path, "SELECT source, position, reason FROM rejects") == [
        ("table:papers", None, "no_text")
    ]
    assert rows(tmp_path, "SELECT term, label FROM labels") == [("lidar", "technology")]

    second = [("a", "Lidar.", "2001-02-03", 1), ("b", "Laser.", None, 0)]
    assert ingest(second)[1] == [("a", "Lidar.", 1), ("b", "Laser.", 2), ("c", "Sonar.", 1)]
    assert ingest(second)[0].stage_seconds == {}
    assert ingest(second, mirror=True)[1] == [("a", "Lidar.", 1), ("b", "Laser.", 2)]
    with pytest.raises(TtrError, match="has no rows"):
        ingest([], mirror=True)


def test_a_table_that_is_absent_is_not_remembered(workspace_copy):
    with pytest.raises(TtrError, match="Cannot open table:absent"):
        run("table:absent", workspace=workspace_copy)
    assert run(workspace=workspace_copy).stage_seconds == {}


def test_register_never_takes_over_a_users_table(spark, workspace_copy):
    spark.sql("CREATE SCHEMA taken")
    spark.sql("CREATE TABLE taken.terms (term string) USING parquet")
    with pytest.raises(TtrError, match=r"taken\.terms that is not this workspace's"):
        run(workspace=workspace_copy, register="taken")
    assert [table.name for table in spark.catalog.listTables("taken") if not table.isTemporary] == ["terms"]


def test_a_delta_folder_gives_its_current_rows_only(spark, tmp_path):
    for text in ("Radar.", "Lidar."):
        write_deltalake(tmp_path / "papers", pa.table({"text": [text]}), mode="overwrite")
    run(tmp_path / "papers", workspace=tmp_path / "ws", step="ingest")
    assert rows(tmp_path / "ws", "SELECT paragraphs FROM records") == [(["Lidar."],)]
