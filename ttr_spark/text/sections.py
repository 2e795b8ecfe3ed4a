"""A document's sections and paragraphs, and which of them are no part of its running text (RD-TEC 3)."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_NUMBER = r"(?:\d{1,2}(?:\.\d{1,2}){0,3}\.?|[IVX]{1,4}\.)"
_REFERENCES = r"references(?: cited)?|bibliography|literature cited|works cited"
_THANKS = r"acknowledge?ments?|funding"
_USUAL = (
    r"abstract|introduction|background|related work|(?:materials and )?methods|results(?: and discussion)?"
    r"|discussion|conclusions?|summary|appendix(?: \w{1,3})?|claims|detailed description"
)
# After a sentence or a blank line: otherwise it is a wrapped line that happens to start with a number.
_HEADING = re.compile(
    rf"""\n(?=[\#\dA-Z])(?:
        \#{{1,6}}\ +(?P<marked>[^\n]{{1,200}})
      | (?:{_NUMBER}\ +)?(?P<usual>(?i:{_USUAL.replace(" ", "[ ]")}))[:.]?
      | (?:(?<=[.!?\n]\n)|(?<=[.!?\n]\ \n)){_NUMBER}\ +(?P<numbered>[A-Z][^\n.,;=]{{2,70}})(?=\n+[A-Z\d])
    )\ *(?=\n)""",
    re.VERBOSE,
)
# Text from a PDF often runs on after these.
_BACK_MATTER = re.compile(
    rf"\n(?=[#\dA-Z])(?:#{{1,6}} +|(?:\d{{1,4}} +)?(?:{_NUMBER} +)?)(?=[A-Z])"
    rf"(?P<heading>(?i:(?P<references>{_REFERENCES})|{_THANKS}))[:.]?(?= *\n| +[A-Z\d\[\\(])"
)
_IS_BACK_MATTER = re.compile(rf"(?:{_NUMBER} +)?(?:{_REFERENCES}|{_THANKS})[:.]?", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_GRATITUDE = re.compile(r"thank|grat[ei]|indebted|support|fund(?:ed|ing)|sponsor|grant", re.IGNORECASE)
# A list of references never goes so far without a year.
_LONGEST_REFERENCE = 1200
_LONGEST_THANKS = 2500


class Paragraph(NamedTuple):
    section: int
    heading: str | None
    text: str
    is_back_matter: bool = False


class _Cut(NamedTuple):
    """Where a section starts, and where its own text does."""

    start: int
    body: int
    heading: str
    is_back_matter: bool = False


def marked_sections(paragraphs: Sequence[str], headings: Sequence[str | None]) -> Iterator[Paragraph]:
    """For a file that says where its sections start."""
    section, heading = 0, None
    for text, starts in zip(paragraphs, headings, strict=True):
        if starts is not None:
            section, heading = section + 1, starts[:200] or None
        yield Paragraph(section, heading, text, bool(heading and _IS_BACK_MATTER.fullmatch(heading)))


def find_sections(paragraphs: Sequence[str]) -> Iterator[Paragraph]:
    """The paragraphs, cut again at headings. A heading is the first paragraph of its section."""
    text = "\n\n" + "\n\n".join(paragraphs) + "\n\n"
    cuts = [_Cut(0, 0, ""), *_find_cuts(text)]
    for section, (cut, end) in enumerate(zip(cuts, [*(c.start for c in cuts[1:]), len(text)], strict=True)):
        for piece in (cut.heading, *text[cut.body : end].split("\n\n")):
            if piece := piece.strip():
                yield Paragraph(section, cut.heading or None, piece, cut.is_back_matter)


def whole_paragraphs(paragraphs: Sequence[str]) -> Iterator[Paragraph]:
    """Uncut and uncleaned, each in the section in which it starts."""
    cuts = iter(_find_cuts("\n\n" + "\n\n".join(paragraphs) + "\n\n"))
    section, heading, start, following = 0, None, 2, next(cuts, None)
    for text in paragraphs:
        while following and following.start <= start:
            section, heading, following = section + 1, following.heading or None, next(cuts, None)
        yield Paragraph(section, heading, text)
        start += len(text) + 2


def _find_cuts(text: str) -> list[_Cut]:
    cuts: list[_Cut] = []
    in_references = False
    found = {match.start(): match for pattern in (_HEADING, _BACK_MATTER) for match in pattern.finditer(text)}
    for start, match in sorted(found.items()):
        is_inside = bool(cuts) and start <= cuts[-1].start
        if match.re is _HEADING:
            if is_inside and in_references and match["numbered"]:  # The number is an entry's.
                continue
            new = [_Cut(start, match.end(), match[match.lastgroup or 0].strip(" #"))]
        elif end := _end_of_back_matter(text, match):
            new = [_Cut(start, match.end(), match["heading"], True), _Cut(end, end, "")]
            in_references = bool(match["references"])
        else:
            continue
        cuts[len(cuts) - is_inside :] = new
    return cuts


def _is_thanks(text: str, heading: re.Match[str]) -> bool:
    """Protocols send acknowledgements too, and funding may be a paper's subject."""
    is_run_in = text[heading.end() : heading.end() + 3].lstrip(" ")[:1] != "\n"
    if not is_run_in and heading["heading"].lower() != "funding":
        return True
    return heading.start() > len(text) / 2 and bool(
        _GRATITUDE.search(text, heading.end(), heading.end() + 400)
    )


def _end_of_back_matter(text: str, heading: re.Match[str]) -> int | None:
    """At the latest; None if this is some other use of the word, as in a table of contents."""
    end = heading.end()
    if not heading["references"]:
        if not _is_thanks(text, heading):
            return None
        blank_line = text.find("\n\n", end + 4, end + _LONGEST_THANKS)
        is_last = len(text) - end < _LONGEST_THANKS
        return len(text) if is_last else blank_line if blank_line > 0 else _line_end(text, end + 4)
    first_year = _YEAR.search(text, end, end + _LONGEST_REFERENCE // 2)
    is_run_in = text[end : end + 3].lstrip(" ")[:1] != "\n"
    if not first_year or (heading.start() < len(text) / 4 and (is_run_in or len(text) > 5000)):
        return None
    stop = _BACK_MATTER.search(text, end)
    limit = stop.start() if stop else len(text)
    while year := _YEAR.search(text, end, min(limit, end + _LONGEST_REFERENCE)):
        end = year.end()
    return limit if limit - end < _LONGEST_REFERENCE // 2 else _line_end(text, end)


def _line_end(text: str, place: int) -> int:
    end = text.find("\n", place, place + _LONGEST_REFERENCE)
    return end if end > 0 else place
