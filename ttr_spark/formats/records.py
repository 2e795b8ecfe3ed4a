"""What every corpus reader takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field

MAX_RECORD_CHARACTERS = 64_000_000


@dataclass(frozen=True, slots=True)
class Record:
    """One document as its file has it. Positions count a file's records from 1, rejected ones too."""

    position: int
    id: str | None
    title: str | None
    year: int | None
    text: str
    # Which columns gave the fields, for people to check.
    mapping: str = field(default="", compare=False)
    # A file's name says nothing about which document it holds.
    is_named_by_file: bool = field(default=False, compare=False)
    doi: str = field(default="", compare=False)
    family: str = field(default="", compare=False)
    # As `facet:value`.
    facets: Sequence[str] = field(default=(), compare=False)
    # If the format marks them: the text again, as the heading and text of each section.
    sections: Sequence[tuple[str, str]] = field(default=(), compare=False)
    # If the file is tagged: the text again, as each paragraph and its tagging.
    tagged: Sequence[tuple[str, str]] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Reject:
    """A record that cannot be used or, with no position, a file or the rest of one."""

    position: int | None
    reason: str
    detail: str


@dataclass(frozen=True, slots=True)
class Columns:
    """The user's column names. Those left out are looked for under their usual names."""

    id: str | None = None
    title: str | None = None
    text: str | None = None
    year: str | None = None
    doi: str | None = None
    family: str | None = None
    organisation: str | None = None
    country: str | None = None
    classification: str | None = None


@dataclass(frozen=True, slots=True)
class Share:
    """One of several tasks that take turns at a file's records, or row groups."""

    part: int = 0
    parts: int = 1

    def holds(self, index: int) -> bool:
        return index % self.parts == self.part


WHOLE = Share()


class UnreadableFileError(Exception):
    """Stops the reading of one file, and becomes its last `Reject`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail


def too_large(position: int) -> Reject:
    detail = f"The record has over {MAX_RECORD_CHARACTERS:,} characters. Split it into smaller documents."
    return Reject(position, "too_large", detail)
