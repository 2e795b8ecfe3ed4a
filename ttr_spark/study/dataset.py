"""A corpus as the RD-TEC is distributed: terms, sentences with a term marked, and each document's terms."""

from pathlib import Path

from ttr_spark.formats.export import write_csv
from ttr_spark.query.files import check_top, new_file
from ttr_spark.query.reader import WorkspaceReader


def _escaped(text: str) -> str:
    return f"replace(replace(replace({text}, '&', '&amp;'), '<', '&lt;'), '>', '&gt;')"


_QUERIES = {
    "terms.csv": """
        SELECT term, term_id, rank, score, label, f.* EXCLUDE term_id
        FROM chosen JOIN term_frequencies f USING (term_id) ORDER BY rank""",
    "document_terms.csv": """
        SELECT doc_id, term_id, term, d.frequency FROM document_terms d JOIN chosen USING (term_id)
        ORDER BY doc_id, rank""",
    "sentences.csv": f"""
        SELECT term_id, doc_id, section, paragraph, sentence,
            {_escaped("s.text[:m.char_start]")} || '<term id="' || term_id || '">'
            || {_escaped("s.text[m.char_start + 1:char_end]")} || '</term>'
            || {_escaped("s.text[char_end + 1:]")} AS text
        FROM chosen JOIN variants USING (term_id) JOIN mentions m USING (form_id)
        JOIN sentences s USING (text_id, paragraph, sentence) JOIN paragraphs USING (text_id, paragraph)
        JOIN documents USING (text_id) ORDER BY doc_id, paragraph, sentence, token, m.words""",
}


def export_dataset(reader: WorkspaceReader, folder: Path, top: int | None, all_terms: bool) -> dict[str, int]:
    """The rows of each file."""
    check_top(top)
    wanted = "true" if all_terms else "is_technology"
    chosen = f"WITH chosen AS (FROM scored_terms WHERE {wanted} ORDER BY rank LIMIT {top or 2**40})"
    counts = {}
    for name, query in _QUERIES.items():
        with new_file(reader, folder / name) as stream:
            counts[name] = write_csv(reader.stream(f"{chosen} {query}"), stream)
    return counts
