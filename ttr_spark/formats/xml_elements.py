"""Streaming the records of an XML file. No DTD or outside entity is ever fetched."""

from collections.abc import Collection, Iterator
from html.entities import entitydefs
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from ttr_spark.formats.decoding import open_text
from ttr_spark.formats.records import MAX_RECORD_CHARACTERS, UnreadableFileError

MAX_DEPTH = 200
MAX_RECORD_ELEMENTS = 1_000_000
_CHARACTERS_PER_READ = 2**20


def read_elements(stream: BinaryIO, tags: Collection[str]) -> Iterator[Element]:
    """The outermost elements with these tags, without namespaces. Memory holds little more than one."""
    collector = _Collector(tags)
    parser = XMLParser(target=collector)
    # The DTD would have defined these.
    parser.entity.update(entitydefs)
    damage, unanswered, is_first = None, 0, True
    with open_text(stream) as text:
        # Expat parses an unfinished tag anew at each read, so the reads grow with it.
        while not damage and (piece := text.read(_CHARACTERS_PER_READ + unanswered)):
            events = collector.events
            try:
                parser.feed(piece.lstrip() if is_first else piece)
            except (ParseError, UnreadableFileError) as error:
                damage = error
            unanswered, is_first = (unanswered + len(piece)) * (events == collector.events), False
            yield from collector.finished
            collector.finished.clear()
            _check(unanswered, MAX_RECORD_CHARACTERS, "characters in one tag")
    try:
        if damage:
            raise damage
        parser.close()
    except ParseError as error:
        raise UnreadableFileError(
            "corrupt_file", f"The XML is not well formed: {error}. Export it again."
        ) from None
    yield from collector.finished


class _Collector:
    def __init__(self, tags: Collection[str]) -> None:
        self.finished: list[Element] = []
        self.events = 0
        self._tags = tags
        self._builder: TreeBuilder | None = None
        self._depth = self._record_depth = self._elements = self._characters = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        self.events += 1
        self._depth += 1
        _check(self._depth, MAX_DEPTH, "levels of elements")
        if self._builder is None and tag in self._tags:
            self._builder, self._record_depth = TreeBuilder(), self._depth
            self._elements = self._characters = 0
        if self._builder:
            self._elements += 1
            _check(self._elements, MAX_RECORD_ELEMENTS, "elements in one record")
            self._count(sum(map(len, attributes.values())))
            self._builder.start(tag, attributes)

    def data(self, text: str) -> None:
        self.events += 1
        if self._builder:
            self._count(len(text))
            self._builder.data(text)

    def end(self, tag: str) -> None:
        if self._builder:
            element = self._builder.end(tag.rpartition("}")[2])
            if self._depth == self._record_depth:
                self.finished.append(element)
                self._builder = None
        self._depth -= 1

    def _count(self, characters: int) -> None:
        self._characters += characters
        _check(self._characters, MAX_RECORD_CHARACTERS, "characters in one record")


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise UnreadableFileError("too_large", f"The XML has over {limit:,} {what}. Split or simplify it.")
