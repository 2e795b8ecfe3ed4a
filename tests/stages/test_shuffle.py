import random
from collections import Counter
from itertools import chain

import pyarrow as pa
from pyspark.sql import functions as F

from ttr_spark.stages import shuffle
from ttr_spark.stages.batches import unchanged
from ttr_spark.terms.hashing import xxhash64


def test_strings_hash_as_in_spark(spark):
    draw = random.Random(0)
    texts = ["".join(draw.choices("ab é🔋", k=length)) for length in range(100)] + [
        "x" * n for n in range(70)
    ]
    expected = spark.createDataFrame([(text,) for text in texts], "text string").select(F.xxhash64("text"))
    assert xxhash64(pa.array(["skipped", *texts])[1:]).tolist() == [row[0] for row in expected.collect()]


def test_each_bucket_has_a_partition_of_its_own(spark):
    names = spark.createDataFrame([(int(name),) for name in shuffle._bucket_names(13)], "bucket int")
    assert [row[0] for row in names.select(F.pmod(F.hash("bucket"), F.lit(13))).collect()] == list(range(13))


def test_sums_survive_merging_on_the_way(monkeypatch):
    monkeypatch.setattr(shuffle, "_MEGABYTES_MERGED_AT_ONCE", 0)
    draw = random.Random(1)
    batches = [[draw.randint(-20, 20) << 16 for _ in range(size)] for size in (30, 0, 1, 200, 50)]
    rows = (
        pa.record_batch([pa.array(keys, "int64"), pa.repeat(1, len(keys))], ["key", "n"]) for keys in batches
    )
    add = shuffle.summing(["key"], ["n"])
    [total] = shuffle._gather(add, unchanged, shuffle._scatter(add, "key", 3, rows))
    assert sorted(zip(*total.to_pydict().values(), strict=True)) == sorted(Counter(chain(*batches)).items())
