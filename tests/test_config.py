from pathlib import Path

import pytest
from support import ROOT

from ttr_spark import TtrError
from ttr_spark.config.loading import check_settings, choose_overrides, parse_assignments
from ttr_spark.config.settings import Settings


def settings(*assignments, config=None, remembered=None):
    return check_settings(choose_overrides(remembered or {}, config, parse_assignments(assignments)))


@pytest.mark.parametrize(
    ("assignment", "value"),
    [
        ("min_frequency=3", 3),
        ("merge_variants=false", False),
        ("merge_variants=False", False),
        ("engine=literal", "literal"),
        ("text_column=2020", "2020"),
        ("text_column=Title, long", "Title, long"),
        ("windows=left-1", ["left-1"]),
        ("windows=left-1, right-2-ordered", ["left-1", "right-2-ordered"]),
        ('windows=["left-1"]', ["left-1"]),
        ("k=1,5", [1, 5]),
        ("neighbour_share=0.01", [0.01]),
        ("trim_words=[]", []),
    ],
)
def test_values_on_the_command_line(assignment, value):
    assert getattr(settings(assignment), assignment.split("=")[0]) == value


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("min_freq=3", "Unknown setting 'min_freq'.*nearest is 'min_frequency'"),
        ("min_frequency=0", "min_frequency is 0.*greater than or equal to 1"),
        ("min_frequency=many", "min_frequency is 'many'.*integer"),
        ("engine=fast", "'arrow' or 'literal'"),
        ("windows=around-6", "'around-6' is no window"),
        ("nonzeros=2000", "more than dimensions"),
        ("patterns=NN 'of", "patterns"),
        ("engine", "KEY=VALUE"),
    ],
)
def test_errors_name_the_setting(assignment, message):
    with pytest.raises(TtrError, match=message):
        settings(assignment)


def test_all_windows_lead_with_the_papers():
    windows = settings("windows=all").windows
    assert (len(windows), windows[0]) == (30, "around-2")


def test_changes_add_to_remembered_settings_and_a_config_replaces_them():
    remembered = {"seed": 4, "min_frequency": 9}
    assert settings("seed=5", remembered=remembered) == Settings(seed=5, min_frequency=9)
    assert settings("seed=", remembered=remembered) == Settings(min_frequency=9)
    assert settings(config="default", remembered=remembered) == Settings()


def test_a_config_extends_another_and_finds_files_beside_itself(tmp_path):
    (tmp_path / "stop.txt").touch()
    (tmp_path / "mine.toml").write_text('\ufeffextends = "paper"\nseed = 3\nstop_lists = "stop.txt"')
    mine = settings(config=tmp_path / "mine.toml")
    assert (mine.seed, mine.merge_variants, mine.stop_lists) == (3, False, [str(tmp_path / "stop.txt")])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = ", "not valid TOML"),
        ('extends = "bad.toml"', "extends itself"),
        ("[knn]\nk = 1", "no .sections"),
    ],
)
def test_bad_config_files(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(TtrError, match=message):
        settings(config=tmp_path / "bad.toml")


@pytest.mark.parametrize("path", sorted((ROOT / "conf").glob("*.toml")), ids=lambda path: path.stem)
def test_shipped_configs_are_found_by_name_from_any_folder(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert settings(config=path.stem) == settings(config=path) == settings(config=Path("conf", path.name))


def test_an_unknown_config_lists_the_shipped_ones():
    with pytest.raises(TtrError, match="one of: default, paper"):
        settings(config="papers")


def test_the_paper_and_reference_configs():
    paper = settings(config="paper")
    assert len(paper.patterns) == 31
    assert len(paper.patterns) == 31
    assert settings(config="reference") == paper.model_copy(
        update={"annotator": "spark-nlp", "engine": "literal"}
    )
