"""Faults that other term extractors have had, each with one small case. One run serves most of them.

The corpus of one word is in test_first_run.py, and the emerging term in test_trends.py.
"""

import json
import math
import random
import shutil

import pytest
from support import contents, rows, run, write_jsonl

from ttr_spark.cli import main
from ttr_spark.pipeline import context

TEXTS = {
    "plural": "Spectral analysis works. Spectral analyses vary.",
    "blank": "",
    "marks": "???",
    "short": "Laser welding works.",
    "markup": "laser&nbsp;welding<br/>is fast " + "x" * 5000,
    "stem": "Lithium batteries age. Lithium batteries swell.",
    "symbols": "We test Li-ion batteries, 5G networks, TiO2 films, C++ templates and CRISPR-Cas9 editing.",
    "stop": "The present invention is a heat pump.",
    "nested": "Fuel cell stacks fail. A fuel cell works.",
    "clitics": "We don't use radar. Lidar isn't cheap.",
    "abbreviations": "Smith et al. use filters, e.g. Kalman filters (Fig. 2). They work.",
    "emoji": "🔋 Li-ion (LFP) cells use solid-state electrolytes.",
    "spaces": "We use machine learning. They use machine\xa0learning. All use machine\u2009learning.",
    "c-value": "We train a deep neural network. " * 2 + "We train a deep neural network model. " * 3,
}
RAMAN = "Raman spectroscopy at 5 µm"


