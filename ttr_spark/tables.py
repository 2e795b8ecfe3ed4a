"""Each table of a workspace, once: its grain, key and columns. docs/tables.md is checked against this."""

from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from ttr_spark.vectors.windows import MAX_SIZE, offset_column

# Marks an input, or a `source`, as a table in Spark's catalog.
TABLE_PREFIX = "table:"

_ARROW_TYPES = {
    "string": pa.string(),
    "binary": pa.binary(),
    "boolean": pa.bool_(),
    "int": pa.int32(),
    "bigint": pa.int64(),
    "double": pa.float64(),
    "timestamp": pa.timestamp("us", "UTC"),
}
_ARROW_TYPES |= {f"array<{name}>": pa.list_(kind) for name, kind in _ARROW_TYPES.items()}


def arrow_schema(ddl: str) -> pa.Schema:
    """From Spark DDL such as "term string, tags array<string>"."""
    columns = (column.split() for column in ddl.split(","))
    return pa.schema([(name.strip("`"), _ARROW_TYPES[kind]) for name, kind in columns])


class Column(NamedTuple):
    name: str
    type: str
    comment: str


@dataclass(frozen=True)
class Table:
    name: str
    grain: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    public: bool = True

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def schema(self, *names: str) -> str:
        """Spark DDL for the named columns, or for all."""
        types = {column.name: column.type for column in self.columns}
        return ", ".join(f"`{name}` {types[name]}" for name in names or types)


TABLES: dict[str, Table] = {}


def _table(name: str, grain: str, key: str, *columns: tuple[str, str, str], public: bool = True) -> Table:
    TABLES[name] = Table(name, grain, tuple(key.split()), tuple(Column(*c) for c in columns), public)
    return TABLES[name]


_SOURCE = ("source", "string", "Path of the input file, or `table:NAME`")
_POSITION = (
    "position",
    "bigint",
    "Number of the record in its file, from 1; null for a whole file or a table",
)
_TITLE = ("title", "string", "Title, if any")
_TEXT_ID = ("text_id", "bigint", "Hash of a document's title and text")
_PARAGRAPH = ("paragraph", "int", "Number of the paragraph in its document, from 0; a title is the first")
_SENTENCE = ("sentence", "int", "Number of the sentence in its paragraph, from 0")
_REASON = ("reason", "string", "Short code for what is wrong")
_DETAIL = ("detail", "string", "What is wrong, and what to do")
_FORM_ID = ("form_id", "bigint", "`xxhash64(form)`")
_FORM = ("form", "string", "The lower-cased words, joined by spaces")
_SPELLING = ("spelling", "string", "How the form is usually written")
_KEY = ("key", "string", "What a form shares with its spelling variants")
_TAGS = ("tags", "string", "Part-of-speech tags, joined by spaces")
_WORDS = ("words", "int", "Number of tokens")
_TERM_ID = ("term_id", "bigint", "Hash of the term's key: the same in every run and workspace")
_TERM = ("term", "string", "The term as shown")
_FREQUENCY = ("frequency", "bigint", "Mentions, nested ones included")
_STANDALONE = ("standalone", "bigint", "Mentions that no longer candidate covers")
_DOCUMENTS = ("documents", "bigint", "Documents that mention it")
_C_VALUE = ("c_value", "double", "log2(words) x (frequency - mean frequency of the terms that contain it)")
_TF_IDF = ("tf_idf", "double", "frequency x ln(all documents / documents)")
_WINDOW = ("window", "string", "Context window, such as `around-2` or `left-3-ordered`")
_LABEL = ("label", "string", "`technology`, `term`, `invalid`, or `other` (no technology, perhaps a term)")
_SCORE = ("score", "double", "How much like a technology it is")
_TERM_SCORE = ("term_score", "double", "How much like a term it is, 0 to 1; null without `invalid` labels")
_RUN_ID = ("run_id", "bigint", "The run that wrote the row")

