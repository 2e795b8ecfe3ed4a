"""Read tagged sentences from CoNLL-U, with hyphenated words as one token."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ttr_spark.errors import TtrError
from ttr_spark.text.tagged import Word, join_hyphenated

_COLUMNS = 10


class TaggedSentence(NamedTuple):
    """Three lists of one length. A lemma that the file does not give is the empty string."""

    words: list[str]
    tags: list[str]
    lemmas: list[str]


def read_conllu(path: Path) -> list[TaggedSentence]:
    """The sentences of a CoNLL-U file, plain or gzipped, with the tags of its XPOS column."""
    try:
        sentences = [_to_sentence(join_hyphenated(words)) for words in _parse(path)]
    except UnicodeDecodeError as error:
        raise TtrError(f"{path} is not UTF-8 text. Save it as UTF-8, as CoNLL-U requires.") from error
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise TtrError(f"Cannot read {path}: {reason}. Give the path of a whole CoNLL-U file.") from error
    if not sentences:
        raise TtrError(f"{path} holds no sentences. Give a CoNLL-U file with one word a line.")
    return sentences


def _parse(path: Path) -> Iterator[list[Word]]:
    with path.open("rb") as file:
        is_gzipped = file.read(2) == b"\x1f\x8b"
    words: list[Word] = []
    with (gzip.open if is_gzipped else open)(path, "rt", encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, start=1):
            if not line.strip():
                if words:
                    yield words
                words = []
            elif not line.startswith("#") and (word := _parse_word(line, path, number)):
                words.append(word)
    if words:
        yield words


def _parse_word(line: str, path: Path, number: int) -> Word | None:
    """The word on a line, or None for a multiword token ("3-4") or an empty node ("3.1")."""
    fields = line.rstrip("\n").split("\t")
    if len(fields) != _COLUMNS:
        raise TtrError(
            f"{path}, line {number}: found {len(fields)} columns, but CoNLL-U has {_COLUMNS}. "
            "Separate them with tabs, and write _ in empty ones."
        )
    index, form, lemma, _, tag, *_, misc = fields
    if not index.replace("-", "", 1).replace(".", "", 1).isdecimal() or not form:
        raise TtrError(
            f"{path}, line {number}: a line must start with a word's number and its form, "
            f"but has {index[:20]!r} and {form[:20]!r}. Correct or remove it."
        )
    if not index.isdecimal():
        return None
    if tag in ("_", ""):
        raise TtrError(
            f"{path}, line {number}: {form[:20]!r} has no tag in the XPOS column (the fifth). "
            "Use a treebank with Penn tags there."
        )
    return Word(form, tag, "" if lemma == "_" != form else lemma, "SpaceAfter=No" in misc)


def _to_sentence(words: list[Word]) -> TaggedSentence:
    return TaggedSentence([w.form for w in words], [w.tag for w in words], [w.lemma for w in words])
