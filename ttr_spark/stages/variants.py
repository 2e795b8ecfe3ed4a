"""Forms to terms: merging, acronyms, the thesaurus, stop terms and the frequency floor."""

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from ttr_spark.stages.batches import frame_of
from ttr_spark.tables import VARIANTS
from ttr_spark.terms.vocabulary import Vocabulary

# A plural is shown only if it is this many times as common as the singular.
_PLURAL_HANDICAP = 12


def term_id(key: Column) -> Column:
    """Never negative, so that a spreadsheet does not take it for a formula."""
    return F.shiftrightunsigned(F.xxhash64(key), 1)


def default_min_frequency(mentions: int) -> int:
    """About 200 thousand, 5 million and 200 million words."""
    return next(
        (floor for floor, most in ((1, 100_000), (2, 2_500_000), (3, 100_000_000)) if mentions < most), 5
    )


def map_variants(
    forms: DataFrame,
    acronyms: DataFrame | None,
    vocabulary: Vocabulary,
    *,
    min_frequency: int,
    cased: bool,
    are_few: bool = True,
) -> DataFrame:
    """With `cased`, a term is shown as it is usually written; otherwise as its lower-cased form.

    `are_few` says that the ids of the common forms fit in a broadcast.
    """
    linked = forms.withColumns(
        {"term_key": F.col("key"), "link": F.lit("spelling"), "preferred": F.lit(None).cast("string")}
    )
    if acronyms is not None:
        links = acronyms.where("linked").select("key", F.col("long_key").alias("new_key"))
        linked = _relink(linked, links.withColumn("new_term", F.lit(None).cast("string")), "key", "acronym")
    if vocabulary.by_form:
        # Later links win. The first takes an acronym to wherever the user sent its long form.
        for column, entries in (
            ("term_key", vocabulary.by_key),
            ("key", vocabulary.by_key),
            ("form", vocabulary.by_form),
        ):
            rows = pa.table(
                [list(entries), *zip(*entries.values(), strict=True)], [column, "new_key", "new_term"]
            )
            links = frame_of(forms.sparkSession, rows, f"{column} string, new_key string, new_term string")
            linked = _relink(linked, F.broadcast(links), column, "thesaurus")
    if vocabulary.stop_keys:
        for column in ("key", "term_key"):
            stopped = frame_of(
                forms.sparkSession, pa.table({column: vocabulary.stop_keys}), f"{column} string"
            )
            linked = linked.join(F.broadcast(stopped), column, how="left_anti")

    linked = linked.withColumn("term_id", term_id(F.col("term_key")))
    if min_frequency > 1:
        # Most forms are rare, and ids alone tell which: the others' strings need not be shuffled.
        totals = linked.groupBy("term_id").agg(F.sum("frequency").alias("total"))
        common = totals.where(F.col("total") >= min_frequency).select("term_id")
        linked = linked.join(F.broadcast(common) if are_few else common, "term_id", how="left_semi")

    is_plural = F.col("tags").endswith("NNS") | F.col("tags").endswith("NNPS")
    best_first = Window.partitionBy("term_id").orderBy(
        (F.col("key") != F.col("term_key")).asc(),
        (F.col("frequency") * F.when(is_plural, 1).otherwise(_PLURAL_HANDICAP)).desc(),
        "form",
    )
    whole_term = best_first.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    written = F.first(_without_token_gaps(F.col("spelling")) if cased else F.col("form")).over(whole_term)
    term = F.coalesce(F.max("preferred").over(whole_term), written)
    return linked.withColumns({"term": term, "shown": F.row_number().over(best_first) == 1}).select(
        *VARIANTS.names
    )


def _without_token_gaps(spelling: Column) -> Column:
    """Tokens are stored with spaces between them: "Parkinson 's disease", "tf / idf"."""
    return F.regexp_replace(spelling, " (['’][sS])(?= |$)| (/) ", "$1$2")


def _relink(forms: DataFrame, links: DataFrame, column: str, reason: str) -> DataFrame:
    changes = {
        "term_key": F.coalesce("new_key", "term_key"),
        "preferred": F.coalesce("new_term", "preferred"),
        "link": F.when(F.col("new_key").isNull(), F.col("link")).otherwise(reason),
    }
    return forms.join(links, column, how="left").withColumns(changes).drop("new_key", "new_term")
