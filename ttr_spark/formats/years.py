"""The year of a date, however it is spelled. The order of day and month never matters."""

import re
from datetime import date, timedelta

_YEAR = r"(?:1[5-9]|20)\d\d"
_FULL_YEAR = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_COMPACT_DATE = re.compile(rf"({_YEAR})(?:0[1-9]|1[0-2])(?:[0-3]\d(?:T\d.*|\d{{6}})?)?")
_GROUPED_YEAR = re.compile(r"([12])[,.'’\s](\d{3})(?:[.,]00?)?")
_SHORT_YEAR = re.compile(
    r"(?:\d\d?[-/. ]+\d\d?|(?:\d\d?[-/. ]+)?[^\W\d]{3,9}(?: \d\d?)?)[-/., ]+(\d\d)(?: .*)?"
)
_WHOLE_NUMBER = re.compile(r"(-?\d{5,19})(?:[.,]\d+)?")
_FIRST_SHORT_YEAR = 1950
_LONGEST_DATE = 100


def parse_year(value: str) -> int | None:
    value = value[:_LONGEST_DATE].strip()
    if match := _COMPACT_DATE.fullmatch(value):
        return int(match[1])
    if match := _WHOLE_NUMBER.fullmatch(value):
        return _year_of_count(int(match[1]))
    if match := _GROUPED_YEAR.fullmatch(value):
        value = match[1] + match[2]
    if match := _FULL_YEAR.search(value):
        return int(match[0])
    if match := _SHORT_YEAR.fullmatch(value):
        return _FIRST_SHORT_YEAR + (int(match[1]) - _FIRST_SHORT_YEAR) % 100
    return None


def _year_of_count(count: int) -> int | None:
    """Spreadsheets count days from 1900; Unix counts seconds from 1970, and pandas milliseconds."""
    if 10_000 <= count < 73_000:
        return (date(1899, 12, 30) + timedelta(days=count)).year
    for per_second in (1, 1000):
        if 10**8 <= abs(count) // per_second < 4 * 10**9:
            return (date(1970, 1, 1) + timedelta(seconds=count // per_second)).year
    return None