@pytest.fixture(scope="module")
def built(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    write_jsonl(folder / "in/texts.jsonl", TEXTS)
    for encoding in ("utf-8", "cp1252", "utf-16"):
        (folder / f"in/raman-{encoding}.txt").write_text(RAMAN, encoding)
    (folder / "in/quotes.csv").write_text('id,text,year\n1,"A ""smart"", cheap sensor",2020\n')
    (folder / "in/titled.csv").write_text("id,title,abstract\ntitled,Heat Pump,Control is hard.\n")
    (folder / "labels.csv").write_text("term,label\nSpectral Analyses,technology\n")
    (folder / "stop.txt").write_text("Present Invention\n")
    settings = {"stop_lists": str(folder / "stop.txt")}
    return folder, run(
        folder / "in", workspace=folder / "ws", labels=folder / "labels.csv", settings=settings
    )


@pytest.fixture(scope="module")
def ask(built):
    return lambda query: rows(built[0] / "ws", query)


@pytest.fixture(scope="module")
def frequencies(ask):
    return dict(ask("SELECT term, frequency FROM scored_terms"))


def test_a_plural_is_the_same_term_and_takes_the_label(ask):
    found = ask("SELECT term, frequency, label FROM scored_terms WHERE term ILIKE 'spectral an%'")
    assert found == [("spectral analysis", 2, "technology")]


def test_empty_records_are_accounted_for(built, ask):
    summary = built[1]
    assert (summary.documents, summary.duplicates, summary.rejects) == (15, 2, 2)
    assert ask("SELECT position, reason FROM rejects ORDER BY 1") == [(2, "no_text"), (3, "no_text")]


def test_no_term_holds_markup_or_a_long_token(frequencies):
    assert frequencies["laser welding"] == 2
    assert not [term for term in frequencies if any(sign in term for sign in ("nbsp", "<", "br/", "xxx"))]


def test_encodings_give_one_text(ask, frequencies):
    assert ask("SELECT copies FROM documents WHERE doc_id LIKE 'raman%'") == [(3,)]
    assert frequencies["Raman spectroscopy"] == 1


def test_a_real_word_is_shown(frequencies):
    assert frequencies["lithium batteries"] == 2
    assert not {"lithium batteri", "lithium battery"} & frequencies.keys()


def test_terms_with_symbols_are_whole(frequencies):
    assert {"Li-ion batteries", "5G networks", "TiO2 films", "C++ templates", "CRISPR-Cas9 editing"} <= set(
        frequencies
    )


def test_a_nested_term_counts_but_does_not_stand_alone(ask):
    assert ask("SELECT frequency, standalone FROM terms WHERE term = 'fuel cell'") == [(2, 1)]


@pytest.mark.parametrize("doc_id", ["clitics", "abbreviations"])
def test_two_sentences(ask, doc_id):
    assert ask(
        f"SELECT count(*) FROM sentences JOIN documents USING (text_id) WHERE doc_id = '{doc_id}'"
    ) == [(2,)]


def test_offsets_slice_out_the_mention_after_an_emoji(ask):
    [(text, start, end, in_sql)] = ask(
        """SELECT text, m.char_start, char_end, substring(text, m.char_start + 1, char_end - m.char_start)
           FROM mentions m JOIN sentences USING (text_id, paragraph, sentence)
           WHERE form = 'solid-state electrolytes'"""
    )
    assert text[0] == "🔋"
    assert text[start:end] == in_sql == "solid-state electrolytes"


def test_any_space_parts_words(frequencies):
    assert frequencies["machine learning"] == 3


def test_c_value(ask):
    assert ask("SELECT c_value FROM terms WHERE term = 'deep neural network'") == [
        (pytest.approx(math.log2(3) * 2),)
    ]


def test_a_quoted_cell_is_one_field(ask):
    found = ask("SELECT text, year FROM paragraphs JOIN documents USING (text_id) WHERE doc_id = '1'")
    assert found == [('A "smart", cheap sensor', 2020)]


def test_a_title_does_not_run_into_its_abstract(frequencies):
    assert frequencies["heat pump"] == 2
    assert "heat pump control" not in map(str.lower, frequencies)


def test_editing_the_stop_list_changes_the_next_run(built, frequencies, tmp_path):
    assert "present invention" not in frequencies
    copy = shutil.copytree(built[0] / "ws", tmp_path / "ws")
    (built[0] / "stop.txt").write_text("Heat Pumps\n")
    run(workspace=copy, step="extract")
    found = rows(copy, "SELECT term FROM terms WHERE term IN ('present invention', 'heat pump')")
    assert found == [("present invention",)]


def test_one_sentence_seventy_thousand_times(spark, tmp_path):
    run(
        write_jsonl(tmp_path / "a.jsonl", {"a": "Fuel cells work. " * 70_000}),
        workspace=tmp_path / "ws",
        step="extract",
    )
    assert rows(tmp_path / "ws", "SELECT frequency FROM terms WHERE lower(term) = 'fuel cells'") == [
        (70_000,)
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "holds no files"),
        ("size,colour\n1,red\n", "'size', 'colour'"),
        ("text\n本发明涉及一种热泵\n", "'zh', not 'en'"),
    ],
)
def test_nothing_usable_is_the_users_error_and_touches_nothing(tmp_path, capsys, content, message):
    (tmp_path / "in").mkdir()
    if content:
        (tmp_path / "in/a.csv").write_text(content, "utf-8")
    assert main(["run", str(tmp_path / "in"), "--workspace", str(tmp_path / "ws")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "ws").exists()


@pytest.mark.slow
def test_order_partitions_and_the_plan_for_large_corpora_change_nothing(spark, tmp_path, monkeypatch):
    before = {
        name: spark.conf.get(name) for name in ("spark.sql.shuffle.partitions", "spark.sql.adaptive.enabled")
    }
    records = [json.dumps({"id": id, "text": text}) for id, text in TEXTS.items()]
    try:
        for partitions in (1, 7):
            for name, value in zip(before, (partitions, False), strict=True):
                spark.conf.set(name, value)
            random.Random(partitions).shuffle(records)
            (folder := tmp_path / f"in-{partitions}").mkdir()
            for part in range(partitions):
                (folder / f"{part}.jsonl").write_text("\n".join(records[part::partitions]))
            run(folder, workspace=tmp_path / f"ws-{partitions}")
            monkeypatch.setattr(context, "_MOST_FORMS_IN_A_TASK", 0)
            monkeypatch.setattr(context, "count_buckets", lambda rows, slots: 7)
    finally:
        for name, value in before.items():
            spark.conf.set(name, value)
    assert contents(tmp_path / "ws-1") == contents(tmp_path / "ws-7")
