from ttr_spark.stages.documents import choose_documents
from ttr_spark.stages.records import superseded_records


def test_copies_merge_and_different_texts_with_one_id_do_not(spark):
    records = spark.createDataFrame(
        [
            ("b", 10, 1999, "y.csv", None),
            ("a", 10, 2005, "z.csv", None),
            ("c", 11, None, "y.csv", None),
            ("c", 255, None, "z.csv", None),
            (None, None, None, "bad.csv", None),
        ],
        "record_id string, text_id bigint, year int, source string, title string",
    )
    documents = choose_documents(records).select("doc_id", "year", "source", "copies").collect()
    assert sorted(documents) == [
        ("a", 1999, "z.csv", 2),
        ("c~b", None, "y.csv", 1),
        ("c~ff", None, "z.csv", 1),
    ]


def test_what_a_newer_reading_replaces(spark):
    rows = {
        ("edited", 1, 1, "changed", 5, "r"): True,
        ("edited", 1, 2, "left the file", 6, "r"): False,
        ("edited", 1, 3, None, None, "r"): True,
        ("edited", 2, 1, "changed", 7, "r"): False,
        ("untouched", 1, 1, "changed", 5, "r"): False,
        ("now corrupt", 1, 1, "kept", 8, "r"): False,
        ("now corrupt", 2, None, None, None, "other"): False,
        ("remapped", 1, 1, "old id", 9, "r"): True,
        ("remapped", 2, 1, "new id", 9, "other"): False,
    }
    schema = "source string, run_id bigint, position bigint, record_id string, text_id bigint, reader string"
    replaced = superseded_records(spark.createDataFrame(list(rows), schema)).collect()
    assert sorted(replaced) == sorted(row[:3] for row, is_replaced in rows.items() if is_replaced)
