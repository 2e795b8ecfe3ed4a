"""Organisations, countries and classes, from the lists and addresses that exports hold."""

import re
from collections.abc import Iterable, Iterator

from ttr_spark.formats.countries import country_name

FACETS = ("organisation", "country", "class")

# Not commas, which names hold.
_SEPARATOR = re.compile(r"[;|\n]+")
_AUTHORS = re.compile(r"\[[^\[\]]{0,20000}\]")
_EMAIL = re.compile(r"(?:Electronic address: )?(?<!\S)\S{1,100}@\S+")
# Best first: "Department of Surgery, School of Medicine, Kyoto University" is the university's.
_INSTITUTIONS = [
    re.compile(words, re.IGNORECASE)
    for words in (
        r"\buniv|hochschule|polyte[ck]h?n|politec",
        r"\b(?:inc|ltd|llc|gmbh|corp|corporation|company)\b",
        r"\b(?:inst|istituto|acad|hosp|coll|cent[er]|ctr\b|lab|council|agency|ministry|foundation)",
    )
]
_UNIT = re.compile(r"(?:dept|department|division|faculty|school|group)\b", re.IGNORECASE)
_BLANKS = frozenset({"", "-", "na", "n/a", "nan", "null", "none", "unknown"})
_LONGEST_NAME = 300
_MOST_VALUES = 1000


def list_facets(
    *,
    organisations: Iterable[str] = (),
    countries: Iterable[str] = (),
    classes: Iterable[str] = (),
    addresses: Iterable[str] = (),
) -> list[str]:
    """As `facet:value`. Each argument holds lists. Addresses fill in for what is not given by itself."""
    places = [_read_address(one) for one in _values(_AUTHORS.sub("", text) for text in addresses)]
    found: dict[str, Iterable[str | None]] = {
        "organisation": list(_values(organisations)) or [organisation for organisation, _ in places],
        "country": [country_name(name) or name for name in _values(countries)] or [one for _, one in places],
        "class": list(_values(classes)),
    }
    return [
        f"{facet}:{value[:_LONGEST_NAME]}"
        for facet, values in found.items()
        for value in list(dict.fromkeys(filter(None, values)))[:_MOST_VALUES]
    ]


def _values(lists: Iterable[str]) -> Iterator[str]:
    values = (" ".join(value.split()) for text in lists for value in _SEPARATOR.split(text))
    return (value for value in values if value.casefold() not in _BLANKS)


def _read_address(address: str) -> tuple[str | None, str | None]:
    parts = [part.strip(" .") for part in _EMAIL.sub("", address[:1000]).split(",")]
    # Web of Science writes "MI 48104 USA". Two letters at an address's end are more often a state.
    last = "USA" if parts[-1].endswith(" USA") else parts[-1]
    country = country_name(last) if sum(map(str.isalpha, last)) > 2 or last == "UK" else None
    names = [part for part in (parts[:-1] if country else parts) if part]
    names = [name for name in names if not _UNIT.match(name)] or names
    institutions = (name for words in _INSTITUTIONS for name in names if words.search(name))
    return next(institutions, names[0] if names else None), country
