"""Whether a term's share of the documents is rising. docs/trends.md explains the statistics."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.special import betaincinv

TRENDS = ("new", "rising", "steady", "fading")
_TAIL = 0.025
_Z = 1.96
_BASELINE_PERIODS = 3
_NEW_PERIODS = 2
_FEWEST_DOCUMENTS = 3
# A last year with less of the busiest year's documents has barely begun. One so far ahead is a typing error.
_LEAST_SHARE_OF_A_YEAR, _LONGEST_GAP = 0.1, 10


@dataclass(frozen=True)
class Calendar:
    """The documents of each year, and the last year that is complete."""

    documents: Mapping[int, int]
    last_complete: int
    period: int

    @classmethod
    def of(cls, documents: Mapping[int, int], incomplete_years: int, period: int) -> "Calendar":
        years, busiest = sorted(documents), max(documents.values(), default=0)
        while len(years) > 1 and years[-1] - years[-2] > _LONGEST_GAP and documents[years[-1]] < busiest:
            years.pop()
        last = years[-1] - incomplete_years if years else 0
        while years and documents[years[-1]] < _LEAST_SHARE_OF_A_YEAR * busiest:
            years.pop()
        last = min([last, *years[-1:]])
        return cls(documents, last, period)

    def within(self, documents: Mapping[int, int], as_of: int | None = None) -> "Calendar":
        """For some of the documents, or as things stood at the end of a year."""
        kept = {year: count for year, count in documents.items() if as_of is None or year <= as_of}
        return Calendar(
            kept, self.last_complete if as_of is None else min(as_of, self.last_complete), self.period
        )

    @property
    def recent(self) -> range:
        """At most half of the complete years, so that there is something to compare with."""
        span = self.last_complete - min(self.documents, default=self.last_complete) + 1
        return range(self.last_complete + 1 - max(1, min(self.period, span // 2)), self.last_complete + 1)

    @property
    def baseline(self) -> range:
        first = max(self.recent.start - _BASELINE_PERIODS * self.period, min(self.documents, default=0))
        return range(first, self.recent.start)

    @property
    def can_compare(self) -> bool:
        return bool(self.total(self.recent) and self.total(self.baseline))

    def total(self, years: range) -> int:
        return sum(self.documents.get(year, 0) for year in years)

    def sizes(self, years: np.ndarray) -> np.ndarray:
        known = np.array(sorted(self.documents), np.int64)
        return np.array([self.documents[year] for year in known], np.int64)[np.searchsorted(known, years)]


def describe_years(counts: pa.RecordBatch, calendar: Calendar) -> pa.RecordBatch:
    """From `term_id`, `year`, `documents` and `spelled_out`, with all of each term's years, to `term_years`.

    Before a term was first spelled out, its acronym meant something else.
    """
    terms, years = counts["term_id"].dictionary_encode().indices.to_numpy(), counts["year"].to_numpy()
    is_spelled_out, never = counts["spelled_out"].to_numpy() > 0, np.iinfo(years.dtype).max
    firsts = np.full(len(terms), never, years.dtype)
    np.minimum.at(firsts, terms[is_spelled_out], years[is_spelled_out])
    counts = counts.filter((years >= firsts[terms]) | (firsts[terms] == never))
    years = counts["year"].to_numpy()
    shares = counts["documents"].to_numpy() / calendar.sizes(years)
    flags = pa.array(years > calendar.last_complete)
    return counts.append_column("share", pa.array(shares)).append_column("incomplete", flags)


def describe_trends(counts: pa.RecordBatch, calendar: Calendar) -> pa.RecordBatch:
    """From `term_id`, `year` and `documents`, with all of each term's years, to rows of `term_trends`."""
    counts = counts.sort_by([("term_id", "ascending"), ("year", "ascending")])
    years, documents = counts["year"].to_numpy(), counts["documents"].to_numpy()
    term_ids, firsts, terms = np.unique(counts["term_id"].to_numpy(), return_index=True, return_inverse=True)

    def total(period: range) -> np.ndarray:
        inside = (years >= period.start) & (years < period.stop)
        return np.bincount(terms[inside], documents[inside], len(term_ids)).astype(np.int64)

    recent, baseline, older = map(total, (calendar.recent, calendar.baseline, range(calendar.baseline.start)))
    recent_size = calendar.total(calendar.recent)
    growth, low, high = rate_ratio(recent, recent_size, baseline, calendar.total(calendar.baseline))
    # One that died out before the baseline is fading too.
    ever_high = rate_ratio(
        recent, recent_size, baseline + older, calendar.total(range(calendar.recent.start))
    )[2]
    is_fading = (high < 1) | ((recent + baseline == 0) & (ever_high < 1))
    first_years = years[firsts]
    is_young = first_years > max(
        calendar.last_complete - _NEW_PERIODS * calendar.period, min(calendar.documents, default=0)
    )
    is_rising = (low > 1) & (recent >= _FEWEST_DOCUMENTS)
    is_fading &= baseline + older >= _FEWEST_DOCUMENTS
    trends = np.select([is_rising & is_young, is_rising, is_fading], ["new", "rising", "fading"], "steady")

    sizes = calendar.sizes(years)
    peaks = np.lexsort(
        (-years, -_least_share(documents, sizes).round(12), years > calendar.last_complete, terms)
    )[firsts]
    evidence = _trend_test(terms, years, documents, calendar)
    ratios = {"growth": growth, "growth_low": low, "growth_high": high, "evidence": evidence}
    last_year = calendar.recent[-1:]
    is_climbing = total(last_year) * recent_size >= recent * calendar.total(last_year)
    return pa.record_batch(
        {
            "term_id": term_ids,
            "trend": pa.array(trends, pa.string())
            if calendar.can_compare
            else pa.nulls(len(trends), pa.string()),
            **{name: pa.array(values.round(4), from_pandas=True) for name, values in ratios.items()},
            "climbing": is_climbing & (recent > 0),
            "recent_documents": recent,
            "baseline_documents": baseline,
            "first_year": first_years,
            "peak_year": years[peaks],
            "peak_share": documents[peaks] / sizes[peaks],
        }
    )


