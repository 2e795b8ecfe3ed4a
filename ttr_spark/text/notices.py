"""Copyright notices, which publishers put before or after an abstract."""

import re

_START = re.compile(
    r"(?:(?:Crown )?Copyright:? ?)?(?:c?© ?(?=\d{4}|[A-Z][A-Za-z])"
    r"|\([cC]\) ?(?=(?:19|20)\d\d(?:[,.]| [A-Z]| by |$)))"
    r"|(?:Crown )?Copyright:? (?=(?:19|20)\d\d\b)"
)
_BRACKETED_C = re.compile(r"\([cC]\) ?[12]")
_COMPANY = r"(?:Ltd|Inc|LLC|GmbH|KGaA|Co|AG|SAS|B\.V|S\.A|Limited)"
# A publisher's name may be run into the first word of the abstract.
_TOKEN = re.compile(rf" *(?:{_COMPANY}\.?(?=[A-Z][a-z])|[^\s]{{1,60}})")
_IS_COMPANY = re.compile(rf"{_COMPANY}\.?")
_IN_A_NAME = re.compile(
    r"[^a-z].*|(?:by|the|of|and|for|under|exclusive|licen[cs]e|to|part|trading|as|authors?|on|behalf|an?"
    r"|de[rl]?|et|al|its|their|division|company)[.,]?"
)
_TERMS_OF_USE = re.compile(
    r"\s*(?:All [Rr]ights [Rr]eserved|(?:Published|Produced|Production and hosting) by|Licensee "
    r"|This (?:is an? [Oo]pen.[Aa]ccess|(?:article|work) is (?:licensed|distributed|an open|protected))"
    r"|Personal use|No claim to|For permission|Peer.review under|Selection and(?:/or)? peer)"
    r"(?:[^.\n]|\.(?=\S)){0,600}\.?"
)
_MOST_TOKENS = 40


def without_notices(text: str) -> str:
    if not ("©" in text or "Copyright" in text or "ights reserved" in text or _BRACKETED_C.search(text)):
        return text
    kept, done = [], 0
    while start := _START.search(text, done):
        kept.append(text[done : start.start()])
        done = _end_of_name(text, start.end())
        while terms := _TERMS_OF_USE.match(text, done):
            done = terms.end()
    return re.sub(r"All rights reserved\.?", "", "".join([*kept, text[done:]]))


def _end_of_name(text: str, end: int) -> int:
    before_capital = end
    for _ in range(_MOST_TOKENS):
        if not (token := _TOKEN.match(text, end)):
            break
        word = token[0].strip()
        if not _IN_A_NAME.fullmatch(word):
            return before_capital  # The last capital began a sentence.
        before_capital = end if word[0].isupper() else token.end() if word[0].isdigit() else before_capital
        end = token.end()
        following = _TOKEN.match(text, end)
        goes_on = following and (_IS_COMPANY.fullmatch(following[0].strip()) or following[0] == " &")
        is_initial = len(word) == 2 and word[0].isupper()
        if (word.endswith(".") or _IS_COMPANY.fullmatch(word)) and not (goes_on or is_initial):
            break
    return end
