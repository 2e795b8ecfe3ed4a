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
]
REPLACED = {("edited", 1, 1), ("edited", 1, 3), ("racing", 2, 1), ("cut", 1, 1)}


@pytest.mark.parametrize(
    ("mirror", "gone", "expected"),
    [(False, [], REPLACED), (True, ["gone"], REPLACED | {("edited", 1, 2), ("gone", 1, 1)})],
)
def test_what_a_new_reading_replaces(spark, mirror, gone, expected):
    records = [
        {"source": source, "run_id": run_id, "position": position, "reader": "same"}
        | ({"reason": name} if "_" in name else {"record_id": name, "text_id": run_id})
        for source, run_id, position, name in READINGS
    ]
    found = superseded_records(spark.createDataFrame(records, RECORDS.schema()), mirror=mirror, gone=gone)
    assert set(map(tuple, found.select(*RECORDS.key).collect())) == expected


def test_new_column_settings_replace_what_was_read_again_and_keep_what_had_left(spark):
    names = ("source", "run_id", "stamp", "reader", "record_id", "text_id")
    is_replaced = {
        ("same file", 1, "monday", "old", "left", 1): False,
        ("same file", 2, "tuesday", "old", "a", 2): True,
        ("same file", 3, "tuesday", "new", "b", 3): False,
        ("same text", 1, "monday", "old", "c", 4): True,
        ("same text", 2, "tuesday", "new", "d", 4): False,
    }
    records = [dict(zip(names, row, strict=True), position=1) for row in is_replaced]
    found = superseded_records(spark.createDataFrame(records, RECORDS.schema()), mirror=False, gone=[])
    assert {(row.source, row.run_id) for row in found.collect()} == {
        row[:2] for row, expected in is_replaced.items() if expected
    }
