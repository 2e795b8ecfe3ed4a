"""Context vectors step by step as TTR 2.2 has them: explode, join, reduce by key."""

from collections import Counter
from collections.abc import Sequence

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from ttr_spark.tables import CONTEXT_VECTORS
from ttr_spark.vectors.windows import Window, offset_column

Key = tuple[int, str]


def sum_index_vectors(
    term_mentions: DataFrame, index_vectors: DataFrame, windows: Sequence[Window], dimensions: int
) -> DataFrame:
    places = [
        F.struct(
            F.lit(window.name).alias("window"),
            F.col(offset_column(offset)).alias("element_id"),
            F.lit(offset if window.ordered else 0).alias("rotation"),
        )
        for window in windows
        for offset in window.offsets
    ]
    neighbours = term_mentions.select("term_id", F.inline(F.array(*places)))
    # A left join, so that a term with no neighbours at all still gets its (empty) vector.
    joined = neighbours.join(index_vectors.drop("word", "tag"), "element_id", how="left")

    def rotated(row: Row) -> tuple[Key, Counter[int]]:
        positions = ((position + row.rotation) % dimensions for position in row.positions or ())
        return (row.term_id, row.window), Counter(dict(zip(positions, row.signs or (), strict=True)))

    sums = joined.rdd.map(rotated).reduceByKey(_add).map(_as_row)
    return term_mentions.sparkSession.createDataFrame(sums, CONTEXT_VECTORS.schema())


def _add(total: Counter[int], vector: Counter[int]) -> Counter[int]:
    total.update(vector)
    return total


def _as_row(item: tuple[Key, Counter[int]]) -> tuple[int, str, list[int], list[int]]:
    (term_id, window), vector = item
    positions = sorted(position for position, weight in vector.items() if weight)
    return term_id, window, positions, [vector[position] for position in positions]
