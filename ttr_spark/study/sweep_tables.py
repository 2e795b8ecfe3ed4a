"""Rows of `evaluations`, laid out as the TTR paper's Tables 4 and 5."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from ttr_spark.query.lookup import Row
from ttr_spark.vectors.windows import WINDOWS


def lay_out(evaluations: Sequence[Row], experiment: str, protocol: str) -> list[Row]:
    """A row for each size of reference set and window, and a column for each p. Draws are averaged."""
    cells = defaultdict(list)
    for row in evaluations:
        if (row["experiment"], row["protocol"]) == (experiment, protocol):
            cells[row["reference_terms"], row["window"]].append(row)
    return [
        {"references": size, "window": window, **_by_share(cells[size, window])}
        for size, window in sorted(cells, key=lambda key: (key[0], list(WINDOWS).index(key[1])))
    ]


def _by_share(rows: Sequence[Row]) -> Row:
    columns = {
        f"p={share:g}" if share else "k=1": fmean(
            row["precision"] for row in rows if (row["neighbour_share"] or 0) == share
        )
        for share in sorted({row["neighbour_share"] or 0 for row in rows})
    }
    return columns | {"unjudged": fmean(row["unjudged"] for row in rows)}


def when_to_stop(table_5: Sequence[Row], threshold: float) -> str:
    """The paper's rule: label until the nearest neighbour alone gives a precision above a threshold."""
    if enough := next((row for row in table_5 if row["k=1"] > threshold), None):
        return f"stop at {enough['references']:,} labels, where k = 1 gives {enough['k=1']:.3f}"
    return f"go on labelling, as k = 1 gives {max(row['k=1'] for row in table_5):.3f} at best"
