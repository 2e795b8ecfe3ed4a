import pytest
from annotators.toy_treebank import toy_sentences, write_conllu

from ttr_spark.training import train_tagger


@pytest.fixture(scope="session")
def trained_perceptron(spark, tmp_path_factory):
    """The folder of a Spark NLP tagger, and what training reported."""
    pytest.importorskip("sparknlp")
    folder = tmp_path_factory.mktemp("models [é], 100%")  # Spark NLP cannot load from such a path.
    treebank = write_conllu(folder / "toy.conllu", toy_sentences())
    return folder / "model", train_tagger([treebank], folder / "model", annotator="spark-nlp")


@pytest.fixture(scope="session")
def perceptron(trained_perceptron):
    return trained_perceptron[0]
