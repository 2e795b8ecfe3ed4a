"""Marking a workspace's technologies in new text, without Spark."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa

from ttr_spark.config.word_files import make_extractor, read_ngram_stop_words
from ttr_spark.query.lookup import Row, TermLookup
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.storage import read_bytes
from ttr_spark.terms.extractors import Ngrams
from ttr_spark.terms.keys import term_keys
from ttr_spark.terms.mentions import find_mentions
from ttr_spark.text.annotator import TextAnnotator, read_model
from ttr_spark.text.paragraphs import cut_paragraphs

MARKS = pa.schema(
    [
        *((name, pa.string()) for name in ("doc_id", "term")),
        *((name, pa.int64()) for name in ("term_id", "rank")),
        ("mention", pa.string()),
        *((name, pa.int32()) for name in ("paragraph", "char_start", "char_end")),
        ("text", pa.string()),
    ]
)
_PARAGRAPHS_AT_ONCE = 500


class Tagger:
    """A known phrase is marked however it is tagged; a lone word only if the run would have taken it."""

    def __init__(self, reader: WorkspaceReader, *, all_terms: bool) -> None:
        self._settings = settings = TermLookup(reader).settings
        own_model = settings.model and settings.annotator == "builtin"
        self._annotator = TextAnnotator(read_model(Path(str(settings.model))) if own_model else None)
        every_run = Ngrams((), max_words=settings.max_words, trim=(), clean_words=False)
        self._extractors = make_extractor(settings, read_ngram_stop_words(settings, read_bytes)), every_run
        self._known = reader.table(
            f"""SELECT key, min_by(s.term, rank) AS term, min_by(term_id, rank) AS term_id, min(rank) AS rank
                FROM variants JOIN scored_terms s USING (term_id)
                WHERE {all_terms} OR is_technology GROUP BY key"""
        )

    def tag(self, documents: Iterable[tuple[str, str | None, str]]) -> Iterator[tuple[Row, list[Row]]]:
        """Each paragraph of each (id, title, text), with its marks. In an overlap, the longest wins."""
        paragraphs: Iterator[Row] = (
            {"doc_id": doc_id, "paragraph": number, "text": paragraph}
            for doc_id, title, text in documents
            for number, paragraph in enumerate(cut_paragraphs(title, text))
        )
        while batch := list(islice(paragraphs, _PARAGRAPHS_AT_ONCE)):
            marks: list[list[Row]] = [[] for _ in batch]
            for found in self._find([paragraph["text"] for paragraph in batch]):
                paragraph, others = batch[found["row"]], marks[found.pop("row")]
                start, end = found["char_start"], found["char_end"]
                if all(end <= other["char_start"] or start >= other["char_end"] for other in others):
                    others.append(paragraph | found | {"mention": paragraph["text"][start:end]})
            for paragraph, own in zip(batch, marks, strict=True):
                yield paragraph, sorted(own, key=lambda mark: mark["char_start"])

    def _find(self, texts: list[str]) -> list[Row]:
        sentences = self._annotator.annotate(pa.array(texts, pa.string()))
        if not sentences.num_rows:
            return []
        # A mention carries these along: here its paragraph's row, and its sentence's start.
        placed = sentences.append_column("text_id", sentences["row"]).append_column(
            "paragraph", sentences["char_start"]
        )
        found, runs = (
            find_mentions(
                placed,
                extractor,
                min_characters=self._settings.min_characters,
                context_column="tokens",
                reach=0,
            )
            for extractor in self._extractors
        )
        mentions = pa.concat_batches([found, runs.filter(runs["words"].to_numpy() > 1)])
        shift = mentions["paragraph"].to_numpy()
        spans = {
            "key": term_keys(mentions["form"]) if self._settings.merge_variants else mentions["form"],
            "row": mentions["text_id"],
            "words": mentions["words"],
            **{name: mentions[name].to_numpy() + shift for name in ("char_start", "char_end")},
        }
        known = pa.table(spans).join(self._known, "key", join_type="inner")
        order = [("words", "descending"), ("rank", "ascending"), ("char_start", "ascending")]
        return known.sort_by(order).drop_columns(["key", "words"]).to_pylist()
