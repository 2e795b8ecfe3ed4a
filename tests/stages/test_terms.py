import math

import pyarrow.parquet as pq
import pytest
from support import tagged_sentence

from ttr_spark.config.settings import Settings
from ttr_spark.stages.acronyms import find_acronyms
from ttr_spark.stages.batches import collect_arrow
from ttr_spark.stages.forms import count_forms
from ttr_spark.stages.mentions import extract_mentions
from ttr_spark.stages.terms import count_terms
from ttr_spark.stages.variants import map_variants
from ttr_spark.tables import SENTENCES
from ttr_spark.terms.variants import default_min_frequency
from ttr_spark.terms.vocabulary import Vocabulary

DOCUMENTS = [
    ["deep/JJ neural/JJ network/NN model/NN"] * 3 + ["deep/JJ neural/JJ network/NN"],
    [
        "deep/JJ neural/JJ network/NN",
        "Spectral/JJ analysis/NN works/VBZ",
        "Spectral/JJ analyses/NNS vary/VBP",
    ],
    [
        "a/DT hidden/JJ Markov/NNP model/NN (/-LRB- HMM/NNP )/-RRB-",
        "HMMs/NNS beat/VBP HMMs/NNS",
        "machine/NN learning/NN (/-LRB- ML/NNP )/-RRB-",
        "a/DT single/JJ electron/NN transistor/NN (/-LRB- SET/NNP )/-RRB-",
    ],
    ["maximum/JJ likelihood/NN (/-LRB- ML/NNP )/-RRB-", "a/DT set/NN of/IN sets/NNS"],
]


@pytest.fixture(scope="module")
def staged(spark, tmp_path_factory):
    rows = [
        tagged_sentence(text, text_id, number)
        for text_id, texts in enumerate(DOCUMENTS)
        for number, text in enumerate(texts)
    ]
    sentences = spark.createDataFrame(rows, SENTENCES.schema())
    mentions = extract_mentions(sentences, Settings(patterns=["JJ* NN|NNS|NNP+"])).frame().localCheckpoint()
    forms = count_forms(mentions, merge_variants=True, buckets=3).frame().localCheckpoint()
    acronyms = tmp_path_factory.mktemp("acronyms") / "all.parquet"
    pq.write_table(collect_arrow(find_acronyms(sentences, forms, merge_variants=True)), acronyms)
    return mentions, forms, [acronyms]


def variants_with(staged, stop_terms=(), thesaurus=(), min_frequency=1):
    vocabulary = Vocabulary.build(stop_terms, thesaurus, merge_variants=True)
    variants = map_variants(*staged[1:], vocabulary, min_frequency=min_frequency, cased=True, buckets=3)
    return variants.frame().localCheckpoint()


@pytest.fixture(scope="module")
def terms(staged):
    variants = variants_with(staged)
    mentions = staged[0].join(variants.select("form_id", "term_id"), "form_id")
    mentions = mentions.select("text_id", "term_id").distinct()
    return {row.term: row for row in count_terms(variants, mentions, all_documents=4, max_words=5).collect()}


def test_counts_c_value_and_tf_idf(terms):
    network = terms["deep neural network"]
    assert (network.frequency, network.standalone, network.documents) == (5, 2, 2)
    assert network.c_value == pytest.approx(math.log2(3) * (5 - 3))
    assert network.tf_idf == pytest.approx(5 * math.log(4 / 2))
    assert terms["deep neural network model"].c_value == 2 * 3
    # Its parents: deep neural network (5), neural network model (3), deep neural network model (3).
    assert terms["neural network"].c_value == pytest.approx(5 - 11 / 3)
    assert terms["network"].c_value == 0


def test_variants_merge_under_the_singular(terms):
    assert terms["spectral analysis"].frequency == 2
    assert "spectral analyses" not in terms


def test_only_an_unambiguous_acronym_in_capitals_joins_its_long_form(terms):
    assert terms["hidden Markov model"].frequency == 4
    assert terms["ML"].frequency == 2
    assert terms["single electron transistor"].frequency == 1


def test_the_floor_counts_merged_variants(staged):
    kept = {row.form for row in variants_with(staged, min_frequency=4).collect()}
    assert {"hmm", "hmms", "hidden markov model"} <= kept
    assert "spectral analysis" not in kept


def test_a_thesaurus_overrides_links_and_stop_terms_take_variants_along(staged):
    thesaurus = [("ML", "Machine Learning"), ("HMM", "HMM"), ("deep neural networks", "deep net")]
    term_of = {
        row.form: row.term for row in variants_with(staged, ["Spectral Analyses"], thesaurus).collect()
    }
    assert term_of["ml"] == term_of["machine learning"] == "Machine Learning"
    assert (term_of["hmms"], term_of["hidden markov model"]) == ("HMM", "hidden Markov model")
    assert term_of["deep neural network"] == "deep net"
    assert not {"spectral analysis", "spectral analyses"} & term_of.keys()


def test_the_floor_grows_with_the_corpus():
    assert [default_min_frequency(mentions) for mentions in (50, 10**6, 3 * 10**7, 10**9)] == [1, 2, 3, 5]
