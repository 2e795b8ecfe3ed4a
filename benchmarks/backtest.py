"""Did the technologies that were rising in one year go on to grow?

python -m benchmarks.backtest EARLY WHOLE

EARLY is a workspace of the documents up to that year alone, and WHOLE one of all. A term has grown if its
share of the documents 2 to 4 years later is above its share of the recent years. Each of the top 50 is
matched with the other technology that is nearest in its recent documents; ties go by a hash.
"""

import argparse
import math
from pathlib import Path

from scipy.stats import fisher_exact

from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.query.trends import list_trends, read_calendar

_TOP = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("early", type=Path)
    parser.add_argument("whole", type=Path)
    options = parser.parse_args()
    early, whole = WorkspaceReader(options.early), WorkspaceReader(options.whole)
    recent, calendar = read_calendar(early).recent, read_calendar(whole)
    later = range(recent[-1] + 2, recent[-1] + 5)

    trends = list_trends(early, notify=print).to_pylist()
    rising, others = trends[:_TOP], trends[_TOP:]
    matched = []
    for term in rising:
        distances = [
            abs(math.log((other["recent_documents"] + 0.5) / (term["recent_documents"] + 0.5)))
            for other in others
        ]
        matched.append(
            others.pop(min(range(len(others)), key=lambda n: (distances[n], others[n]["term_id"])))
        )

    def shares(years: range) -> dict[int, float]:
        query = """SELECT term_id, sum(documents) / ? AS share FROM term_years
        WHERE year BETWEEN ? AND ? GROUP BY 1"""
        return {
            row["term_id"]: row["share"]
            for row in whole.rows(query, [calendar.total(years), years[0], years[-1]])
        }

    before, after = shares(recent), shares(later)
    grown = [
        [t["term"] for t in terms if after.get(t["term_id"], 0) > before.get(t["term_id"], 0)]
        for terms in (rising, matched)
    ]
    for name, terms, own in zip(("rising", "of like frequency"), (rising, matched), grown, strict=True):
        print(f"{name}: {len(own)} of {len(terms)} grew by {later[0]}-{later[-1]}")
        print("  " + "; ".join(term["term"] + " (+)" * (term["term"] in own) for term in terms))
    table = [[len(own), _TOP - len(own)] for own in grown]
    print(f"Fisher's exact test, two-sided: p = {fisher_exact(table).pvalue:.2g}")


if __name__ == "__main__":
    main()
