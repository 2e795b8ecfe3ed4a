import json

import pytest
from support import rows, run, write_jsonl

import ttr_spark
from ttr_spark.ranking import fitting
from ttr_spark.ranking.cold_start import choose_seeds
from ttr_spark.ranking.sources import LocalTerms
from ttr_spark.stages.ranker import SparkTerms, score_terms
from ttr_spark.tables import TERM_FEATURES, as_batch

SEEDS = choose_seeds(["methods", "devices"], [], [])


def ranks(workspace):
    return dict(rows(workspace, "SELECT term, rank FROM scored_terms"))


def test_the_example_is_ranked_and_its_quality_reported(example_workspace, workspace_copy):
    rank = ranks(example_workspace)
    assert max(rank["Raman spectroscopy"], rank["additive manufacturing"]) < 60
    assert min(rank["layer deposition"], rank["future work"], rank["result"]) > 200
    [(threshold, source, auc, chosen)] = rows(
        example_workspace, "SELECT threshold, threshold_from, auc, chosen FROM ranker"
    )
    assert (source, auc > 0.9, set(json.loads(chosen))) == ("labels", True, {"penalty", "strength"})
    wrong = f"is_technology != coalesce(label = 'technology', score >= {threshold}) OR term_score IS NULL"
    assert rows(example_workspace, f"SELECT term FROM scored_terms WHERE {wrong}") == []
    said = []
    run(workspace=workspace_copy, progress=said.append)
    assert f"AUC {auc:.2f}" in said[-1]


def test_spark_on_many_partitions_equals_the_fit_in_memory(spark, example_workspace, monkeypatch):
    # So that the sample and the shortlist are both smaller than the corpus.
    monkeypatch.setattr(fitting, "_RANDOM_TERMS", 200)
    monkeypatch.setattr(fitting, "_COMMON_TERMS", 300)
    local = as_batch(ttr_spark.sql("FROM term_features ORDER BY term_id", workspace=example_workspace))
    features = spark.createDataFrame(local.to_pylist(), TERM_FEATURES.schema()).repartition(3)
    labels = dict(rows(example_workspace, "SELECT term_id, label FROM scored_terms WHERE label IS NOT NULL"))
    in_memory, in_spark = (
        fitting.fit_ranker(source, labels, SEEDS, None, shortlist=100, threshold=None).ranker
        for source in (LocalTerms(local), SparkTerms(features, features, local.num_rows))
    )
    found = sorted(score_terms(features, in_spark.to_bytes()).frame().collect())
    assert [row.asDict() for row in found] == in_memory.score(local).to_pylist()


def test_head_words_are_summed_over_the_corpus(example_workspace):
    expected = (
        "SELECT count(*) FROM terms WHERE regexp_matches(lower(term), ' pumps?$') AND term NOT LIKE '% of %'"
    )
    found = "SELECT head_phrases FROM term_features WHERE term = 'heat pump'"
    assert rows(example_workspace, found) == rows(example_workspace, expected)


@pytest.mark.slow
def test_patents_are_trimmed_and_shown_tidily_with_the_real_encoder(spark, tmp_path):
    texts = {
        "a": "Said first drive shaft turns a plurality of gears. The present invention is described.",
        "b": "A kinase inhibitor treats Parkinson's disease. The drive shaft is made by laser welding.",
    }
    corpus = write_jsonl(tmp_path / "corpus.jsonl", texts)
    run(corpus, workspace=tmp_path / "ws", config="patents", settings={"encoder": None})
    rank = ranks(tmp_path / "ws")
    assert set(sorted(rank, key=rank.get)[:3]) == {"drive shaft", "kinase inhibitor", "laser welding"}
    assert "Parkinson's disease" in rank
    assert not {"said", "first", "plurality", "invention"} & set(" ".join(rank).lower().split())


@pytest.mark.slow
def test_the_cold_start_finds_the_annotated_technologies(spark, data, tmp_path):
    run(data / "acl-abstracts.jsonl.gz", workspace=tmp_path / "ws", settings={"encoder": None})
    lines = (data / "acl-rd-tec" / "_all_annotated_candid_term").read_text().splitlines()
    technologies = {line.split("\t")[1] for line in lines if line.endswith("\t2")}
    top = rows(tmp_path / "ws", "SELECT lower(term) FROM scored_terms WHERE rank <= 250")
    assert sum(term in technologies for (term,) in top) / 250 > 0.8
