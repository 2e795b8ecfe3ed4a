"""RIS and Web of Science's plain text: a field a line, after its tag, and `ER` after each record."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from ttr_spark.formats.decoding import decode, open_text, read_lines
from ttr_spark.formats.facets import list_facets
from ttr_spark.formats.fields import make_record
from ttr_spark.formats.records import (
    MAX_RECORD_CHARACTERS,
    Columns,
    Record,
    Reject,
    UnreadableFileError,
    too_large,
)
from ttr_spark.formats.years import parse_year


@dataclass(frozen=True)
class Dialect:
    """The tags of each field are best first."""

    opening: re.Pattern[str]
    tagged_line: re.Pattern[str]
    first_tag: str
    id: tuple[str, ...]
    title: tuple[str, ...]
    text: tuple[str, ...]
    year: tuple[str, ...]
    doi: tuple[str, ...]
    address: tuple[str, ...]
    organisation: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()

    def recognises(self, head: bytes, columns: Columns) -> bool:
        return self.opening.match(decode(head)) is not None

    def read(self, name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record | Reject]:
        position, size, tag = 0, 0, ""
        facets = (*self.address, *self.organisation, *self.classes)
        wanted = {*self.id, *self.title, *self.text, *self.year, *self.doi, *facets}
        fields: defaultdict[str, list[str]] | None = None
        with open_text(stream) as text:
            for line in read_lines(text):
                # Files that were joined end to end have byte order marks inside.
                if found := self.tagged_line.match(line.lstrip("\ufeff")):
                    tag, line = found[1], found.string[found.end() :]
                    if fields is not None and tag in ("ER", self.first_tag):
                        is_whole = size <= MAX_RECORD_CHARACTERS
                        yield self._record(position, fields) if is_whole else too_large(position)
                        fields = None
                    if tag == self.first_tag:
                        position, size, fields = position + 1, 0, defaultdict(list)
                if fields is not None and tag in wanted:
                    size += len(line)
                    if size <= MAX_RECORD_CHARACTERS:
                        fields[tag].append(line.strip())
        if fields is not None:
            raise UnreadableFileError(
                "corrupt_file", f"The file ends inside record {position}. Export it again."
            )

    def _record(self, position: int, fields: defaultdict[str, list[str]]) -> Record | Reject:
        def first(tags: tuple[str, ...]) -> str:
            return next(filter(None, (" ".join(fields[tag]).strip() for tag in tags)), "")

        facets = list_facets(
            organisations=[first(self.organisation)],
            classes=[first(self.classes)],
            addresses=[line for tag in self.address for line in fields[tag]],
        )
        id, title, year = first(self.id), first(self.title), parse_year(first(self.year))
        return make_record(position, id, title, year, first(self.text), doi=first(self.doi), facets=facets)


RIS = Dialect(
    # Some vendors put a few lines about themselves first.
    opening=re.compile(r"\s*(?:[^\r\n]{0,200}[\r\n]++){0,8}?TY {1,2}- *[A-Za-z]+ *[\r\n]"),
    tagged_line=re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–—](?:\s|$)"),
    first_tag="TY",
    # Not `ID`, which is often just a number within the export.
    id=("DO", "AN"),
    title=("TI", "T1", "CT"),
    text=("AB", "N2"),
    year=("PY", "Y1", "DA"),
    doi=("DO",),
    address=("AD",),
)
WEB_OF_SCIENCE = Dialect(
    opening=re.compile(r"\s*(?:FN [^\r\n]*[\r\n]+VR \d|PT [A-Z] *[\r\n]+[A-Z]{2} )"),
    tagged_line=re.compile(r"([A-Z][A-Z0-9])(?: |$)"),
    first_tag="PT",
    id=("UT",),
    title=("TI",),
    text=("AB",),
    year=("PY", "EA"),
    doi=("DI",),
    address=("C1",),
    organisation=("C3",),
    classes=("WC",),
)
