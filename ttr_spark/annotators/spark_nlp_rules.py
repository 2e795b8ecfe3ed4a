"""Where Spark NLP cuts sentences and tokens, and the text that it is shown. The patterns are Java's.

Its stock rules end a sentence at ";", "et al." and "Fig. 3", and leave square brackets on words.
"""

import re

from pyspark.sql import Column
from pyspark.sql import functions as F

from ttr_spark.text.abbreviations import ALSO_WORDS, AMBIGUOUS, LEADING, TRAILING


def _any_word(*words: str) -> str:
    return rf"(?<![\p{{L}}\p{{N}}-])(?i:{'|'.join(map(re.escape, words))})"


_INITIAL = r"(?<![\p{L}\p{N}-])(?:\p{Lu}|\p{L}\.\p{L})"
_OPENERS = "The|This|These|That|Those|There|They|Their|We|Our|It|Its|In|An?|As|For|However|Here|If|To"

SENTENCE_GAP = (
    r"(?=\s)(?<=[.!?][\"')\]]{0,2})"
    rf"(?<!{_any_word(*LEADING)}\.)"
    rf"(?!(?<={_any_word(*AMBIGUOUS)}\.|{_INITIAL}\.)(?!\s+(?:{_OPENERS})[\s,]))"
    # "mRNA" and "iPhone" open a sentence; a plain lower-case word does not.
    r"\s++(?=[\"'(\[]{0,2}+(?!\p{Ll}++(?!\p{Lu})))"
    r"|(?<=[。！？])(?![。！？」』）\"])\s*"
)

_LETTER = r"[\p{L}\p{N}\p{M}\p{Cf}_]"
_CLITIC_END = rf"(?i:s|re|ve|ll|d|m)(?!{_LETTER})"
# A character that stays inside a token, with what must come before and after it.
_JOINERS = (
    (_LETTER, "-", _LETTER),  # Li-ion
    (r"\p{L}\+\+", "-", _LETTER),  # C++-based
    (_LETTER, "'", rf"(?!{_CLITIC_END}){_LETTER}"),  # O'Neill
    (r"\d", "[.,:/]", r"\d"),  # 3.5, 1,000
    (r"\p{Lu}", "[&/]", r"\p{Lu}{1,4}s?\b"),  # R&D, TCP/IP
    (r"\b(?:\p{L}|Ph)", r"\.", r"(?:\p{L}\b|\d)"),  # e.g, Ph.D, H.264
    (_LETTER, r"\.", r"(?:js|com|org|net|edu|gov|io)\b"),
)
# Each matches at a place between two characters of one token.
_INSIDE_TOKEN = (
    "(?<=[a-zA-Z])[a-mo-z]",  # Most places: only a shortcut for the next rule.
    rf"(?<={_LETTER})(?!(?i:n't|(?<=\bcan)not)\b){_LETTER}",
    *(f"(?<={before}){joiner}{after}|(?<={before}{joiner}){after}" for before, joiner, after in _JOINERS),
    rf"(?<={_LETTER}'){_CLITIC_END}",
    rf"(?<=\p{{L}}|\p{{L}}\d)(?:\+\+?|#)(?![+#]|{_LETTER})",  # C++, C#, Ca2+
    r"(?<=\+)\+|(?<=\.)\.|(?<=-)-",
    # An abbreviation keeps its full stop, unless it is a plain word that ends the sentence: "vitamin C."
    rf"(?=\.(?!\.))(?<={_any_word(*LEADING, *AMBIGUOUS, *TRAILING)}|{_INITIAL})"
    rf"(?!(?<={_any_word(*ALSO_WORDS)}|(?<!\.)\b\p{{Lu}})\.[\"')\]]*$)",
)
TOKEN_GAP = rf"\s+|(?<!\s)(?!{'|'.join(_INSIDE_TOKEN)})"


def mask(text: Column) -> Column:
    """A copy with one UTF-16 unit for each code point, so that Spark NLP's offsets fit the original.

    It also has plain spaces, quotes and hyphens, and none of the private-use and box-drawing characters
    that the sentence detector takes for its own markers.
    """
    beyond_one_unit = r"\x{10000}-\x{10FFFF}"
    text = F.regexp_replace(text, rf"[\p{{L}}\p{{N}}&&[{beyond_one_unit}]]", "x")
    text = F.regexp_replace(text, rf"[{beyond_one_unit}\p{{Co}}\u2550-\u256C]", "\ufffd")
    text = F.regexp_replace(text, r"[\p{Z}\p{Cc}\u200B\uFEFF&&[^\n ]]", " ")
    return F.translate(text, "‘’‚“”„‐‑", "'''\"\"\"--")
