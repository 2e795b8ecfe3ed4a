from ttr_spark.stages.documents import choose_documents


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
