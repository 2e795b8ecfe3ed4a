import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import outcomes

from ttr_spark.formats.corpus import read_records
from ttr_spark.formats.records import Columns, Share
from ttr_spark.stages.sharing import share_out

TEXTS = [f'Pump {n},\n"quoted"' if n % 7 else "???" for n in range(50)]


def parquet(rows_per_group):
    stream = io.BytesIO()
    pq.write_table(pa.table({"text": TEXTS}), stream, row_group_size=rows_per_group)
    return stream.getvalue()


CSV = ("text\n" + "".join('"{}"\n'.format(text.replace('"', '""')) for text in TEXTS)).encode()
FILES = {
    "a.csv": CSV,
    "cut.csv.gz": gzip.compress(CSV * 300)[:-100],
    "a.jsonl": "\n".join(json.dumps({"text": text}) for text in TEXTS).encode(),
    "one.parquet": parquet(100),
    "many.parquet": parquet(4),
    "a.txt": b"A pump.",
    "empty.csv": b"",
}


@pytest.mark.parametrize("name", FILES)
def test_the_shares_add_up_to_the_file(name):
    def items(share):
        return list(map(repr, read_records(name, io.BytesIO(FILES[name]), Columns(), share)))

    shares = [items(Share(part, 3)) for part in range(3)]
    assert sorted(item for share in shares for item in share) == sorted(items(Share()))
    assert all(shares) == (name not in ("a.txt", "empty.csv"))


def test_one_large_file_fills_the_slots_and_many_small_ones_stay_whole():
    assert share_out({"big": 2**30}, 4, 2**24) == [[("big", Share(part, 4))] for part in range(4)]
    groups = share_out(dict.fromkeys(range(100), 2**20), 4, 2**24)
    assert sorted(piece for group in groups for piece in group) == [(n, Share()) for n in range(100)]
    assert {len(group) for group in groups} == {12, 13}


def test_left_over_files_join_the_large_ones_in_tasks_of_like_size():
    sizes = dict(enumerate(size * 2**20 for size in (68, 67, 66, 40, 39, 9, 6, 5, 4, 3, 2, 1)))
    loads = [sum(sizes[file] for file, _ in group) for group in share_out(sizes, 2, 2**24)]
    assert sum(loads) == sum(sizes.values())
    assert max(loads) < 3 * min(loads)


def test_gzip_may_not_expand_without_bound():
    block = gzip.compress(b"x" * 2**24)
    assert outcomes("bomb.jsonl.gz", block * 1000) == ["too_large"]
