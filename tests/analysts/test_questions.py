import csv
import json
import math

import openpyxl
import pyarrow.parquet as pq
import pytest
from analysts.conftest import HOSTILE_TERM
from scipy.stats import chi2_contingency
from support import rows

import ttr_spark
from ttr_spark.cli import main
from ttr_spark.tables.views import VIEWS
from ttr_spark.workspace.catalog import register_tables
from ttr_spark.workspace.folder import Workspace


def trends(workspace, *terms, **arguments):
    found = ttr_spark.trends(terms, workspace=workspace, progress=lambda message: None, **arguments)
    return {row["term"]: row["trend"] for row in found.to_pylist()}


def test_new_ones_come_first_and_the_tables_agree(dated, capsys):
    found = trends(dated)
    assert list(found.values()) == ["new", "new", "fading", "steady", "steady"]
    assert (found["blockchain"], found["steam engine"]) == ("new", "fading")
    assert (
        dict(
            rows(
                dated,
                "SELECT term, trend FROM term_trends JOIN scored_terms USING (term_id) WHERE is_technology",
            )
        )
        == found
    )
    query = """SELECT y.documents, share FROM term_years y JOIN terms USING (term_id)
        WHERE term = 'blockchain' AND year = 2018"""
    assert rows(dated, query) == [(9, 0.3)]
    assert main(["trends", "--workspace", str(dated), "--top", "1"]) == 0
    printed = capsys.readouterr()
    assert len(printed.out.splitlines()) == 2
    assert "2017-2019 (90 documents)" in printed.err
    assert "undated: 1 " in printed.err


def test_as_of_and_where(dated):
    assert set(trends(dated, as_of=2015).values()) == {"steady"}
    assert trends(dated, where="organisation=be*") == {"steam engine": "fading", "heat pump": "steady"}
    assert trends(dated, "Blockchains", where=["country=JP", "organization=Alpha", "organisation=Beta"]) == {
        "blockchain": "new"
    }
    assert trends(dated, trend="rising") == {}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"where": "organisation=Alpa"}, "try: Alpha"),
        ({"where": "country=%"}, "No document has the country"),
        ({"where": "class=A"}, "class_column"),
        ({"where": "year=2010"}, "The facets are"),
        ({"where": ["country=Norway", "organisation=Alpha"]}, "fits all"),
        ({"as_of": 1999}, "The first is of 2010"),
    ],
)
def test_a_question_with_no_answer_says_why(dated, arguments, message):
    with pytest.raises(ttr_spark.TtrError, match=message):
        trends(dated, **arguments)


def test_facets_and_pairs_by_hand(dated):
    query = """SELECT value, documents, share, specialisation FROM term_facets
        WHERE term = 'blockchain' AND facet = 'country'"""
    assert rows(dated, query) == [("Japan", 34, 0.17, pytest.approx(1.5))]
    pairs = rows(
        dated,
        "SELECT other, documents, npmi, log_likelihood FROM term_pairs WHERE term = 'blockchain' ORDER BY 2",
    )
    # It is with "heat pump" most often, but no more than by chance.
    assert [pair[:2] for pair in pairs] == [(HOSTILE_TERM, 4), ("hash function", 34)]
    g2 = chi2_contingency([[4, 30], [6, 261]], correction=False, lambda_="log-likelihood").statistic
    assert pairs[0][2:] == pytest.approx((math.log(4 * 301 / 340) / math.log(301 / 4), g2))
    assert pairs[1][2] == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.both_sparks
def test_the_views_read_alike_in_spark(dated, spark):
    register_tables(spark, Workspace(dated), "dated")
    for name, view in VIEWS.items():
        frame = spark.table(f"dated.{name}")
        assert frame.dtypes == [column[:2] for column in view.columns]
        assert sorted(map(tuple, frame.collect())) == [
            pytest.approx(row) for row in sorted(rows(dated, f"FROM {name}"))
        ]


def test_exports_keep_text_as_text(dated, tmp_path):
    expected = rows(dated, "SELECT term, term_id FROM scored_terms ORDER BY rank")
    for suffix in ("xlsx", "jsonl", "parquet"):
        assert ttr_spark.export(tmp_path / f"terms.{suffix}", workspace=dated) == len(expected)
    as_text = [(term, str(term_id)) for term, term_id in expected]
    cells = [row[:2] for row in openpyxl.load_workbook(tmp_path / "terms.xlsx").active.iter_rows(min_row=2)]
    assert [(term.value, term_id.value) for term, term_id in cells] == as_text
    assert {cell.data_type for row in cells for cell in row} == {"s"}
    lines = map(json.loads, (tmp_path / "terms.jsonl").read_text().splitlines())
    assert [(line["term"], line["term_id"]) for line in lines] == as_text
    assert [
        (row["term"], row["term_id"]) for row in pq.read_table(tmp_path / "terms.parquet").to_pylist()
    ] == expected


def test_vosviewer_gets_a_map_and_a_network(dated, tmp_path):
    assert ttr_spark.export(tmp_path / "a-map.txt", workspace=dated, format="vosviewer") == 5
    items = {row["label"]: row for row in csv.DictReader((tmp_path / "a-map.txt").read_text().splitlines())}
    assert items[f"'{HOSTILE_TERM}"]["score<Avg. pub. year>"] == "2014.5"
    links = {
        frozenset(row[:2]): row[2]
        for row in csv.reader((tmp_path / "a-network.txt").read_text().splitlines())
    }
    assert links[frozenset({items["blockchain"]["id"], items["heat pump"]["id"]})] == "34"