def rate_ratio(
    counts: np.ndarray, size: int, earlier_counts: np.ndarray, earlier_size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ratio of two Poisson rates under Jeffreys' prior, with its 95% interval (Brown et al., 2001)."""
    if not (size and earlier_size):
        return (nothing := np.full(len(counts), np.nan)), nothing, nothing
    pairs, places = np.unique(counts << 32 | earlier_counts, return_inverse=True)
    now, then = (pairs >> 32) + 0.5, (pairs & (2**32 - 1)) + 0.5
    shares = now / (now + then), betaincinv(now, then, _TAIL), betaincinv(now, then, 1 - _TAIL)
    ratio, low, high = (
        np.where(pairs > 0, p / (1 - p) * earlier_size / size, np.nan)[places] for p in shares
    )
    return ratio, low, high


def _trend_test(
    terms: np.ndarray, years: np.ndarray, documents: np.ndarray, calendar: Calendar
) -> np.ndarray:
    """For each term, the Cochran-Armitage z over the baseline and the recent years."""
    counted = np.where((years >= calendar.baseline.start) & (years <= calendar.last_complete), documents, 0)
    totals = np.bincount(terms, counted)
    if not calendar.can_compare:
        return np.full(len(totals), np.nan)
    span = range(calendar.baseline.start, calendar.recent.stop)
    sizes = np.array([calendar.documents.get(year, 0) for year in span])
    middle = np.average(span, weights=sizes)
    variances = (
        np.average((np.array(span) - middle) ** 2, weights=sizes) * totals * (1 - totals / sizes.sum())
    )
    leads = np.bincount(terms, counted * (years - middle))
    return np.divide(leads, np.sqrt(variances), out=np.zeros(len(totals)), where=variances > 0)


def _least_share(counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The lower end of Wilson's interval, so that one document in a thin year is no peak."""
    spread = _Z * np.sqrt(counts * (sizes - counts) / sizes + _Z**2 / 4)
    return (counts + _Z**2 / 2 - spread) / (sizes + _Z**2)
