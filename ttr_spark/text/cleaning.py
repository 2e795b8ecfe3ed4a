"""A record's paragraphs to those that are annotated: as the RD-TEC paper cleans them, and as exports need."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from ttr_spark.text.markup import without_code_blocks, without_markup
from ttr_spark.text.model_file import load_model, shipped_model
from ttr_spark.text.notices import without_notices
from ttr_spark.text.sections import Paragraph, find_sections, marked_sections, whole_paragraphs

# Raise this when the same record gives other paragraphs.
CLEANING_VERSION = 1

_LABEL = r"(?:Figure|FIGURE|Fig\.|Table|TABLE) ?[A-Z]?\d{1,3}(?:\.\d{1,2})?[a-z]?"
_SENTENCE = r"(?:[^\n.]|\.(?=\S)){1,300}\.?"
_CAPTION_PARAGRAPH = re.compile(rf"{_LABEL} ?[:.|–—-]\s+[A-Z(].{{0,1000}}", re.DOTALL)
# Not "as shown in Figure 2: The ...", nor a wrapped line that starts "Table 2. The ...".
_CAPTION = re.compile(
    rf"{_LABEL}(?: ?: +[A-Z]{_SENTENCE}|(?P<stop>\.) +[A-Z]{_SENTENCE})",
)
_CITES = re.compile(r"(?:\b(?:[Ii]n|[Ss]ee|of|to|and|by|from|on|at)|[(,])\s*$")
_OPENERS = "The|This|These|There|That|We|Our|In|It|If|For|Note|See|An?|As|All|Although|Since|Available|Here"
_FOOTNOTE = re.compile(
    rf"\n(?:\d{{1,2}}(?:{_OPENERS}) |\d{{1,2}}https?:|[¹²³⁴-⁹†‡]+ ?[A-Zh]|\[\^\w+\]:)[^\n]{{0,600}}"
)
# "(12a)", "( 6, 7 )" and "(10; 10')", but no year, and not Cu (111), (3D) or (13C).
_NUMERAL = r"(?!19\d\d|20\d\d)\d{1,4} ?[A-Za-z]?['′’″]{0,2}"
_NUMERALS = re.compile(
    rf"\((?:(?<=[a-z]{{3}} \()|(?<=[a-z]{{4}}\()(?=\d\d))(?![2-6][DG]\)|13C|1H|15N) ?{_NUMERAL}"
    rf"(?: ?(?:[,;–-]|and|to) ?{_NUMERAL}){{0,20}} ?\)"
)
_LINE_END_HYPHEN = re.compile(r"-(?<=[^\W\d_]-)( *\n *| )([a-z]{2,40})")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_SUSPENDED = re.compile(r"and|or|to|vs|versus|nor")
_COMPOUND_STARTS = re.compile(r"self|non|well|high|low|real|long|short|large|small|full|half|cross|two|three")
_COMPOUND_ENDS = re.compile(
    r"based|driven|like|free|specific|dependent|independent|oriented|scale|level|state"
)


def prepare_paragraphs(
    paragraphs: Sequence[str], headings: Sequence[str | None] | None, *, clean: bool
) -> Iterator[tuple[int, Paragraph]]:
    """With their numbers, which are given before any is dropped."""
    if headings is not None:
        found = marked_sections(paragraphs, headings)
    else:
        found = find_sections(without_code_blocks(paragraphs)) if clean else whole_paragraphs(paragraphs)
    if not clean:
        yield from enumerate(found)
        return
    mender, number = _Mender(paragraphs), 0
    for paragraph in found:
        text = "" if paragraph.is_back_matter else _without_asides(paragraph.text)
        text = mender.join_broken_words(_without_numerals(without_notices(without_markup(text))))
        # Markup may have held paragraphs of its own.
        pieces = [piece for piece in map(str.strip, text.split("\n\n")) if piece]
        yield from enumerate((paragraph._replace(text=piece) for piece in pieces), number)
        number += max(1, len(pieces))


def _without_asides(text: str) -> str:
    if "Fig" in text or "Table" in text or "FIG" in text or "TABLE" in text:
        text = "" if _CAPTION_PARAGRAPH.fullmatch(text) else _CAPTION.sub(_drop_caption, text)
        text = text.replace("\n\n", "\n")
    return _FOOTNOTE.sub("", "\n" + text).removeprefix("\n")


def _drop_caption(caption: re.Match[str]) -> str:
    before = caption.string[max(0, caption.start() - 12) : caption.start()]
    starts_line = not before or before.replace(" ", "").endswith(".\n")
    return caption[0] if _CITES.search(before) or (caption["stop"] and not starts_line) else ""


def _without_numerals(text: str) -> str:
    text, count = _NUMERALS.subn("\0", text)
    return text.replace(" \0", "").replace("\0", "") if count else text


@cache
def _known_words() -> frozenset[str]:
    return frozenset[str]().union(*load_model(shipped_model())[1].plain_forms.values())


def _is_word(word: str) -> bool:
    stems = (word.removesuffix(ending) for ending in ("", "s", "ing"))
    return any(len(stem) > 2 and stem in _known_words() for stem in stems)


class _Mender:
    """Joins the words that a line's end broke. Its other spellings decide, then the tagger's words."""

    def __init__(self, paragraphs: Sequence[str]) -> None:
        self._paragraphs = paragraphs

    @cached_property
    def _words(self) -> set[str]:
        pieces = {piece for paragraph in self._paragraphs for piece in paragraph.lower().split()}
        return {piece.strip(".,;:()\"'") for piece in pieces}

    def join_broken_words(self, text: str) -> str:
        return _LINE_END_HYPHEN.sub(self._join, text)

    def _join(self, hyphen: re.Match[str]) -> str:
        gap, end = hyphen.groups()
        before = hyphen.string[max(0, hyphen.start() - 40) : hyphen.start()].lower()
        last_word = _LAST_WORD.search(before)
        start = last_word[0] if last_word else ""
        if start + end in self._words:
            return end
        if "\n" not in gap or _SUSPENDED.fullmatch(end):
            return hyphen[0]
        is_compound = (
            f"{start}-{end}" in self._words
            or before.removesuffix(start).endswith("-")
            or hyphen.string[hyphen.end() : hyphen.end() + 1] == "-"
            or _COMPOUND_STARTS.fullmatch(start)
            or _COMPOUND_ENDS.fullmatch(end)
            or len(start) == 1
            or (len(start) > 3 and (start in self._words or _is_word(end)) and not _is_word(start + end))
        )
        return f"-{end}" if is_compound else end
