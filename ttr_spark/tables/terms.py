"""The tables from mentions to context vectors."""

from ttr_spark.tables import columns as c
from ttr_spark.tables.definition import declare
from ttr_spark.vectors.windows import MAX_SIZE, offset_column

MENTIONS = declare(
    "mentions",
    "one row per occurrence of a candidate",
    "text_id paragraph sentence token words",
    c.TEXT_ID,
    c.PARAGRAPH,
    c.SENTENCE,
    ("token", "int", "Number of its first token in the sentence, from 0"),
    c.WORDS,
    ("char_start", "int", "Start in the sentence's text, in code points from 0"),
    ("char_end", "int", "End in the sentence's text, exclusive"),
    c.FORM_ID,
    c.FORM,
    ("spelling", "string", "The words as written, less a sentence's capital; null if the same as `form`"),
    c.TAGS,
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
INDEX_VECTORS = declare(
    "index_vectors",
    "one row per context element: a word with a tag",
    "element_id",
    ("element_id", "bigint", "Hash of the word (upper 48 bits) and the tag (lower 16)"),
    ("word", "string", "The lower-cased word, or its lemma"),
    ("tag", "string", "Its part-of-speech tag"),
    ("positions", "array<int>", "Places of the non-zero entries, from 0"),
    ("signs", "array<int>", "The entries, +1 or -1"),
)
FORMS = declare(
    "forms",
    "one row per candidate form, however rare",
    "form_id",
    *(c.FORM_ID, c.FORM, c.KEY, c.SPELLING, c.TAGS, c.WORDS, c.FREQUENCY, c.STANDALONE),
    public=False,
)
ACRONYMS = declare(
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
VARIANTS = declare(
    "variants",
    "one row per form that belongs to a term",
    "form_id",
    *(c.TERM_ID, c.TERM, c.FORM_ID, c.FORM, c.KEY, c.SPELLING, c.TAGS, c.WORDS, c.FREQUENCY, c.STANDALONE),
    ("term_key", "string", "The key that `term_id` hashes"),
    ("link", "string", "Why it belongs: `spelling`, `acronym` or `thesaurus`"),
    ("shown", "boolean", "The one form of its term that gives it its words and tags"),
)
DOCUMENT_TERMS = declare(
    "document_terms",
    "one row per document and term in it; `scored_terms` says which are technologies",
    "doc_id term_id",
    c.DOC_ID,
    c.TEXT_ID,
    ("year", "int", "The document's year"),
    c.TERM_ID,
    c.FREQUENCY,
    ("spelled_out", "bigint", "Those of them that are not by a linked acronym"),
)
TERMS = declare(
    "terms",
    "one row per term",
    "term_id",
    *(c.TERM_ID, c.TERM, c.WORDS, c.TAGS, c.FREQUENCY, c.STANDALONE, c.DOCUMENTS, c.C_VALUE, c.TF_IDF),
)
CONTEXT_COUNTS = declare(
    "context_counts",
    "one row per term",
    "term_id",
    c.TERM_ID,
    ("entries", "binary", "Packed (offset, element_id, count) triples; see vectors/counts.py"),
    public=False,
)
CONTEXT_VECTORS = declare(
    "context_vectors",
    "one row per term and window",
    "term_id window",
    c.TERM_ID,
    c.WINDOW,
    ("positions", "array<int>", "Places of the non-zero entries, rising from 0"),
    ("weights", "array<bigint>", "The entries"),
)
