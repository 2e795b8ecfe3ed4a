import math
import subprocess
import sys
from collections import Counter

import pytest
from support import rows

from ttr_spark import explain
from ttr_spark.query.concordance import best_lines, clip


@pytest.mark.parametrize("typed", ["hidden Markov model", "HIDDEN-markov  models", "HMM", "hmms"])
def test_any_variant_or_acronym_finds_the_term(small_workspace, typed):
    found = explain(typed, workspace=small_workspace)
    assert (found.term, found.absent_because) == ("hidden Markov model", None)
    assert {row["spelling"]: row["link"] for row in found.variants} == {
        "HMM": "acronym",
        "hidden Markov model": "spelling",
        "hidden Markov models": "spelling",
    }
    assert [(row["acronym"], row["linked"]) for row in found.acronyms] == [("HMM", True)]


def test_lines_and_context_words_come_from_the_text(small_workspace):
    found = explain("heat pump", workspace=small_workspace)
    assert sorted(
        (row["doc_id"], row["before"], row["mention"], row["after"]) for row in found.concordance
    ) == [
        ("a", "A ", "heat pump", " warms the house."),
        ("b", "The ", "heat pump", " is quiet."),
        ("c", "", "Heat pumps", " replace old boilers."),
    ]
    assert [tuple(row.values()) for row in found.context_words] == [
        ("after", word, 1) for word in ("old", "quiet", "replace", "warms")
    ]


def cosine(a, b):
    return sum(a[key] * b.get(key, 0) for key in a) / math.hypot(*a.values()) / math.hypot(*b.values())


def test_nearest_labelled_terms_are_those_of_the_stored_vectors(example_workspace):
    query = "SELECT term, positions, weights, label FROM context_vectors JOIN scored_terms USING (term_id)"
    vectors = {
        term: dict(zip(positions, weights, strict=True))
        for term, positions, weights, _ in rows(example_workspace, f"{query} WHERE label IS NOT NULL")
    }
    own = vectors.pop("heat pump")
    expected = sorted((cosine(own, vector) for vector in vectors.values()), reverse=True)[:6]
    nearest = explain("heat pump", workspace=example_workspace).nearest_labelled
    assert [row["cosine"] for row in nearest] == pytest.approx(expected)
    assert [cosine(own, vectors[row["term"]]) for row in nearest] == pytest.approx(expected)


@pytest.mark.parametrize("workspace", ["example_workspace", "small_workspace"])
def test_similar_terms_equal_a_plain_count_with_either_engine(request, workspace):
    workspace = request.getfixturevalue(workspace)
    counts = {}
    query = "SELECT term, left_2, left_1, right_1, right_2 FROM mentions JOIN variants USING (form_id)"
    for term, *elements in rows(workspace, query):
        counts.setdefault(term, Counter()).update(pair for pair in enumerate(elements) if pair[1] is not None)
    roots = {term: {key: math.sqrt(n) for key, n in found.items()} for term, found in counts.items() if found}
    own = roots.pop("heat pump")
    expected = sorted(filter(None, (cosine(own, other) for other in roots.values())), reverse=True)[:6]
    similar = explain("heat pump", workspace=workspace).similar_terms
    assert expected
    assert [row["cosine"] for row in similar] == pytest.approx(expected)
    assert [cosine(own, roots[row["term"]]) for row in similar] == pytest.approx(expected)


@pytest.mark.parametrize("workspace", ["example_workspace", "small_workspace"])
def test_the_parts_sum_to_the_score(request, workspace):
    workspace = request.getfixturevalue(workspace)
    [(term, rank, score)] = rows(workspace, "SELECT term, rank, score FROM scored_terms WHERE rank = 2")
    found = explain(term, workspace=workspace)
    assert (found.scores["rank"], found.scores["score"]) == (rank, score)
    assert sum(part["value"] for part in found.score_parts) == pytest.approx(score)


@pytest.mark.parametrize(
    ("typed", "reason", "documents"),
    [
        ("rare widgets", "below the frequency floor: it is a candidate once, and a term needs 2", {"b"}),
        ("present invention", "stop.txt has 'present inventions'", {"b", "c"}),
        ("other method", "'other' is a trimmed word", {"b"}),
        ("low cost solar panel mounting frame", "too long: it has 6 tokens", {"c"}),
        ("quickly", "match no pattern (the setting patterns): in b they are RB", {"b"}),
        ("graphene", "as part of 'graphene-coated'", {"c"}),
        ("heat pmup", "not in the text", set()),
        ("(%_'\\ [a-", "not in the text", set()),
        ("eat pum", "not in the text", set()),
        ("-", "not in the text", set()),
        ("\udcff€", "not in the text", set()),
    ],
)
def test_an_absent_term_gets_its_reason(small_workspace, typed, reason, documents):
    found = explain(typed, workspace=small_workspace)
    assert reason in found.absent_because
    assert (found.scores, {row["doc_id"] for row in found.concordance}) == (None, documents)


def test_an_absent_term_gets_near_spellings_and_its_parts(small_workspace):
    assert explain("heat pmup", workspace=small_workspace).similar_terms[0]["term"] == "heat pump"
    parts = explain("quiet heat pump", workspace=small_workspace).similar_terms
    assert [row["term"] for row in parts][:1] == ["heat pump"]


def test_the_command_prints_every_section(example_workspace, ttr):
    code, out, err = ttr(example_workspace, "explain", "hidden", "Markov", "models")
    assert (code, err) == (0, "")
    assert [line for line in out.splitlines() if line[:1].strip()] == [
        "hidden Markov model (asked for as 'hidden Markov models')",
        "What drove the score",
        "Variants",
        "Acronyms defined in the text",
        "Nearest labelled terms",
        "Similar terms",
        "Typical context words",
        "In the text",
    ]
    assert "Labelled technology" in out
    assert ttr(example_workspace, "explain", "xyzzy")[:2] == (
        0,
        "xyzzy: not among the terms\n  It is not in the text.\n",
    )
    assert ttr(example_workspace, "explain", " ")[0] == 2


def test_prose_and_new_documents_come_first():
    prose = "The {} is a part of the system that we describe here."
    mentions = [
        {
            "text_id": text_id,
            "text": text,
            "char_start": 4,
            "char_end": 8,
            "doc_id": text_id,
            "title": "",
            "year": 0,
        }
        for text_id, text in [(1, "12. pump 0.3 7%"), (2, prose.format("pump")), (2, prose.format("Pump"))]
    ]
    assert [(line["doc_id"], line["mention"]) for line in best_lines(mentions, 3)] == [
        (2, "pump"),
        (1, "pump"),
        (2, "Pump"),
    ]


def test_clipping_cuts_at_a_space():
    assert [clip("one two three", 10), clip("one two three", 10, keep_end=True)] == ["one two…", "…three"]
    assert [clip("abcdefgh", 4), clip("abcd", 4)] == ["abc…", "abcd"]


def test_no_command_of_the_loop_imports_spark(small_copy, tmp_path):
    script = """
import sys
sys.modules["pyspark"] = None
from ttr_spark.cli import main
workspace, sheet, labels = sys.argv[1:]
for command in ("explain HMM", "explain quickly", f"labels suggest --out {sheet}", f"labels import {labels}"):
    assert main([*command.split(), "--workspace", workspace]) == 0
"""
    (tmp_path / "labels.csv").write_text("term,label\nHMM,technology\n")
    arguments = [small_copy, tmp_path / "sheet.csv", tmp_path / "labels.csv"]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
