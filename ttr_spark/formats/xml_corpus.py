"""Articles in PubMed's XML, JATS, GROBID's TEI and the ACL ARC's XML."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO
from xml.etree.ElementTree import Element

from ttr_spark.formats.decoding import decode
from ttr_spark.formats.facets import list_facets
from ttr_spark.formats.fields import make_record
from ttr_spark.formats.records import Columns, Record, Reject
from ttr_spark.formats.xml_elements import read_elements
from ttr_spark.formats.years import parse_year

_ROOT = re.compile(
    r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>\s*)*+<(?:\w+:)?([\w.-]+)", re.S
)
_PARAGRAPHS = frozenset({"p", "AbstractText", "Paragraph"})
_HEADINGS = frozenset({"title", "head", "SectionTitle"})
# Not running text. What follows one of these in its paragraph is.
_ASIDES = """
    ref-list listBibl ack fn fn-group note fig figure table table-wrap caption supplementary-material
    formula disp-formula inline-formula math tex-math label
"""
_SKIPPED = frozenset(_ASIDES.split())
_SKIPPED_TYPES = frozenset({"bibr", "fn", "foot", "acknowledgement"})


@dataclass(frozen=True)
class Schema:
    """Paths from a record's element. They are best first, but for `text` and the facets, which take all."""

    roots: tuple[str, ...]
    records: tuple[str, ...]
    id: tuple[str, ...]
    title: tuple[str, ...]
    text: tuple[str, ...]
    year: tuple[str, ...] = ()
    doi: tuple[str, ...] = ()
    address: tuple[str, ...] = ()
    organisation: tuple[str, ...] = ()
    country: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()

    def recognises(self, head: bytes, columns: Columns) -> bool:
        root = _ROOT.match(decode(head))
        return root is not None and root[1] in (*self.roots, *self.records)

    def read(self, name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record | Reject]:
        for position, article in enumerate(read_elements(stream, self.records), 1):
            id = next(_values(article, self.id), "")
            sections = _sections(part for path in self.text for part in article.iterfind(path))
            yield make_record(
                position,
                id or (posixpath.splitext(name)[0] if position == 1 else ""),
                next(_values(article, self.title), ""),
                next(filter(None, map(parse_year, _values(article, self.year))), None),
                "\n\n".join(text for _, text in sections),
                is_named_by_file=not id,
                doi=next(_values(article, self.doi), ""),
                sections=sections,
                facets=list_facets(
                    organisations=_values(article, self.organisation),
                    countries=_values(article, self.country),
                    classes=_values(article, self.classes),
                    addresses=_values(article, self.address),
                ),
            )


def _values(article: Element, paths: Iterable[str]) -> Iterator[str]:
    """A path that ends in `/@name` gives that attribute."""
    for path, _, attribute in (path.partition("/@") for path in paths):
        found = article.iterfind(path)
        yield from filter(None, (one.get(attribute, "") if attribute else _text(one) for one in found))


def _is_skipped(element: Element) -> bool:
    return element.tag in _SKIPPED or element.get("ref-type", element.get("type")) in _SKIPPED_TYPES


def _sections(parts: Iterable[Element]) -> list[tuple[str, str]]:
    """The heading and text of each that has any text."""
    sections: list[tuple[str, list[str]]] = []
    for part in parts:
        sections.append(("Abstract" if part.tag.lower() == "abstract" else "", []))
        for block in _blocks(part):
            if block.tag in _HEADINGS:
                sections.append((_text(block), []))
            elif text := _text(block):
                sections[-1][1].append(text)
    return [(heading, "\n\n".join(paragraphs)) for heading, paragraphs in sections if paragraphs]


def _blocks(element: Element) -> Iterator[Element]:
    if element.tag in _PARAGRAPHS or element.tag in _HEADINGS:
        yield element
    elif not _is_skipped(element):
        for child in element:
            yield from _blocks(child)


def _text(element: Element) -> str:
    return " ".join("".join(_pieces(element)).split())


def _pieces(element: Element) -> Iterator[str]:
    """Inline markup joins its neighbours, as in TiO<sub>2</sub>; anything else parts them."""
    yield element.text or ""
    for child in element:
        gap = " " if child.tag in ("p", "s", "item", "break", "lb", "Year") or _is_skipped(child) else ""
        yield gap
        if not _is_skipped(child):
            yield from _pieces(child)
        yield gap + (child.tail or "")


PUBMED = Schema(
    roots=("PubmedArticleSet",),
    records=("PubmedArticle", "PubmedBookArticle"),
    id=("*/PMID",),
    title=("*/Article/ArticleTitle", "BookDocument/ArticleTitle", "BookDocument/Book/BookTitle"),
    text=("*/Article/Abstract", "BookDocument/Abstract"),
    year=("*/Article/Journal/JournalIssue/PubDate", "BookDocument/Book/PubDate"),
    doi=("PubmedData/ArticleIdList/ArticleId[@IdType='doi']", "*/Article/ELocationID[@EIdType='doi']"),
    address=("*/Article/AuthorList//Affiliation",),
    classes=("*/MeshHeadingList/MeshHeading/DescriptorName",),
)
JATS = Schema(
    roots=("pmc-articleset",),
    records=("article",),
    id=tuple(f"front/article-meta/article-id[@pub-id-type='{kind}']" for kind in ("pmid", "doi", "pmc")),
    title=("front/article-meta/title-group/article-title",),
    text=("front/article-meta/abstract", "body"),
    year=("front/article-meta/pub-date/year",),
    doi=("front/article-meta/article-id[@pub-id-type='doi']",),
    address=("front/article-meta//aff",),
    organisation=("front/article-meta//aff//institution",),
    country=("front/article-meta//aff//country",),
    classes=("front/article-meta/article-categories/subj-group[@subj-group-type!='heading']//subject",),
)
TEI = Schema(
    roots=("teiCorpus",),
    records=("TEI",),
    id=("teiHeader//idno[@type='DOI']",),
    title=("teiHeader/fileDesc/titleStmt/title",),
    text=("teiHeader/profileDesc/abstract", "text/body"),
    year=("teiHeader/fileDesc//date/@when", "teiHeader/fileDesc//date"),
    organisation=("teiHeader//affiliation/orgName[@type='institution']",),
    country=("teiHeader//affiliation//country",),
)
ACL_ARC = Schema(roots=(), records=("Paper",), id=("./@uid",), title=("Title",), text=("Section",))
