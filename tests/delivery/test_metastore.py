import json
import re
import shutil

import pytest
from processes import SPARK_ENVIRONMENT, call, spark_submit
from support import ROOT, rows

pytestmark = pytest.mark.slow

READER = """
import json, sys
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.sql("USE tech")
results = [[list(row) for row in spark.sql(query).collect()] for query in json.load(open("queries.json"))]
json.dump(results, open("results.json", "w"), default=str)
"""


def test_a_second_application_reads_the_registered_tables(example_workspace, tmp_path):
    workspace = shutil.copytree(example_workspace, tmp_path / "Ana's workspace")
    conf = {
        "spark.sql.catalogImplementation": "hive",
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.databricks.delta.snapshotPartitions": 1,
    }
    submit = spark_submit(tmp_path, conf)
    for _ in range(2):
        job = [ROOT / "jobs/run.py", "--workspace", workspace, "--register", "tech"]
        done = call(*submit, *job, cwd=tmp_path, **SPARK_ENVIRONMENT)
        assert "Everything is up to date" in done.stdout

    documented = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/sql.md").read_text(), re.DOTALL)
    (tmp_path / "queries.json").write_text(
        json.dumps(["DESCRIBE scored_terms", "DESCRIBE labels", *documented])
    )
    (tmp_path / "reader.py").write_text(READER)
    call(*submit, "reader.py", cwd=tmp_path, **SPARK_ENVIRONMENT)
    scored, labels, *results = json.loads((tmp_path / "results.json").read_text())
    assert ["term", "string", "The term as shown"] in scored
    assert ["labelled_by", "string", "Who gave it"] in labels
    assert len(results) >= 5
    for query, result in zip(documented, results, strict=True):
        assert [tuple(row) for row in result] == rows(workspace, query), query
