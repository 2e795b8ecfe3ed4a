"""Cut paragraphs into tokens.

NumPy splits the batch's bytes at ASCII white space. One regular expression then cuts each *distinct*
chunk, such as "(Li-ion),", into pieces, so that Python's work grows with the vocabulary alone.
"""

import functools
import re
import unicodedata
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ttr_spark.text.abbreviations import AMBIGUOUS, LEADING, TRAILING
from ttr_spark.text.strings import substrings, to_bytes

# Unicode's other spaces, zero-width characters, direction marks and control characters.
_SPACES = "".join(
    map(
        chr,
        chain(
            range(0x7F, 0xA1),
            range(0x2000, 0x2010),
            range(0x2028, 0x2030),
            range(0x205F, 0x2070),
            (0x1680, 0x180E, 0x3000, 0xFEFF),
        ),
    )
)


class Tokens(NamedTuple):
    """The tokens of a batch, in order. Starts and ends count the batch's UTF-8 bytes."""

    words: pa.Array
    word_ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def tokenise(data: np.ndarray, paragraph_offsets: np.ndarray) -> Tokens:
    """The tokens of the paragraphs that the offsets cut from the UTF-8 `data`."""
    chunk_starts, chunk_ends = _chunks(data, paragraph_offsets)
    chunks = substrings(data, chunk_starts, chunk_ends).dictionary_encode()
    distinct = chunks.dictionary
    pieces = pa.array(_pattern().findall(" ".join([*distinct.to_pylist(), ""])), pa.string())

    # The pieces cover the distinct chunks exactly, so both have offsets into the same bytes.
    distinct_offsets, piece_offsets = to_bytes(distinct)[1], to_bytes(pieces)[1]
    is_token = pc.invert(pc.is_in(pieces, pa.array(list(_SPACES)))).to_numpy(zero_copy_only=False)
    piece_starts, piece_ends = piece_offsets[:-1][is_token], piece_offsets[1:][is_token]
    first_pieces = np.searchsorted(piece_starts, distinct_offsets)
    words = pieces.filter(is_token).dictionary_encode()

    chunk_ids = chunks.indices.to_numpy().astype(np.intp)
    counts = np.diff(first_pieces)[chunk_ids]
    chunk_of_token = np.repeat(np.arange(len(counts)), counts)
    piece_ids = np.arange(len(chunk_of_token))
    piece_ids += (first_pieces[chunk_ids] - counts.cumsum() + counts)[chunk_of_token]
    shifts = (chunk_starts - distinct_offsets[chunk_ids])[chunk_of_token]
    return Tokens(
        words=words.dictionary,
        word_ids=words.indices.to_numpy().astype(np.intp)[piece_ids],
        starts=piece_starts[piece_ids] + shifts,
        ends=piece_ends[piece_ids] + shifts,
    )


def _chunks(data: np.ndarray, paragraph_offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The starts and ends of the runs of bytes that hold no ASCII space or control character."""
    is_solid = data > ord(" ")
    is_cut = np.ones(len(data) + 1, bool)
    is_cut[1:-1] = ~(is_solid[1:] & is_solid[:-1])
    is_cut[paragraph_offsets] = True
    return np.flatnonzero(is_solid & is_cut[:-1]), np.flatnonzero(is_solid & is_cut[1:]) + 1


@functools.cache
def _pattern() -> re.Pattern[str]:
    """Captures every character but the space. Each repeat is possessive or bounded, so time is linear."""
    marks = _combining_marks()
    letter = rf"[\w\u00ad{marks}]"
    clitic = rf"(?i:s|re|ve|ll|d|m)(?!{letter})"
    abbreviation = "|".join(map(re.escape, sorted(LEADING + AMBIGUOUS + TRAILING, key=len, reverse=True)))
    url_end = rf"[^ {_SPACES}<>\"“”‘’«»–—()\[\]{{}}.,;:!?']"
    part = rf"""{letter}++ (?: (?=[+\#*]) (?:
        (?<=[A-Za-z]) \+\+ \d*+                             # C++, C++11
      | (?<=\b[A-Z]) [\#*] (?!\w)                           # C#, A*
      | \+ (?![\w(])                                        # Ca2+
    ))?+"""
    joiner = rf"""(?:
        [-\u2010\u2011]                                     # Li-ion
      | (?<=\d) (?: [.:/] (?=\d)                            # 3.5, 10:30, 1/2
                  | , (?=\d{{3}}(?!\d) | \d\d?-[A-Za-z]) )  # 1,000, 1,3-butadiene
      | (?<=[A-Z]) [&/] (?=[A-Z]{{1,4}}s?\b)                # R&D, TCP/IP
      | (?<=\b[A-Z]) \. (?=\d)                              # H.264
      | \. (?=(?:js|NET|com|org|net|edu|gov|io|html?|pdf|txt|xml)\b)
      | ['’] (?!{clitic})                                   # O'Neill
    )"""
    return re.compile(
        rf"""[ ]?+ (
        [Cc]an (?=not\b)
      | [A-Za-z]++ (?=[,;)]?[ ])                            # most words: skip the rules below
      | [(),;:\[\]] | \. (?=[ ]) | \d++ (?=[,;.)]*+[ ])
      | (?: (?i:https?|ftp):// | www\. | 10\.\d{{4,9}}/ )   # URLs and DOIs
        (?: [.,;:!?']{{0,3}}+ {url_end} | \(\w{{1,40}}+\) )++
      | \w [\w.+-]{{0,63}}+ @ [\w-]{{1,63}}+ (?:\.[\w-]++)++
      | (?= [A-Za-z]{{1,6}}+ [.'’] ) (?:
            (?: (?:[A-Za-z]\.){{2,}}+ | [A-Za-z]\.[A-Za-z](?!{letter}) ) (?:-{letter}++)*+
          | (?! Al\. | Ca\. | CA\. | V\.\d ) (?i:{abbreviation}) \. (?!\.|com\b)
          | [A-Z] \. (?![\d.])
          | [A-Za-z]{{0,6}}? (?: [A-Za-z] (?=[Nn]['’][Tt]\b) | [Nn]['’][Tt]\b )
        )
      | {part} (?: {joiner} {part} )*+
      | (?<=[\w.)]) ['’] {clitic}
      | (?<![^ (=<>\"“]) \. (?: \d++ | NET\b )
      | \.{{2,}}+ | -{{2,}}+ | [!?]++ | `` | ''
      | [{_SPACES}]
      | [^ ] [{marks}\U0001F3FB-\U0001F3FF]*+               # a symbol, with its accents or skin tone
        )""",
        re.VERBOSE,
    )


def _combining_marks() -> str:
    """The ranges of Unicode's marks, which Python's `\\w` leaves out, for a character class."""
    ranges: list[list[int]] = []
    for code in chain(range(0x300, 0x1F000), range(0xE0100, 0xE01F0)):
        if unicodedata.category(chr(code))[0] == "M":
            if ranges and ranges[-1][1] == code - 1:
                ranges[-1][1] = code
            else:
                ranges.append([code, code])
    return "".join(f"{chr(first)}-{chr(last)}" for first, last in ranges)
