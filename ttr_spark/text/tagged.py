"""Text that comes with its tags, and so skips the annotator."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ttr_spark.text.paragraphs import MAX_PARAGRAPH_CHARACTERS

_HYPHENS = ("-", "\u2010", "\u2011")
_LONGEST_SENTENCE = 1000


class Word(NamedTuple):
    """A lemma that the file does not give is the empty string."""

    form: str
    tag: str
    lemma: str
    touches_next: bool


def join_hyphenated(words: list[Word]) -> list[Word]:
    """Undo the treebanks' split at hyphens, so that their tokens are the tokeniser's."""
    joined = []
    first = 0
    while first < len(words):
        last = first
        while _is_hyphenated(words[last : last + 3]):
            last += 2
        form, tag, lemma, touches_next = words[last]
        if last > first:
            stem = "".join(word.form for word in words[first:last])
            following = words[last + 1].tag if last + 1 < len(words) else ""
            is_modifier = tag == "NN" and following.startswith(("NN", "JJ"))
            if is_modifier or not tag.startswith(("NN", "CD")):
                tag, lemma = "JJ", lemma and form
            form, lemma = stem + form, lemma and stem + lemma
        joined.append(Word(form, tag, lemma, touches_next))
        first = last + 1
    return joined


def _is_hyphenated(words: list[Word]) -> bool:
    if len(words) < 3 or words[1].form not in _HYPHENS:
        return False
    left, hyphen, right = words
    return left.touches_next and hyphen.touches_next and left.form[-1].isalnum() and right.form[0].isalnum()


class TaggedText:
    """Collects a document's words as paragraphs of bounded length, each with its tagging as JSON."""

    def __init__(self) -> None:
        self.paragraphs: list[tuple[str, str]] = []
        self.characters = 0
        self._words: list[Word] = []
        self._sentences: list[tuple[Any, ...]] = []
        self._text = ""

    def add(self, word: Word) -> None:
        self.characters += len(word.form) + 1
        self._words.append(word)
        if len(self._words) >= _LONGEST_SENTENCE:
            self.end_sentence()

    def glue(self) -> None:
        if self._words:
            self._words[-1] = self._words[-1]._replace(touches_next=True)

    def end_sentence(self) -> None:
        words, self._words = join_hyphenated(self._words), []
        if not words:
            return
        text, offsets = "", []
        for word in words:
            offsets.append(len(text))
            text += word.form + " " * (not word.touches_next)
        if len(self._text) + len(text) > MAX_PARAGRAPH_CHARACTERS:
            self.end_paragraph()
        tokens, tags = [word.form for word in words], [word.tag for word in words]
        lemmas = [(word.lemma or word.form).lower() for word in words]
        self._sentences.append((len(self._text), tokens, tags, lemmas, offsets))
        self._text += text.rstrip() + " "

    def end_paragraph(self) -> None:
        self.end_sentence()
        if self._sentences:
            self.paragraphs.append((self._text.rstrip(), json.dumps(self._sentences, ensure_ascii=False)))
        self._sentences, self._text = [], ""


def read_tagging(paragraphs: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Rows of `paragraphs` to rows of `sentences`."""
    for row in paragraphs:
        for number, (start, tokens, tags, lemmas, offsets) in enumerate(json.loads(row["tagging"])):
            text = row["text"][start : start + offsets[-1] + len(tokens[-1])]
            place = {"sentence": number, "char_start": start, "text": text}
            yield row | place | {"tokens": tokens, "tags": tags, "lemmas": lemmas, "offsets": offsets}
