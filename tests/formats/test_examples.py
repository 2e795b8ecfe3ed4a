from pathlib import Path

from ttr_spark.formats.corpus import read_records
from ttr_spark.formats.labels import read_labels
from ttr_spark.formats.records import Columns

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_every_example_label_occurs_in_the_example_corpus():
    with (EXAMPLES / "corpus.jsonl").open("rb") as stream:
        text = " ".join(record.text for record in read_records("corpus.jsonl", stream, Columns())).lower()
    labels = read_labels("labels.csv", (EXAMPLES / "labels.csv").read_bytes())
    assert {label.label for label in labels} == {"technology", "term", "invalid"}
    assert [label.term for label in labels if label.term.lower() not in text] == []
