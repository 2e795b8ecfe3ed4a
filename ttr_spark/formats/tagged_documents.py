"""What the readers of CoNLL-U and vertical files share: a word a line, between marks that part documents."""

import posixpath
import unicodedata
from collections.abc import Iterator

from ttr_spark.formats.decoding import storable
from ttr_spark.formats.fields import make_record
from ttr_spark.formats.records import MAX_RECORD_CHARACTERS, Record, Reject, too_large
from ttr_spark.formats.years import parse_year
from ttr_spark.text.tagged import TaggedText, Word


class TaggedDocuments:
    """The document that is being read. `details` takes its id, title and year."""

    def __init__(self, file_name: str) -> None:
        self._file_id = posixpath.splitext(file_name)[0]
        self._position = 0
        self._start()

    def _start(self) -> None:
        self.text = TaggedText()
        self.details: dict[str, str] = {}
        self._problem = ""

    def add(self, form: str, tag: str, lemma: str, touches_next: bool = False) -> None:
        form = unicodedata.normalize("NFC", storable(form)).strip()
        if form and self.text.characters <= MAX_RECORD_CHARACTERS:
            self.text.add(Word(form, storable(tag), storable(lemma), touches_next))

    def refuse(self, number: int, line: str, remedy: str) -> None:
        self._problem = self._problem or f"Line {number}, {line[:60].strip()!r}, is no tagged word. {remedy}"

    def finish(self) -> Iterator[Record | Reject]:
        self.text.end_paragraph()
        if self.text.paragraphs or self._problem or self.details.get("id"):
            self._position += 1
            yield self._record()
        self._start()

    def _record(self) -> Record | Reject:
        if self._problem:
            return Reject(self._position, "bad_line", self._problem)
        if self.text.characters > MAX_RECORD_CHARACTERS:
            return too_large(self._position)
        details = self.details
        return make_record(
            self._position,
            details.get("id") or (self._file_id if self._position == 1 else ""),
            details.get("title", "") if self.text.paragraphs else "",
            parse_year(details.get("year") or details.get("date", "")),
            "\n\n".join(text for text, _ in self.text.paragraphs),
            is_named_by_file=not details.get("id"),
            tagged=self.text.paragraphs,
        )
