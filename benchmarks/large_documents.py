"""Shows that time is linear in a document's size, with and without sentence breaks, under a memory cap.

python -m benchmarks.large_documents

It runs all that is done for each document, from reading to finding candidates, outside Spark.
"""

import io
import json
import resource
import time
from itertools import cycle, islice
from pathlib import Path

import pyarrow as pa

from ttr_spark.config.settings import Settings
from ttr_spark.formats.corpus import read_records
from ttr_spark.formats.files import to_row
from ttr_spark.formats.records import Columns
from ttr_spark.terms.mentions import find_mentions
from ttr_spark.text.annotator import TextAnnotator
from ttr_spark.text.cleaning import prepare_paragraphs

_MEGABYTES = (5, 50)
_MEMORY_CAP = 2 * 2**30
_PARAGRAPHS_AT_ONCE = 400


def count_mentions(content: bytes) -> int:
    [row] = (to_row(item, "a.txt") for item in read_records("a.txt", io.BytesIO(content), Columns()))
    paragraphs = (paragraph.text for _, paragraph in prepare_paragraphs(row["paragraphs"], None, clean=True))
    annotator, grammar, count = TextAnnotator(), Settings().grammar(), 0
    while texts := list(islice(paragraphs, _PARAGRAPHS_AT_ONCE)):
        sentences = annotator.annotate(pa.array(texts))
        placed = sentences.append_column("text_id", sentences["row"]).append_column(
            "paragraph", sentences["row"]
        )
        count += len(find_mentions(placed, grammar, min_characters=2, context_column="tokens", reach=2))
    return count


def main() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_CAP, _MEMORY_CAP))
    lines = (Path(__file__).parents[1] / "examples/corpus.jsonl").read_text().splitlines()
    prose = " ".join(json.loads(line)["text"] for line in lines)
    kinds = {"prose": prose, "no sentence breaks": prose.lower().replace(".", ""), "no spaces": "x" * 1000}
    count_mentions(prose.encode())
    for kind, text in kinds.items():
        for megabytes in _MEGABYTES:
            content = "".join(
                islice(cycle([text + " " * (" " in text)]), megabytes * 10**6 // len(text))
            ).encode()
            start = time.process_time()
            mentions = count_mentions(content)
            seconds = time.process_time() - start
            print(f"{kind}, {megabytes} MB: {seconds / megabytes:.2f} s/MB, {mentions:,} mentions")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")


if __name__ == "__main__":
    main()