RECORDS = _table(
    "records",
    "one row per record read, duplicates and rejects too",
    "source run_id position",
    _SOURCE,
    _POSITION,
    _TEXT_ID,
    ("record_id", "string", "The record's own id, else its file name and a hash of its text"),
    _TITLE,
    ("year", "int", "Year of publication"),
    ("paragraphs", "array<string>", "The title, then the text in bounded pieces"),
    _REASON,
    _DETAIL,
    ("stamp", "string", "The file's size and time when it was read"),
    ("reader", "string", "Fingerprint of the settings that it was read with"),
    _RUN_ID,
    public=False,
)
REJECTS = _table(
    "rejects", "one row per record or file that could not be used", "", _SOURCE, _POSITION, _REASON, _DETAIL
)
REMOVALS = _table(
    "removals",
    "one row per record that `ttr remove` keeps out",
    "doc_id",
    ("doc_id", "string", "The id as it was given"),
    ("record_id", "string", "The id of the records that are kept out"),
    ("text_id", "bigint", "Set if only the one with this text is, as `doc_id` has a `~`"),
    ("removed_by", "string", "Who removed it"),
    ("removed_at", "timestamp", "When"),
)
DOCUMENTS = _table(
    "documents",
    "one row per distinct text",
    "doc_id",
    ("doc_id", "string", "The least id among its copies; different texts with one id get `~` and a hash"),
    _TEXT_ID,
    _TITLE,
    ("year", "int", "The earliest year among its copies"),
    _SOURCE,
    ("copies", "bigint", "Records with this text"),
)
SENTENCES = _table(
    "sentences",
    "one row per sentence",
    "text_id paragraph sentence",
    _TEXT_ID,
    _PARAGRAPH,
    _SENTENCE,
    ("char_start", "int", "Start of the sentence in its paragraph"),
    ("text", "string", "The sentence"),
    ("tokens", "array<string>", "Its tokens, as written"),
    ("tags", "array<string>", "Their part-of-speech tags"),
    ("lemmas", "array<string>", "Their lemmas, in lower case"),
    ("offsets", "array<int>", "Their starts in `text`, in code points from 0"),
)
MENTIONS = _table(
    "mentions",
    "one row per occurrence of a candidate",
    "text_id paragraph sentence token words",
    _TEXT_ID,
    _PARAGRAPH,
    _SENTENCE,
    ("token", "int", "Number of its first token in the sentence, from 0"),
    _WORDS,
    ("char_start", "int", "Start in the sentence's text, in code points from 0"),
    ("char_end", "int", "End in the sentence's text, exclusive"),
    _FORM_ID,
    _FORM,
    ("spelling", "string", "The words as written, less a sentence's capital; null if the same as `form`"),
    _TAGS,
    ("standalone", "boolean", "No longer candidate covers it"),
    *(
        (
            offset_column(sign * place),
            "bigint",
            f"`element_id` of word {place} {side} it, if a window needs it",
        )
        for sign, side in ((-1, "before"), (1, "after"))
        for place in range(1, MAX_SIZE + 1)
    ),
)
INDEX_VECTORS = _table(
    "index_vectors",
    "one row per context element: a word with a tag",
    "element_id",
    ("element_id", "bigint", "Hash of the word (upper 48 bits) and the tag (lower 16)"),
    ("word", "string", "The lower-cased word, or its lemma"),
    ("tag", "string", "Its part-of-speech tag"),
    ("positions", "array<int>", "Places of the non-zero entries, from 0"),
    ("signs", "array<int>", "The entries, +1 or -1"),
)
FORMS = _table(
    "forms",
    "one row per candidate form, however rare",
    "form_id",
    *(_FORM_ID, _FORM, _KEY, _SPELLING, _TAGS, _WORDS, _FREQUENCY, _STANDALONE),
    public=False,
)
ACRONYMS = _table(
    "acronyms",
    "one row per acronym and meaning that the text defines",
    "key long_key",
    ("acronym", "string", "The acronym"),
    ("long_form", "string", "What it stands for"),
    ("documents", "bigint", "Documents that define it so"),
    ("linked", "boolean", "The acronym counts as a variant of this long form"),
    ("key", "string", "Key of the acronym"),
    ("long_key", "string", "Key of the long form"),
)
VARIANTS = _table(
    "variants",
    "one row per form that belongs to a term",
    "form_id",
    *(_TERM_ID, _TERM, _FORM_ID, _FORM, _KEY, _SPELLING, _TAGS, _WORDS, _FREQUENCY, _STANDALONE),
    ("term_key", "string", "The key that `term_id` hashes"),
    ("link", "string", "Why it belongs: `spelling`, `acronym` or `thesaurus`"),
    ("shown", "boolean", "The one form of its term that gives it its words and tags"),
)
TERMS = _table(
    "terms",
    "one row per term",
    "term_id",
    *(_TERM_ID, _TERM, _WORDS, _TAGS, _FREQUENCY, _STANDALONE, _DOCUMENTS, _C_VALUE, _TF_IDF),
)
CONTEXT_COUNTS = _table(
    "context_counts",
    "one row per term",
    "term_id",
    _TERM_ID,
    ("entries", "binary", "Packed (offset, element_id, count) triples; see vectors/counts.py"),
    public=False,
)
CONTEXT_VECTORS = _table(
    "context_vectors",
    "one row per term and window",
    "term_id window",
    _TERM_ID,
    _WINDOW,
    ("positions", "array<int>", "Places of the non-zero entries, rising from 0"),
    ("weights", "array<bigint>", "The entries"),
)
LABELS = _table(
    "labels",
    "one row per label that a user gave",
    "",
    ("term", "string", "The term as the user wrote it"),
    _LABEL,
    ("source", "string", "The file that it came from"),
    ("imported", "boolean", "It came by `ttr labels import`, not by `--labels`"),
    ("labelled_by", "string", "Who gave it"),
    ("labelled_at", "timestamp", "When it was read"),
)
REFERENCE_TERMS = _table(
    "reference_terms",
    "one row per labelled term",
    "",
    ("term_id", "bigint", "The term that the label names; null if the corpus lacks it"),
    ("term", "string", "The term as labelled"),
    _LABEL,
    ("weak", "boolean", "Guessed from cue words, not given by a user"),
)
KNN_SCORES = _table(
    "knn_scores",
    "one row per term, window and k",
    "term_id window k",
    _TERM_ID,
    _WINDOW,
    ("k", "int", "Number of neighbours"),
    ("score", "double", "Summed cosines of the technologies among the k nearest reference terms"),
)
TERM_FEATURES = _table(
    "term_features",
    "one row per term: what the ranker reads; see ranking/signals.py",
    "term_id",
    *(_TERM_ID, _TERM, _WORDS, _STANDALONE),
    *((name, "double", f"The signal `{name}`") for name in ("cues", "wholeness", "spread", "wording")),
    ("features", "binary", "Packed (column, value) pairs of its hashed words and contexts"),
    ("head_phrases", "bigint", "Phrases with the same head word"),
    ("head_cued", "bigint", "Those of them that a cue word ever follows"),
    public=False,
)
RANKER = _table(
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
RANKER_SCORES = _table(
    "ranker_scores",
    "one row per term; the `part_` columns sum to `score`",
    "term_id",
    *(_TERM_ID, _SCORE, _TERM_SCORE),
    ("part_cues", "double", "Cue words go with it or with its head word, or it has an acronym"),
    ("part_wholeness", "double", "It stands alone, rather than as a fragment of a longer phrase"),
    ("part_spread", "double", "Many documents mention it"),
    ("part_wording", "double", "It is not a lone word, nor worded like boilerplate, a title or a clause"),
    ("part_meaning", "double", "Its words and their meaning resemble those of the seed technologies"),
    ("part_context", "double", "The words around it resemble those around likely technologies"),
    ("part_labels", "double", "It resembles the labelled technologies more than the other labelled terms"),
    ("part_repeats", "double", "It does not repeat a better term, or it replaces its own fragment"),
)
SCORED_TERMS = _table(
    "scored_terms",
    "one row per term: the result",
    "term_id",
    _TERM,
    _TERM_ID,
    ("rank", "bigint", "From 1, by `score` and then `term_id`"),
    _SCORE,
    ("is_technology", "boolean", "The user's own label, else whether `score` reaches the ranker's threshold"),
    _TERM_SCORE,
    ("knn_score", "double", "The paper's score, for the first window and the first k"),
    *(_C_VALUE, _TF_IDF, _FREQUENCY, _DOCUMENTS),
    ("label", "string", "The user's own label, or null; it does not pin the rank"),
    _RUN_ID,
)
RANK_HISTORY = _table(
    "rank_history",
    "one row per run that ranked, and term in its top 5,000",
    "run_id term_id",
    *(_RUN_ID, _TERM_ID, _TERM, ("rank", "bigint", "Its rank then"), _SCORE, _DOCUMENTS),
)
RUNS = _table(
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
