"""Telling a text's language by its script and its commonest words. In doubt, it gives none."""

import re
import unicodedata
from collections import Counter

# Without those that English has too, such as "in", "is" and "die", or that look like symbols and names.
_COMMON_WORDS = {
    "en": "the of and to is in that for with are this by from which we be an on as it or at has have can",
    "de": "der das und ist mit von für wird werden eine einer einem einen ein nicht auf zur zum dem bei sich",
    "fr": "le les des une est dans pour sur avec qui nous sont du au aux cette ces par la de et un à",
    "es": "el los las una con para por del se que es como más este esta entre sus la de en un y",
    "pt": "os uma com para por do da dos das não são em que na ao foi é pelo pela de um",
    "it": "il gli della delle dei che per con una sono nel nella è alla di del un questo",
    "nl": "het een van voor met zijn wordt worden niet op dat aan bij ook naar deze de en",
    "sv": "och att det som för med är av på inte till har ett denna kan den",
    "da": "og det som med er af på ikke til har denne kan ved blev den",
    "fi": "ja että ovat sekä myös tai joka jossa kanssa mukaan tämä avulla voidaan ei oli",
    "pl": "się jest na do oraz nie że dla przez od są jako które w z",
    "cs": "se je na pro jsou jako nebo při které také byla byl že ze ve",
    "tr": "ve bir bu için ile olarak olan daha gibi çok ise göre üzerinde",
    "id": "yang dan untuk dengan dari pada ini adalah dalam tidak atau oleh di",
    "ro": "și şi în cu pentru este sunt din pe care prin unui unei de la",
    "hu": "az és hogy egy nem vagy meg csak által között szerint során",
    "vi": "và của các được trong cho với là có một này không những",
}
_BY_SCRIPT = {
    **{"CJK": "zh", "HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "CYRILLIC": "ru", "GREEK": "el"},
    **{"ARABIC": "ar", "HEBREW": "he", "THAI": "th", "DEVANAGARI": "hi", "BENGALI": "bn", "TAMIL": "ta"},
}
LANGUAGES = tuple(sorted({*_COMMON_WORDS, *_BY_SCRIPT.values()}))

_WORD_SETS = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 600
_FEWEST_DISTINCT_WORDS = 3
_LEAST_SHARE = 0.1


def detect_language(text: str) -> str | None:
    """A script stands for its most common language."""
    if len(text) > 4 * _SAMPLE:
        # A paper may open with an abstract in another language, and end in references.
        text = " ".join(text[len(text) * fifth // 5 :][:_SAMPLE] for fifth in range(4))
    if not text.isascii() and (language := _by_script(text)):
        return language
    # Capitals are more often acronyms, as in DES and LAS, unless all is in capitals.
    words = _WORD.findall(text.lower() if text.isupper() else text)
    words = [word.lower() for word in words if not word.isupper()]
    english = sum(map(_WORD_SETS["en"].__contains__, words))
    if english > len(words) / 6:
        return "en"
    counts = Counter(words)
    found = {language: counts.keys() & common for language, common in _WORD_SETS.items()}
    totals = {language: sum(counts[word] for word in common) for language, common in found.items()}
    best = max(totals, key=totals.__getitem__)
    is_clear = len(found[best]) >= _FEWEST_DISTINCT_WORDS and totals[best] >= _LEAST_SHARE * len(words)
    return best if is_clear and (best == "en" or totals[best] > 2 * english) else None


def _by_script(text: str) -> str | None:
    letters: Counter[str | None] = Counter()
    for character, count in Counter(text).items():
        if character.isalpha():
            language = _BY_SCRIPT.get(unicodedata.name(character, "").partition(" ")[0])
            # One such character says as much as several letters.
            letters[language] += count * (3 if language in ("zh", "ja", "ko") else 1)
    if letters["ja"]:
        letters["ja"] += letters.pop("zh", 0)
    return max(letters, key=letters.__getitem__, default=None)
