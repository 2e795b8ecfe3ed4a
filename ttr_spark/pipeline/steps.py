"""The steps that a scheduler may run apart."""

# Each with the table that ends it.
STEPS = {
    "ingest": "document_facets",
    "annotate": "sentences",
    "extract": "terms",
    "vectorise": "context_vectors",
    "score": "scored_terms",
}
