import shutil

import pytest
from analysts.conftest import HOSTILE_NAME, HOSTILE_TERM, HOSTILE_TITLE
from playwright.sync_api import sync_playwright
from support import rows

import ttr_spark
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.reporting import page as report_page
from ttr_spark.reporting.content import gather_content
from ttr_spark.reporting.layout import lay_out_map


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a workspace's report offline. Any error or request fails the test."""
    problems = []

    def open_report(workspace, **arguments):
        ttr_spark.report(tmp_path / "report.html", workspace=workspace, **arguments)
        page = browser.new_page(offline=True)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.goto((tmp_path / "report.html").as_uri())
        page.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))
        return page

    yield open_report
    assert not problems


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def names(page):
    return page.locator("#table td.name").all_inner_texts()


def test_without_quotes_no_sentence_title_or_path_is_in_the_file(dated, tmp_path):
    for quotes in (True, False):
        ttr_spark.report(tmp_path / "a.html", workspace=dated, quotes=quotes)
        text = (tmp_path / "a.html").read_text()
        assert ("We use" in text, "img src=x" in text, "no letters" in text) == (quotes,) * 3
        assert str(dated.parent) not in text


def test_a_page_that_would_be_too_large_sheds_examples_from_the_bottom(example_workspace, monkeypatch):
    content = gather_content(WorkspaceReader(example_workspace), quotes=True)
    limit = len(report_page.render_page("A", content)) - 20_000
    monkeypatch.setattr(report_page, "MOST_BYTES", limit)
    assert len(report_page.render_page("A", content)) <= limit
    assert ["examples" in content["terms"][place] for place in (0, -1)] == [True, False]


def test_the_map_groups_linked_terms_and_no_names_overlap():
    links = [(a, b, 5, 0.5) for a in range(8) for b in range(8) if a != b and a // 4 == b // 4]
    nodes = lay_out_map([(n, "a technology's name", 5) for n in range(9)], links)["nodes"]
    assert len(nodes) == 8
    assert {node[-1] for node in nodes[:4]}.isdisjoint(node[-1] for node in nodes[4:])
    assert all(
        abs(a[2] - b[2]) >= a[4] or abs(a[3] - b[3]) >= a[5] for a in nodes for b in nodes if a is not b
    )


@pytest.mark.slow
def test_hostile_text_stays_text(dated, opened):
    page = opened(dated, title=HOSTILE_TITLE)
    assert page.inner_text("h1") == HOSTILE_TITLE
    page.get_by_role("cell", name=HOSTILE_TERM).click()
    assert page.inner_text("#panel h2") == HOSTILE_TERM
    assert HOSTILE_TITLE in page.inner_text("#panel cite")
    for view, text in (
        ("trends", "steam engine"),
        ("map", "blockchain"),
        ("who", HOSTILE_NAME),
        ("run", "no_text"),
    ):
        page.click(f"#tab-{view}")
        assert text in page.text_content(f"#{view}")
    assert page.evaluate("window.hacked") is None
    assert page.locator("img, [onload], td b").count() == 0


@pytest.mark.slow
def test_search_sort_and_paging_by_keyboard(example_workspace, opened):
    page = opened(example_workspace)
    ranked = [term for (term,) in rows(example_workspace, "SELECT term FROM scored_terms ORDER BY rank")]
    assert names(page) == ranked[:100]
    press(page, *["PageDown"] * 5)
    assert (names(page), page.inner_text("#panel h2")) == (ranked[100:200], ranked[100])
    press(page, "/", "c", "n", "n", "Enter", "Enter")
    assert page.inner_text("#panel h2") == "convolutional neural network"
    assert page.evaluate("document.activeElement.id") == "panel"
    press(page, "Escape", "/", "Backspace")
    page.get_by_role("button", name="Documents").press("Enter")
    assert [(names(page)[0],)] == rows(
        example_workspace, "SELECT term FROM scored_terms ORDER BY documents DESC, rank LIMIT 1"
    )
    page.locator("#tab-terms").press("ArrowRight")
    assert page.locator("#trends").is_visible()


@pytest.mark.slow
def test_labels_given_by_keyboard_outlive_a_reload_and_are_imported(dated, opened, tmp_path):
    page = opened(dated)
    press(page, "/", "c", "m", "d", "Enter", "3", "/", "s", "t", "e", "a", "m", "Enter", "2")
    page.reload()
    with page.expect_download() as download:
        press(page, "s")
    download.value.save_as(tmp_path / "labels.csv")
    assert "\n\"'=cmd" in (tmp_path / "labels.csv").read_text()
    workspace = shutil.copytree(dated, tmp_path / "ws")
    assert ttr_spark.import_labels(tmp_path / "labels.csv", workspace=workspace).unknown_terms == []
    imported = dict(rows(workspace, "SELECT term, label FROM labels WHERE imported"))
    assert (imported[HOSTILE_TERM], imported["steam engine"]) == ("invalid", "term")
