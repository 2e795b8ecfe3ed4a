"""A form is a phrase's lower-cased words, joined by single spaces."""

import unicodedata

import pyarrow as pa
import pyarrow.compute as pc


def to_form(text: str) -> str:
    """The form of a phrase that a user typed."""
    # A lone surrogate, as from a command line in the wrong encoding, cannot enter Arrow.
    spaced = " ".join(unicodedata.normalize("NFC", text).split()).encode(errors="replace").decode()
    if spaced.isascii():
        return spaced.lower()
    # Tokens are lowered by Arrow, which differs from Python on a final sigma and on İ.
    return pc.utf8_lower(pa.scalar(spaced)).as_py()
