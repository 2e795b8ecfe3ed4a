import csv
import math
import tomllib

import pytest
from support import EXAMPLES, rows, run

import ttr_spark
from ttr_spark.cli import main
from ttr_spark.experiments import grid, sweep

GOLD = EXAMPLES / "gold.csv"


def quiet(message):
    pass


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def study(example_workspace, capsys):
    def call(*arguments):
        assert main(["study", *map(str, arguments), "--workspace", str(example_workspace)]) == 0
        return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return call


def test_evaluate_agrees_with_a_plain_count(example_workspace, study):
    right = {row["term"].lower() for row in read_csv(GOLD) if row["label"] == "technology"}
    best = rows(example_workspace, "SELECT lower(term) FROM scored_terms ORDER BY rank LIMIT 20")
    found = study("evaluate", GOLD, "--as-published", "--at", 20, "--format", "csv")
    assert float(found[1].split(",")[2]) == sum(term in right for (term,) in best) / 20 > 0
    with pytest.raises(ttr_spark.TtrError, match="but those given as labels"):
        ttr_spark.evaluate(EXAMPLES / "labels.csv", workspace=example_workspace, progress=quiet)


def test_stats_and_frequencies_by_unit(example_workspace, study):
    mentions = rows(
        example_workspace,
        """SELECT text_id, section, paragraph, sentence FROM variants JOIN mentions USING (form_id)
           JOIN paragraphs USING (text_id, paragraph) WHERE term = 'heat pump'""",
    )
    expected = (len(mentions), *(len({mention[:depth] for mention in mentions}) for depth in (4, 3, 2, 1)))
    query = """SELECT f.* EXCLUDE term_id FROM term_frequencies f JOIN terms USING (term_id)
        WHERE term = 'heat pump'"""
    assert rows(example_workspace, query) == [expected]
    lines = study("stats", EXAMPLES / "labels.csv")
    assert lines[2].endswith(" 55")
    assert "technologies 16 0 9 7 0 0" in lines


def test_patterns_make_a_config_file(study, tmp_path):
    (tmp_path / "known.txt").write_text("Heat pump\nhidden Markov models\n")
    study("patterns", tmp_path / "known.txt", "--out", tmp_path / "found.toml")
    patterns = tomllib.loads((tmp_path / "found.toml").read_text())["patterns"]
    assert "NN NN" in patterns
    assert {len(pattern.split()) for pattern in patterns} <= {2, 3}


def test_references_are_the_annotated_terms_at_a_cue_word(study, tmp_path):
    (tmp_path / "gold.csv").write_text(
        "term,label\nspeech recognition,technology\nproposed method,invalid\nmelt pool,term\n"
    )
    study("references", tmp_path / "gold.csv", "--out", tmp_path)
    assert [row["term"] for row in read_csv(tmp_path / "cue.csv")] == [
        "proposed method",
        "speech recognition",
    ]


def test_marked_sentences_and_concordances(example_workspace, study, tmp_path):
    study("export", "--out", tmp_path, "--top", 1)
    [term] = read_csv(tmp_path / "terms.csv")
    sentences = read_csv(tmp_path / "sentences.csv")
    assert (
        len(sentences)
        == int(term["frequency"])
        == sum(int(row["frequency"]) for row in read_csv(tmp_path / "document_terms.csv"))
    )
    known = {text for (text,) in rows(example_workspace, "SELECT text FROM sentences")}
    assert {
        row["text"].replace(f'<term id="{term["term_id"]}">', "").replace("</term>", "") for row in sentences
    } <= known
    assert all("[heat pump" in line.lower() for line in study("concordance", "heat", "pumps", "--top", 2))


def test_tag_marks_the_longest_known_technology(example_workspace, capsys):
    text = "🔋 It is new. Our convolutional neural networks cool Heat Pumps, not a blockchain."
    marks = ttr_spark.tag(["", text], workspace=example_workspace).to_pylist()
    assert [
        (mark["doc_id"], mark["term"], text[mark["char_start"] : mark["char_end"]]) for mark in marks
    ] == [
        ("2", "convolutional neural network", "convolutional neural networks"),
        ("2", "heat pump", "Heat Pumps"),
    ]
    assert (
        main(["tag", "--text", "Heat pumps work well with CNNs.", "--workspace", str(example_workspace)]) == 0
    )
    assert capsys.readouterr().out.strip() == "[[Heat pumps]] work well with [[CNNs]]."


def test_a_sweep_resumes_and_agrees_with_a_run(workspace_copy, monkeypatch, tmp_path):
    monkeypatch.setattr(grid, "DRAW_SIZES", (10,))
    monkeypatch.setitem(grid.DEPTHS, "windows", 20)
    measure, measured = sweep._Sweep._measure, []

    def dying(self, window, *slack):
        measured.append(window.name)
        if measured == ["left-5-ordered", "around-2"]:
            raise KeyboardInterrupt
        return measure(self, window, *slack)

    monkeypatch.setattr(sweep._Sweep, "_measure", dying)
    arguments = {
        "workspace": workspace_copy,
        "windows": ["left-5-ordered", "around-2"],
        "draws": 2,
        "progress": quiet,
    }
    with pytest.raises(KeyboardInterrupt):
        ttr_spark.sweep(GOLD, **arguments)
    found = ttr_spark.sweep(GOLD, **arguments).to_pylist()
    assert measured.count("left-5-ordered") == 1
    assert sum(row["experiment"] == "sizes" for row in found) == 3 * 6 * 2
    assert {path.name for path in (workspace_copy / "figures").iterdir()} == {"windows.png", "baselines.png"}

    # A run's k for these 40 labels is that of p = 0.1.
    for protocol in ("held-out", "as-published"):
        wanted = {"experiment": "windows", "window": "around-2", "neighbour_share": 0.1, "protocol": protocol}
        [cell] = [row for row in found if wanted.items() <= row.items()]
        [own, *_] = ttr_spark.evaluate(
            GOLD,
            workspace=workspace_copy,
            by="knn_score",
            at=[20],
            as_published=protocol != "held-out",
            progress=quiet,
        ).to_pylist()
        assert (cell["precision"], cell["unjudged"]) == (own["value"], own["unjudged"])


@pytest.mark.slow
def test_every_ranker_is_one_setting(workspace_copy):
    def scores(ranker):
        run(workspace=workspace_copy, settings={"ranker": ranker})
        return ttr_spark.sql("FROM scored_terms ORDER BY rank", workspace=workspace_copy).to_pylist()

    for ranker, column in (("c-value", "c_value"), ("tf-idf", "tf_idf"), ("tf", "frequency")):
        assert all(row["score"] == row[column] for row in scores(ranker))
    assert all(row["score"] == pytest.approx(math.log(55 / row["documents"])) for row in scores("idf"))
    assert all(
        row["score"] in range(5) and row["score"] >= row["knn_score"] - 1e-9 for row in scores("knn-vote")
    )
    assert all((row["score"] > 0) == row["is_technology"] for row in scores("svm") if row["label"])

    combo = {row["term"]: row for row in scores("combo-basic")}["fuel cell"]
    [(longer,)] = rows(
        workspace_copy,
        """SELECT count(DISTINCT term_id) - 1 FROM variants
        WHERE regexp_matches(form, '(^| )fuel cells?( |$)')""",
    )
    assert combo["score"] == pytest.approx(2 * math.log(combo["frequency"]) + 0.75 * longer + 0.1 * 2)
    assert ttr_spark.explain("fuel cell", workspace=workspace_copy).score_parts[0]["part"] == "combo-basic"
