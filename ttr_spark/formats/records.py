"""What every corpus reader takes and gives."""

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


class UnreadableFileError(Exception):
    """Stops the reading of one file, and becomes its last `Reject`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail


def too_large(position: int) -> Reject:
    detail = f"The record has over {MAX_RECORD_CHARACTERS:,} characters. Split it into smaller documents."
    return Reject(position, "too_large", detail)
