import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import f

from ttr_spark.analysis.trends import Calendar, describe_trends, describe_years, rate_ratio

FLAT = [200] * 10


def trend_of(counts, sizes=FLAT, incomplete=0, as_of=None):
    documents = dict(enumerate(sizes, 2010))
    calendar = Calendar.of(documents, incomplete, 3).within(documents, as_of)
    rows = [
        {"term_id": 1, "year": year, "documents": n}
        for year, n in enumerate(counts, 2010)
        if n and year in calendar.documents
    ]
    return describe_trends(pa.RecordBatch.from_pylist(rows), calendar).to_pylist()[0]


def test_a_term_absent_from_the_early_years_is_emerging():
    blockchain = trend_of([0, 0, 0, 0, 0, 0, 1, 4, 9, 20])
    assert (blockchain["trend"], blockchain["first_year"], blockchain["peak_year"]) == ("new", 2016, 2019)
    assert blockchain["growth"] == pytest.approx(33.5 / 600 / (1.5 / 1400), abs=1e-3)


@pytest.mark.parametrize(
    ("counts", "sizes", "trend"),
    [
        ([2, 2, 2, 2, 2, 2, 2, 10, 12, 15], FLAT, "rising"),
        ([20, 20, 20, 20, 20, 20, 20, 5, 3, 1], FLAT, "fading"),
        ([30, 30] + [0] * 18, FLAT * 2, "fading"),
        ([0] * 9 + [1], FLAT, "steady"),
        ([2**n for n in range(10)], [10 * 2**n for n in range(10)], "steady"),
        ([5], [10], None),
        ([0] * 9 + [1], [200] * 7 + [20] * 3, "steady"),
    ],
)
def test_classes(counts, sizes, trend):
    assert trend_of(counts, sizes)["trend"] == trend


def test_incomplete_years_and_later_ones_are_kept_out_of_growth():
    counts = [5] * 8 + [90, 90]
    assert trend_of(counts)["trend"] == "rising"
    for arguments in ({"incomplete": 2}, {"as_of": 2017}):
        found = trend_of(counts, **arguments)
        assert (found["trend"], found["recent_documents"], found["peak_year"]) == ("steady", 15, 2017)


def test_a_stray_late_year_is_incomplete_and_a_thin_early_one_is_no_peak():
    assert Calendar.of({2018: 100, 2019: 100, 2020: 3, 2049: 1}, 0, 3).last_complete == 2019
    assert Calendar.of({2018: 4, 2019: 5, 2091: 1}, 1, 3).last_complete == 2018
    assert trend_of([1, 50, 40], [2, 200, 200])["peak_year"] == 2011


def test_the_interval_is_that_of_the_f_distribution_and_covers_the_truth():
    _, low, high = rate_ratio(np.array([12]), 100, np.array([5]), 300)
    assert [*low, *high] == pytest.approx(3 * 12.5 / 5.5 * f.ppf([0.025, 0.975], 25, 11))
    draw = np.random.default_rng(0)
    _, low, high = rate_ratio(draw.poisson(8, 4000), 100, draw.poisson(12, 4000), 300)
    assert 0.93 < np.mean((low < 2) & (high > 2)) < 0.97


def test_an_acronym_counts_from_the_year_in_which_it_is_first_spelled_out():
    counts = {
        "term_id": [1, 1, 1, 2],
        "year": [1980, 2001, 2002, 1980],
        "documents": [1, 2, 4, 1],
        "spelled_out": [0, 1, 0, 0],
    }
    rows = describe_years(pa.record_batch(counts), Calendar.of({1980: 10, 2001: 10, 2002: 20}, 1, 3))
    assert rows.select(["year", "share", "incomplete"]).to_pydict() == {
        "year": [2001, 2002, 1980],
        "share": [0.2, 0.2, 0.1],
        "incomplete": [False, True, False],
    }


def test_the_evidence_is_the_correlation_with_time_and_a_peak_ends_the_climb():
    counts, sizes = [1, 0, 3, 9, 6], [10, 20, 20, 30, 40]
    documents = [(year, place < count) for year, count in enumerate(counts) for place in range(sizes[year])]
    found = trend_of(counts, sizes)
    assert found["evidence"] == pytest.approx(np.corrcoef(np.transpose(documents))[0, 1] * 120**0.5, abs=1e-4)
    assert (found["climbing"], trend_of([1, 0, 3, 9, 12], sizes)["climbing"]) == (False, True)
