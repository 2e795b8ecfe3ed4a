"""What makes two records one document. Records that share a link are duplicates."""

import re
from hashlib import blake2b
from urllib.parse import unquote

from ttr_spark.formats.records import Record

LINK_KINDS = ("id", "doi", "family", "text")

_DOI = re.compile(r"\s*(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:? ?)?(10\.\d{1,9}/\S+?)\.?\s*", re.I)
_NO_FAMILY = frozenset({"", "0", "-", "-1", "na", "n/a", "nan", "null", "none", "unknown"})
_NO_ABSTRACT = re.compile(r"\bno abstract|\babstract\b.{0,40}\b(?:not |un)available", re.IGNORECASE)
_SHORTEST_OWN_TEXT = 50
_SHORTEST_OWN_TITLE_WORDS = 3
_LETTERS_AFTER_A_TITLE, _LETTERS_WITHOUT_ONE = 50, 200
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def find_doi(record: Record) -> str | None:
    found = _DOI.fullmatch(record.doi[:500]) or _DOI.fullmatch((record.id or "")[:500])
    return unquote(found[1]).lower() if found else None


def list_links(record: Record) -> list[str]:
    links = [f"id:{_digest(record.id or '', likeness)}" for likeness in _likenesses(record)]
    if doi := find_doi(record):
        links.append(f"doi:{doi}")
    if record.family.strip().casefold() not in _NO_FAMILY:
        links.append(f"family:{_digest(record.family.strip())}")
    # Under any title: a continued patent is often renamed.
    text = " ".join(record.text.split())
    if len(text) >= _SHORTEST_OWN_TEXT and not _NO_ABSTRACT.search(text, 0, 100):
        links.append(f"text:{_digest(text)}")
    return links


def _likenesses(record: Record) -> list[str]:
    """An id may be just a row's number, so the title or the opening must agree too."""
    if record.id is None or record.is_named_by_file:
        return []
    title = record.title or ""
    opening = _letters(record.text[:1000])[: _LETTERS_AFTER_A_TITLE if title else _LETTERS_WITHOUT_ONE]
    is_telling = len(_NOT_ALPHANUMERIC.sub(" ", title).split()) >= _SHORTEST_OWN_TITLE_WORDS
    return [_letters(title) if is_telling else f"{_letters(title)} {opening}"]


def _letters(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text).casefold()


def _digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).hexdigest()
