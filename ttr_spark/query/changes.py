"""How the ranking has changed between two runs."""

from typing import Any

from ttr_spark.errors import TtrError
from ttr_spark.query.reader import WorkspaceReader

# A move is weighed by the ratio of the ranks, damped so that a swap at the very top is no news.
_CHANGES = """
    WITH now AS (FROM rank_history WHERE run_id = $1), earlier AS (FROM rank_history WHERE run_id = $2),
    compared AS (
        SELECT coalesce(now.term, earlier.term) AS term, now.rank, earlier.rank AS was, CASE
            WHEN earlier.rank IS NULL THEN 'new' WHEN now.rank IS NULL THEN 'gone'
            WHEN now.rank < earlier.rank THEN 'up' WHEN now.rank > earlier.rank THEN 'down' END AS change
        FROM now FULL JOIN earlier USING (term_id)
    ),
    placed AS (
        SELECT *, row_number() OVER (
            PARTITION BY change ORDER BY abs(ln((rank + 20) / (was + 20))) DESC, rank, was
        ) AS place
        FROM compared WHERE change IS NOT NULL
    )
    SELECT change, term, rank, was FROM placed WHERE place <= $3
    ORDER BY list_position(['new', 'up', 'down', 'gone'], change), place
"""


def compare_runs(
    reader: WorkspaceReader, since: int | None, top: int
) -> tuple[int, int, list[dict[str, Any]]]:
    """The earlier run, the latest, and the `top` changes of each kind."""
    runs = [row["run_id"] for row in reader.rows("SELECT DISTINCT run_id FROM rank_history ORDER BY run_id")]
    if len(runs) < 2:
        raise TtrError(
            f"{reader.root} has not yet been ranked twice. Run again after a change, then compare."
        )
    if since is not None and since not in runs:
        raise TtrError(
            f"Run {since} ranked nothing. The last that did are: {', '.join(map(str, runs[-10:]))}."
        )
    earlier = since or runs[-2]
    return earlier, runs[-1], reader.rows(_CHANGES, [runs[-1], earlier, top])
