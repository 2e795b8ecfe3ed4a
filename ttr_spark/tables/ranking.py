"""The tables from labels to the result, and its history."""

from ttr_spark.tables import columns as c
from ttr_spark.tables.definition import declare

LABELS = declare(
    "labels",
    "one row per label that a user gave",
    "",
    ("term", "string", "The term as the user wrote it"),
    c.LABEL,
    ("source", "string", "The file that it came from"),
    ("imported", "boolean", "It came by `ttr labels import`, not by `--labels`"),
    ("labelled_by", "string", "Who gave it"),
    ("labelled_at", "timestamp", "When it was read"),
)
REFERENCE_TERMS = declare(
    "reference_terms",
    "one row per labelled term",
    "",
    ("term_id", "bigint", "The term that the label names; null if the corpus lacks it"),
    ("term", "string", "The term as labelled"),
    c.LABEL,
    ("weak", "boolean", "Guessed from cue words, not given by a user"),
)
KNN_SCORES = declare(
    "knn_scores",
    "one row per term, window and k",
    "term_id window k",
    c.TERM_ID,
    c.WINDOW,
    ("k", "int", "Number of neighbours"),
    ("score", "double", "Summed cosines of the technologies among the k nearest reference terms"),
)
TERM_FEATURES = declare(
    "term_features",
    "one row per term: what the ranker reads; see ranking/signals.py",
    "term_id",
    *(c.TERM_ID, c.TERM, c.WORDS, c.STANDALONE),
    *((name, "double", f"The signal `{name}`") for name in ("cues", "wholeness", "spread", "wording")),
    ("features", "binary", "Packed (column, value) pairs of its hashed words and contexts"),
    ("head_phrases", "bigint", "Phrases with the same head word"),
    ("head_cued", "bigint", "Those of them that a cue word ever follows"),
    public=False,
)
RANKER = declare(
    "ranker",
    "one row: the ranker as fitted",
    "",
    ("threshold", "double", "The score at which technologies stop"),
    ("threshold_from", "string", "`setting`, `labels` (cross-validated) or `default`"),
    ("labels", "bigint", "Labelled terms that it learned from"),
    ("auc", "double", "Cross-validated chance that a labelled technology outranks another labelled term"),
    ("precision", "double", "Cross-validated share of technologies in the labelled terms above `threshold`"),
    ("recall", "double", "Cross-validated share of the labelled technologies above `threshold`"),
    ("chosen", "string", "The settings that cross-validation chose, as JSON"),
    ("model", "binary", "The weights; not public"),
)
RANKER_SCORES = declare(
    "ranker_scores",
    "one row per term; the `part_` columns sum to `score`",
    "term_id",
    *(c.TERM_ID, c.SCORE, c.TERM_SCORE),
    ("part_cues", "double", "Cue words go with it or with its head word, or it has an acronym"),
    ("part_wholeness", "double", "It stands alone, rather than as a fragment of a longer phrase"),
    ("part_spread", "double", "Many documents mention it"),
    ("part_wording", "double", "It is not a lone word, nor worded like boilerplate, a title or a clause"),
    ("part_meaning", "double", "Its words and their meaning resemble those of the seed technologies"),
    ("part_context", "double", "The words around it resemble those around likely technologies"),
    ("part_labels", "double", "It resembles the labelled technologies more than the other labelled terms"),
    ("part_repeats", "double", "It does not repeat a better term, or it replaces its own fragment"),
)
OTHER_SCORES = declare(
    "other_scores",
    "one row per term, unless `ranker` is `learned` or `knn`",
    "term_id",
    c.TERM_ID,
    c.SCORE,
    public=False,
)
SCORED_TERMS = declare(
    "scored_terms",
    "one row per term: the result",
    "term_id",
    c.TERM,
    c.TERM_ID,
    ("rank", "bigint", "From 1, by `score` and then `term_id`"),
    c.SCORE,
    ("is_technology", "boolean", "The user's own label, else whether `score` reaches the ranker's threshold"),
    c.TERM_SCORE,
    ("knn_score", "double", "The paper's score, for the first window and the first k"),
    *(c.C_VALUE, c.TF_IDF, c.FREQUENCY, c.DOCUMENTS),
    ("label", "string", "The user's own label, or null; it does not pin the rank"),
    c.RUN_ID,
)
RANK_HISTORY = declare(
    "rank_history",
    "one row per run that ranked, and term in its top 5,000",
    "run_id term_id",
    *(c.RUN_ID, c.TERM_ID, c.TERM, ("rank", "bigint", "Its rank then"), c.SCORE, c.DOCUMENTS),
)
RUNS = declare(
    "runs",
    "one row per finished run that changed a table",
    "run_id",
    ("run_id", "bigint", "Counts up from 1"),
    ("started_at", "timestamp", "When it began"),
    ("seconds", "double", "How long it took"),
    ("version", "string", "Version of ttr-spark"),
    ("libraries", "string", "Versions of Python, Spark and the main libraries, as JSON"),
    ("settings", "string", "Every setting, as JSON"),
    ("stage_seconds", "string", "Time of each stage that ran, as JSON"),
    ("row_counts", "string", "Rows in each table, as JSON"),
)
