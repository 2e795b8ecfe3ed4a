import random
from itertools import pairwise

from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ttr_spark.formats.links import LINK_KINDS
from ttr_spark.stages.documents import choose_documents, list_document_facets
from ttr_spark.stages.duplicates import link_texts
from ttr_spark.tables import RECORDS


def records(spark, *rows):
    return spark.createDataFrame([dict.fromkeys(RECORDS.names) | row for row in rows], RECORDS.schema())


def test_copies_merge_and_different_texts_with_one_id_do_not(spark):
    given = records(
        spark,
        {"record_id": "b", "text_id": 10, "year": 1999, "source": "y.csv"},
        {"record_id": "a", "text_id": 10, "year": 2005, "source": "z.csv"},
        {"record_id": "c", "text_id": 11, "source": "y.csv"},
        {"record_id": "c", "text_id": 255, "source": "z.csv"},
        {"record_id": "d", "text_id": 12, "source": "z.csv", "language": "de"},
        {"source": "bad.csv"},
    )
    documents = choose_documents(given, "en", LINK_KINDS).select("doc_id", "year", "source", "copies")
    assert sorted(documents.collect()) == [
        ("a", 1999, "z.csv", 2),
        ("c~b", None, "y.csv", 1),
        ("c~ff", None, "z.csv", 1),
    ]


def test_linked_copies_give_the_longest_text_the_earliest_year_and_all_facets(spark):
    given = records(
        spark,
        {
            "record_id": "a",
            "text_id": 1,
            "characters": 5,
            "year": 2001,
            "links": ["doi:x"],
            "facets": ["class:A"],
        },
        {"record_id": "b", "text_id": 2, "characters": 9, "year": 2009, "links": ["doi:x", "family:y"]},
        {
            "record_id": "c",
            "text_id": 3,
            "characters": 7,
            "links": ["family:y"],
            "facets": ["class:a", "class:B"],
        },
        *(
            {"record_id": f"v{n}", "text_id": 10 + n, "links": ["doi:volume"], "facets": ["class:a"]}
            for n in range(11)
        ),
    )
    documents = choose_documents(given, None, LINK_KINDS).localCheckpoint()
    [merged] = documents.where("copies > 1").collect()
    assert (merged.doc_id, merged.text_id, merged.year) == ("b", 2, 2001)
    assert (merged.record_ids, merged.merged_by) == (["a", "b", "c"], ["doi", "family"])
    facets = list_document_facets(documents, {"b": "Beta"}).where("doc_id = 'b'").collect()
    assert sorted(row.value for row in facets) == ["Beta", "a"]


def test_groups_are_the_connected_components(spark):
    draw = random.Random(0)
    chain = draw.sample(range(40), 40)
    pairs = [*pairwise(chain), *(draw.sample(range(40, 140), 2) for _ in range(60))]
    rows = [
        {"text_id": text, "links": [f"id:{number}"]} for number, pair in enumerate(pairs) for text in pair
    ]
    _, labels = connected_components(
        coo_array(([1] * len(pairs), tuple(zip(*pairs, strict=True))), (140, 140))
    )
    expected = {row["text_id"]: list(labels).index(labels[row["text_id"]]) for row in rows}
    assert {row.text_id: row.group for row in link_texts(records(spark, *rows), ["id"]).collect()} == expected
