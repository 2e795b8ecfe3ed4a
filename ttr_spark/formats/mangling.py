"""What a spreadsheet does to a term on the way through."""

import re

# In English, German, French and Spanish.
_MONTH = r"(?:jan|ene|f[eé][bv]|m[aä]r|mrz|a[pvb]r|ma[yi]|ju[nli]|aug|aoû|ago|sep|o[ck]t|nov|d[eéi][cz])"
_VALUE = re.compile(
    rf"""
    (?:[\W\d_]|(?<=\d)e(?=[-+]?\d)|(?<=\d)\ ?[ap]m\b)*  # nothing, a number, a time, a date in digits
    | \d+\W+{_MONTH}\w?\.?(?:\W+\d+)? | {_MONTH}\w?\W+\d+  # 2-Mar, Sep-02
    | \#\S+ | err:\d+  # #NAME?, and LibreOffice's Err:509
    | true | false | wahr | falsch | vrai | faux | verdadero | falso
    """,
    re.VERBOSE | re.IGNORECASE,
)
# In the wrong encoding a character becomes "?", a look-alike, nothing, or one for each of its bytes.
_MOST_BYTES = 4


def is_mangled(cell: str, term: str) -> bool:
    """Whether a cell could be the term as a spreadsheet left it, rather than other text that was typed."""
    if _VALUE.fullmatch(cell):
        return True
    if term.isascii():
        return False
    runs = re.findall(r"[\x00-\x7f]+|[^\x00-\x7f]+", term)
    pattern = "".join(re.escape(run) if run.isascii() else f".{{0,{_MOST_BYTES * len(run)}}}" for run in runs)
    return re.fullmatch(pattern, cell, re.IGNORECASE) is not None
