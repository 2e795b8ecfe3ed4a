import csv
import io
import random

import duckdb
import pyarrow as pa
import pytest

from ttr_spark.formats.export import write_csv
from ttr_spark.formats.formulas import unguard_formula


def written(table, batch_rows=None, **options):
    stream = io.BytesIO()
    assert write_csv(table.to_reader(batch_rows), stream, **options) == table.num_rows
    return stream.getvalue().decode()


def parsed(text):
    return list(csv.reader(io.StringIO(text, newline=""), strict=True))


def test_exact_output():
    table = pa.table(
        {"term": ['a "b", é', None], "term_id": [-(2**63), None], "score": [-0.5, None], "n": [-3, 4]}
    )
    assert written(table) == 'term,term_id,score,n\r\n"a ""b"", é","-9223372036854775808",-0.5,-3\r\n,,,4\r\n'


def test_no_rows_give_a_header():
    assert written(pa.table({"term": pa.array([], pa.string())}), bom=True) == "\ufeffterm\r\n"


def test_a_lone_null_is_not_a_blank_line():
    assert parsed(written(pa.table({"a": [None, 1]}))) == [["a"], [""], ["1"]]


@pytest.mark.parametrize("text", ["=1+1", "+x", "-x", "@x", "\tx", "\rx", " =x", "'=x"])
def test_formulas_are_guarded_in_cells_and_header(text):
    assert parsed(written(pa.table({text: [text, "a-b"]}))) == [["'" + text], ["'" + text], ["a-b"]]


def test_any_text_comes_back_at_any_batch_size():
    rng = random.Random(4)
    texts = ["".join(rng.choices("a'=-\",;\r\n\t é😀", k=rng.randrange(6))) for _ in range(500)]
    table = pa.table({"a": texts, "b": texts[::-1]})
    assert written(table, 7) == written(table)
    rows = [[unguard_formula(cell) for cell in row] for row in parsed(written(table))[1:]]
    assert rows == [list(pair) for pair in zip(texts, texts[::-1], strict=True)]


@pytest.mark.parametrize(
    ("expression", "cell"),
    [
        ("['a', null, 'é']", '["a", null, "é"]'),
        ("{'n': 1, 'day': date '2020-01-02'}", '{"n": 1, "day": "2020-01-02"}'),
        ("map {'a': 1}", '[["a", 1]]'),
        ("timestamp '2020-01-02 03:04:05'", "2020-01-02 03:04:05.000000"),
        ("-1.50::decimal(5, 2)", "-1.50"),
        ("0::decimal(18, 8)", "0.00000000"),
        ("sum(-7)", "-7"),
        ("'ab'::blob", "6162"),
        ("interval 90 second", "P0M0DT90S"),
        ("'=a'::enum('=a')", "'=a"),
        ("true", "true"),
        ("null", ""),
    ],
)
def test_duckdb_types(expression, cell):
    assert parsed(written(pa.table(duckdb.sql(f"select {expression} as x")))) == [["x"], [cell]]
