"""Which tokens can be part of a term. Every word here is lower-cased."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Left out, since they are nouns or acronyms too: a, am, being, can, i, it, mine, no, us, who, will.
FUNCTION_WORDS = """
    an the this that these those each every either neither some any all both another
    he she we they you me him her them his its our their your my he/she his/her s/he
    itself himself herself themselves ourselves myself yourself oneself
    something anything nothing everything someone anyone everyone somebody anybody nobody everybody none
    which whom whose what when where why how whether whichever whatever whenever wherever
    and or nor but and/or if then than so because although though while whilst whereas unless until since
    of in on at to for from with without within into onto upon by as about among amongst between
    during through throughout toward towards against via versus despite
    is are was were be been has have had having do does did could would shall should may might must
    cannot not n't also thus hence therefore however moreover furthermore nevertheless very too
    here there herein thereof thereby therein thereto thereon therefrom therewith therebetween
    therethrough thereafter wherein whereby whereof
"""
NUMBER_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion trillion
"""
# "al" (aluminium), "fig" and "no" are words too, so they count only with their dot.
ABBREVIATIONS = "et e.g i.e eg ie etc viz vs cf ibid pp eds eqn figs"

_LOCANTS = r"(?:[0-9n]+['′]?(?:,[0-9n]+['′]?)*-)?"  # 2,4-dinitrophenol, 5'-end
_PART = _LOCANTS + r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:\+\+\d*|[+#])?"
_COMPOUND = rf"{_PART}(?:[-‐‑‒–/'’.&·]{_PART})*[®™]?"
_WORD = rf"^(?:{_COMPOUND}|\p{{L}}[*.]|(?:\p{{L}}\.){{2,}}|\.net)$"  # A*, E. coli, U.S.
_ADDRESS = r"^www\.|\.(?:com|org|edu|gov|html?|pdf)(?:$|[./])"
_CITED_YEAR = r"^(?:19|20)\d\d[a-z]$"
_CONTENT_TAG = r"^(?:NN|JJ|VB[GN]|FW|NOUN|PROPN|ADJ)"


def is_debris(words: pa.Array) -> np.ndarray:
    """Numbers, markup, maths, addresses, OCR noise and the abbreviations of running text."""
    is_word = _matches(words, _WORD) & _matches(words, r"\p{L}")
    is_abbreviation = _is_in(pc.utf8_rtrim(words, "."), ABBREVIATIONS)
    return ~is_word | is_abbreviation | _matches(words, f"{_ADDRESS}|{_CITED_YEAR}")


def is_function_word(words: pa.Array) -> np.ndarray:
    return _is_in(words, FUNCTION_WORDS)


def is_number_word(words: pa.Array) -> np.ndarray:
    return _is_in(words, NUMBER_WORDS)


def is_content_tag(tags: pa.Array) -> np.ndarray:
    """Nouns, adjectives and participles, in the Penn and Universal tag sets."""
    return _matches(tags, _CONTENT_TAG)


def _matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def _is_in(words: pa.Array, listed: str) -> np.ndarray:
    return pc.is_in(words, pa.array(listed.split(), words.type)).to_numpy(zero_copy_only=False)
