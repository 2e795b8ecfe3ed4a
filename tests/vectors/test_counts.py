import random
from collections import Counter

import pyarrow as pa
import pytest

from ttr_spark.vectors.counts import ContextCounts, count_contexts, merge_counts

SCHEMA = pa.schema([("term_id", pa.int64()), ("left_1", pa.int64()), ("right_1", pa.int64())])


def as_dict(batches):
    found = {}
    for counts in map(ContextCounts.from_arrow, batches):
        for row, term_id in enumerate(counts.term_ids.tolist()):
            assert term_id not in found
            found[term_id] = counts.entries[counts.starts[row] : counts.starts[row + 1]].tolist()
    return found


def test_counts_by_hand():
    mentions = pa.record_batch([[7, 7, 3, 7], [10, 10, None, -4], [10, None, None, None]], schema=SCHEMA)
    counts = count_contexts(mentions, [-1, 1]).to_arrow()
    assert as_dict([counts]) == {3: [], 7: [(-1, -4, 1), (-1, 10, 2), (1, 10, 1)]}


@pytest.mark.parametrize("seed", range(20))
def test_any_cutting_into_batches_gives_the_same_totals(seed):
    rng = random.Random(seed)
    elements = [None, *(rng.getrandbits(64) - 2**63 for _ in range(6))]
    mentions = [(rng.choice([1, 1, 1, 5, 2**62, 9]), *rng.choices(elements, k=2)) for _ in range(80)]
    table = pa.table(list(zip(*mentions, strict=True)), schema=SCHEMA)

    parts = [count_contexts(batch, [-1, 1]).to_arrow() for batch in table.to_batches(rng.randint(1, 30))]
    shuffled = pa.concat_batches(parts)

    expected = {term: Counter() for term, _, _ in mentions}
    for term, left, right in mentions:
        expected[term].update(pair for pair in ((-1, left), (1, right)) if pair[1] is not None)
    assert as_dict([merge_counts(shuffled)]) == {
        term: sorted((*pair, count) for pair, count in counts.items()) for term, counts in expected.items()
    }
