import pytest

from ttr_spark.stages.records import superseded_records
from ttr_spark.tables import RECORDS

# Source, run, position, and the record's id or the reason for a reject.
READINGS = [
    *(("edited", 1, 1, "a"), ("edited", 1, 2, "left"), ("edited", 1, 3, "no_text"), ("edited", 2, 1, "a")),
    *(
        ("racing", 1, 1, "b"),
        ("racing", 1, 2, "c"),
        ("racing", 2, 1, "b"),
        ("racing", 2, None, "changed_file"),
    ),
    *(("cut", 1, 1, "d"), ("cut", 1, 2, "e"), ("cut", 2, 1, "d"), ("cut", 2, None, "corrupt_file")),
    ("gone", 1, 1, "f"),
    *(("remapped", 1, 1, "g"), ("remapped", 2, 1, "h")),
]
REPLACED = {("edited", 1, 1), ("edited", 1, 3), ("racing", 2, 1), ("cut", 1, 1), ("remapped", 1, 1)}


@pytest.mark.parametrize(
    ("mirror", "gone", "expected"),
    [(False, [], REPLACED), (True, ["gone"], REPLACED | {("edited", 1, 2), ("gone", 1, 1)})],
)
def test_what_a_new_reading_replaces(spark, mirror, gone, expected):
    records = [
        {"source": source, "run_id": run_id, "position": position}
        | {"reader": str(run_id) if source == "remapped" else "same"}
        | ({"reason": name} if "_" in name else {"record_id": name, "text_id": run_id})
        for source, run_id, position, name in READINGS
    ]
    found = superseded_records(spark.createDataFrame(records, RECORDS.schema()), mirror=mirror, gone=gone)
    assert set(map(tuple, found.select(*RECORDS.key).collect())) == expected
