import random
from collections import defaultdict
from functools import reduce

import plain_method
import pytest
from pyspark.sql import functions as F
from support import tagged_sentence

from ttr_spark.config.settings import Settings
from ttr_spark.stages.arrow_engine import project_counts, sum_context_counts
from ttr_spark.stages.index_vectors import list_index_vectors
from ttr_spark.stages.knn import score_by_neighbours
from ttr_spark.stages.literal_engine import sum_index_vectors
from ttr_spark.stages.mentions import extract_mentions
from ttr_spark.stages.term_mentions import TermMentions
from ttr_spark.tables import SENTENCES
from ttr_spark.vectors.windows import WINDOWS

# So few dimensions that entries collide, cancel and rotate past the ends.
SETTINGS = Settings(patterns=["NN NN?"], windows=["all"], dimensions=24)
WORDS = ["heat/NN", "Heat/NN", "heat/VB", "pump/NN", "İon/NN", "the/DT", "runs/VBZ", "of/IN", ",/,"]


@pytest.fixture(scope="module")
def corpus():
    rng = random.Random(1)
    texts = ["lidar/NN", *(" ".join(rng.choices(WORDS, k=rng.randint(1, 14))) for _ in range(25))]
    return [tagged_sentence(text, sentence=number) for number, text in enumerate(texts)]


@pytest.fixture(scope="module")
def sentences(spark, corpus):
    return spark.createDataFrame(corpus, SENTENCES.schema()).repartition(3)


@pytest.fixture(scope="module")
def mentions(sentences):
    return (
        extract_mentions(sentences, SETTINGS)
        .frame()
        .withColumns({"term_id": F.col("form_id"), "spelled_out": F.lit(1)})
        .localCheckpoint()
    )


@pytest.fixture(scope="module")
def vectors(mentions):
    counts = (
        sum_context_counts(TermMentions(mentions), SETTINGS.reach, 2).frame().coalesce(1).localCheckpoint()
    )
    by_window = project_counts(counts, list(WINDOWS.values()), SETTINGS.space())
    return reduce(lambda a, b: a.union(b), (part.frame() for part in by_window)).localCheckpoint()


def as_dict(vectors):
    found = {(row.term_id, row.window): list(zip(row.positions, row.weights, strict=True)) for row in vectors}
    assert len(found) == len(vectors)
    return found


def test_both_engines_give_the_plain_methods_vectors_for_all_30_windows(corpus, sentences, mentions, vectors):
    occurrences = defaultdict(list)
    for mention in mentions.collect():
        sentence = corpus[mention.sentence]
        pairs = [
            (word.replace("İ", "i"), tag)
            for word, tag in zip(sentence["tokens"], sentence["tags"], strict=True)
        ]
        occurrences[mention.term_id].append((pairs, mention.token, mention.token + mention.words))
    expected = {
        (term_id, window): sorted(plain_method.context_vector(places, window, SETTINGS.dimensions).items())
        for term_id, places in occurrences.items()
        for window in WINDOWS
    }
    assert len(expected) > 8 * 30
    assert [] in expected.values()

    index_vectors = list_index_vectors(sentences, SETTINGS, 2).frame()
    literal = sum_index_vectors(mentions, index_vectors, list(WINDOWS.values()), SETTINGS.dimensions)
    assert as_dict(vectors.collect()) == expected
    assert as_dict(literal.collect()) == expected


def test_knn_has_a_row_for_each_window_and_k_and_is_the_same_on_any_partitioning(vectors):
    settings = Settings(windows=["left-1", "around-3-ordered"], k=[1, 3], dimensions=24)
    term_ids = sorted({row.term_id for row in vectors.select("term_id").collect()})
    is_technology = {term_id: place % 2 == 0 for place, term_id in enumerate(term_ids[:6])}
    few = vectors.where(F.col("window").isin(settings.windows)).coalesce(1).localCheckpoint()
    whole, spread = (
        sorted(score_by_neighbours(frame, is_technology, settings).frame().collect())
        for frame in (few, few.repartition(7))
    )
    assert whole == spread
    assert [row[:3] for row in whole] == [
        (term_id, window, k) for term_id in term_ids for window in sorted(settings.windows) for k in (1, 3)
    ]

    dense = {
        key: [dict(entries).get(place, 0) for place in range(24)]
        for key, entries in as_dict(few.collect()).items()
    }
    for term_id, window, k, score in whole:
        references = [dense[reference, window] for reference in is_technology]
        expected = plain_method.knn_score(dense[term_id, window], references, list(is_technology.values()), k)
        assert score == pytest.approx(expected, abs=1e-9)
