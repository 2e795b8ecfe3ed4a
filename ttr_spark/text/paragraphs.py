"""Cutting a document into paragraphs of bounded length, the unit that annotators work on."""

import re
import unicodedata
from collections.abc import Iterator

MAX_PARAGRAPH_CHARACTERS = 4000

_LIGATURES = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# In order: a soft hyphen at a line end takes the line end with it, which mends the word.
_REPLACEMENTS = {
    "\x85": "\n",
    "\u2028": "\n",
    "\u2029": "\n\n",
    "\xad\n": "",
    "\xad": "",
    **_LIGATURES,
}
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_NOT_SPACE = re.compile(r"\S")
_SENTENCE_END = r"""[.!?](?<!\b[A-Za-z]\.)(?<!\b(?:al|cf|vs|Eq|No|Dr)\.)(?<!\bFig\.)["'”’)\]]?"""
# Best first. The greedy start makes each pattern find its last match in the window.
_BOUNDARIES = [
    re.compile(f"(?s).+{boundary}")
    for boundary in (rf"{_SENTENCE_END}(?=[ \t]*+\n)", rf"{_SENTENCE_END}(?=\s)", r"(?=\s)")
]


def cut_paragraphs(title: str | None, text: str) -> list[str]:
    """The title, then the text cut at blank lines and into at most 4,000 characters a piece."""
    title = " ".join(_normalise(title or "").split())
    blocks = [title, *_BLANK_LINE.split(_without_title(_normalise(text), title))]
    return [piece for block in blocks for piece in _cut_to_length(block.strip())]


def _normalise(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    for old, new in _REPLACEMENTS.items():
        # Looking for one character is many times faster than a `replace` that finds nothing.
        if old[0] in text:
            text = text.replace(old, new)
    return unicodedata.normalize("NFC", text)


def _without_title(text: str, title: str) -> str:
    """Drop a repeat of the title, unless the first sentence only happens to begin with its words."""
    if not title:
        return text
    length = title.count(" ") + 1
    words = text.split(maxsplit=length)
    opening, rest = " ".join(words[:length]), "".join(words[length:])
    if opening.casefold().rstrip(".:") != title.casefold().rstrip(".:"):
        return text
    gap = text[len(text[: len(text) - len(rest)].rstrip()) : len(text) - len(rest)]
    runs_on = rest[:1].islower() or rest.startswith("(")
    return text if runs_on and "\n" not in gap and not opening.endswith((".", ":", "?", "!")) else rest


def _cut_to_length(block: str) -> Iterator[str]:
    start = 0
    while len(block) - start > MAX_PARAGRAPH_CHARACTERS:
        end = limit = start + MAX_PARAGRAPH_CHARACTERS
        for boundary in _BOUNDARIES:
            if match := boundary.match(block, start, limit + 1):
                end = match.end()
                break
        yield block[start:end].rstrip()
        following = _NOT_SPACE.search(block, end)
        start = following.start() if following else len(block)
    if start < len(block):
        yield block[start:]
