"""The tables from records to sentences."""

from ttr_spark.tables import columns as c
from ttr_spark.tables.definition import declare

RECORDS = declare(
    "records",
    "one row per record read, duplicates and rejects too",
    "source run_id position",
    c.SOURCE,
    c.POSITION,
    c.TEXT_ID,
    ("record_id", "string", "The record's own id, else its file name and a hash of its text"),
    c.TITLE,
    ("year", "int", "Year of publication"),
    ("paragraphs", "array<string>", "The title, then the text in bounded pieces"),
    c.REASON,
    c.DETAIL,
    ("stamp", "string", "The file's size and time when it was read"),
    ("reader", "string", "Fingerprint of the settings that it was read with"),
    c.RUN_ID,
    ("characters", "int", "Length of the paragraphs"),
    ("language", "string", "Code of its language, if that can be told"),
    ("doi", "string", "In lower case"),
    ("links", "array<string>", "What it would share with a duplicate, as `kind:value`"),
    ("facets", "array<string>", "As `facet:value`"),
    ("headings", "array<string>", "If the file marks sections: the heading of one that a paragraph starts"),
    ("tagging", "array<string>", "If the file is tagged: each paragraph's sentences, as JSON"),
    public=False,
)
REJECTS = declare(
    "rejects",
    "one row per record or file that could not be used",
    "",
    c.SOURCE,
    c.POSITION,
    c.REASON,
    c.DETAIL,
)
REMOVALS = declare(
    "removals",
    "one row per record that `ttr remove` keeps out",
    "doc_id",
    ("doc_id", "string", "The id as it was given"),
    ("record_id", "string", "The id of the records that are kept out"),
    ("text_id", "bigint", "Set if only the one with this text is, as `doc_id` has a `~`"),
    ("removed_by", "string", "Who removed it"),
    ("removed_at", "timestamp", "When"),
)
DOCUMENTS = declare(
    "documents",
    "one row per document, with its duplicates merged",
    "doc_id",
    ("doc_id", "string", "The least id that its text has; documents that share one get `~` and a hash"),
    c.TEXT_ID,
    c.TITLE,
    ("year", "int", "The earliest year among its copies"),
    c.SOURCE,
    ("copies", "bigint", "Records that are this document"),
    ("doi", "string", "The least DOI among its copies, in lower case"),
    ("record_ids", "array<string>", "The ids of its copies"),
    ("merged_by", "array<string>", "What joined copies that differ: `id`, `doi`, `family` or `text`"),
    (
        "facets",
        "array<string>",
        "Those of all copies, as `facet:value`; `document_facets` is easier to query",
    ),
)
DOCUMENT_FACETS = declare(
    "document_facets",
    "one row per document and its organisation, country or class",
    "doc_id facet value",
    c.DOC_ID,
    c.FACET,
    c.FACET_VALUE,
)
PARAGRAPHS = declare(
    "paragraphs",
    "one row per paragraph that is left after cleaning",
    "text_id paragraph",
    c.TEXT_ID,
    c.PARAGRAPH,
    ("section", "int", "Number of its section in the document; 0 before the first heading"),
    ("heading", "string", "The section's heading"),
    ("text", "string", "The cleaned text"),
    ("tagging", "string", "The tags that a CoNLL-U or vertical file gave; not public"),
)
SENTENCES = declare(
    "sentences",
    "one row per sentence",
    "text_id paragraph sentence",
    c.TEXT_ID,
    c.PARAGRAPH,
    c.SENTENCE,
    ("char_start", "int", "Start of the sentence in its paragraph"),
    ("text", "string", "The sentence"),
    ("tokens", "array<string>", "Its tokens, as written"),
    ("tags", "array<string>", "Their part-of-speech tags"),
    ("lemmas", "array<string>", "Their lemmas, in lower case"),
    ("offsets", "array<int>", "Their starts in `text`, in code points from 0"),
)
