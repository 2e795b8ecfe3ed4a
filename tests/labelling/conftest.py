import shutil
from pathlib import Path

import pytest
from support import run, write_jsonl

from ttr_spark.cli import main

TEXTS = {
    "a": "We trained a hidden Markov model (HMM) on clean speech. The HMM technique needs little memory. "
    "A heat pump warms the house. We measured the α-helix. The gene SEPT2 is active.",
    "b": "Two hidden Markov models were compared with other methods. The heat pump is quiet. "
    "The α-helix is stable. Cells lack SEPT2. A rare widget failed. The present invention works quickly.",
    "c": "Heat pumps replace old boilers. Old boilers waste fuel. The present invention saves fuel. "
    "We built a low cost solar panel mounting frame. It is a graphene-coated frame for the house.",
}


@pytest.fixture(scope="session")
def small_workspace(spark, tmp_path_factory):
    """No labels, no ranker and no `context_counts`; a floor and a stop list. Read only."""
    folder = tmp_path_factory.mktemp("small")
    (folder / "stop.txt").write_text("present inventions\n")
    settings = {"engine": "literal", "ranker": "knn", "min_frequency": 2, "stop_lists": [folder / "stop.txt"]}
    run(write_jsonl(folder / "corpus.jsonl", TEXTS), workspace=folder / "workspace", settings=settings)
    return folder / "workspace"


@pytest.fixture
def small_copy(small_workspace, tmp_path):
    return Path(shutil.copytree(small_workspace, tmp_path / "small"))


@pytest.fixture
def ttr(capsys):
    def call(workspace, *arguments):
        code = main([*map(str, arguments), "--workspace", str(workspace)])
        return code, *capsys.readouterr()

    return call
