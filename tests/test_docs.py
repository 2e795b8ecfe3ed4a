import re
import runpy

import pytest
from support import ROOT, rows

import ttr_spark

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_lists_of_tables_and_settings_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs/render.py"))["pages"]().items():
        assert path.read_text() == text, "run `make docs`"


def test_the_public_names_are_listed():
    listed = (ROOT / "docs/running.md").read_text().partition("`ttr_spark.__all__`:")[2]
    assert sorted(re.findall(r"`(\w+)`", listed)) == sorted(ttr_spark.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/sql.md").read_text(), re.DOTALL)


@pytest.mark.parametrize("query", examples("sql"))
def test_each_query_finds_something(example_workspace, query):
    assert rows(example_workspace, query)


def test_other_readers_see_the_same_top_term(spark, example_workspace):
    names = {"spark": spark, "workspace": example_workspace}
    exec(*examples("python"), names)
    [(top,)] = rows(example_workspace, "SELECT term FROM scored_terms WHERE rank = 1")
    assert (names["in_spark"], names["in_duckdb"], names["in_polars"]) == (top, top, top)
