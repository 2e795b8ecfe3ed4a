import pytest

from ttr_spark.formats.years import parse_year

SPELLINGS_OF_2020 = [
    *("2020", " 2020.0", "2,020", "2020-01-31", "2020-01-31T10:00:00.1999Z", "31/01/2020", "31.1.2020"),
    *("20200131", "202001", "Fri, 31 Jan 2020 19:18:42 GMT", "2020 Dec-2021 Jan", "1/31/20", "31-Jan-20"),
    *("Jan-20", "1/31/20 19:55", "43861", "43861.5", "1580428800", "1580428800000"),
]


@pytest.mark.parametrize("value", SPELLINGS_OF_2020)
def test_spellings_of_one_year(value):
    assert parse_year(value) == 2020


@pytest.mark.parametrize(("value", "year"), [("7/9/96", 1996), ("1/1/50", 1950), ("1/1/49", 2049)])
def test_two_digit_years(value, year):
    assert parse_year(value) == year


@pytest.mark.parametrize("value", ["", "n.d.", "0", "12", "9999", "99999", "in press", "9" * 5000])
def test_what_is_no_date_has_no_year(value):
    assert parse_year(value) is None
