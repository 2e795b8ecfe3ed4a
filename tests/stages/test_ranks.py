import random

import pytest

from ttr_spark.stages.ranks import with_ranks


@pytest.mark.parametrize(("rows_per_bucket", "partitions"), [(1000, 1), (40, 7)])
def test_ranks_go_by_score_then_id_however_the_rows_are_cut(spark, rows_per_bucket, partitions):
    rng = random.Random(0)
    rows = [(rng.getrandbits(63), rng.choice([0.0, 0.0, -0.0, 1.5, -2.0, rng.random()])) for _ in range(300)]
    scores = spark.createDataFrame(rows, "term_id bigint, score double").repartition(partitions)
    ranked = with_ranks(scores, scores, len(rows), rows_per_bucket).collect()
    best_first = sorted(rows, key=lambda row: (-row[1], row[0]))
    assert {row.term_id: row["rank"] for row in ranked} == {id: n for n, (id, _) in enumerate(best_first, 1)}
