"""Helpers that several test files share."""

import json
import tomllib
from pathlib import Path

import ttr_spark
from ttr_spark.storage import locate
from ttr_spark.workspace.folder import Workspace

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
CORPUS = {
    row["id"]: row["text"] for row in map(json.loads, (EXAMPLES / "corpus.jsonl").read_text().splitlines())
}
PAPER_PATTERNS = tomllib.loads((ROOT / "conf/paper.toml").read_text())["patterns"]
# These say when, or from which file.
_HISTORIES = {"records", "rejects", "removals", "documents", "labels", "rank_history", "runs"}


def run(inputs=(), *, settings=None, progress=lambda message: None, **arguments):
    """`ttr_spark.run`, quietly and with no model to download."""
    offline = {"encoder": "off"}
    return ttr_spark.run(inputs, settings=offline | (settings or {}), progress=progress, **arguments)


def rows(workspace, query):
    return [tuple(row.values()) for row in ttr_spark.sql(query, workspace=workspace).to_pylist()]


def contents(workspace):
    """All that must be the same however a workspace came to hold its documents."""
    names = Workspace(locate(workspace, "workspace")).manifest.tables.keys() - _HISTORIES
    return {
        name: rows(workspace, f"SELECT COLUMNS(lambda c: c != 'run_id') FROM {name} ORDER BY ALL")
        for name in names
    } | {"documents": rows(workspace, "SELECT * EXCLUDE source FROM documents ORDER BY ALL")}


def write_jsonl(path, texts_by_id):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts_by_id.items()))
    return path


def tagged_sentence(text, text_id=1, sentence=0):
    """A row of `sentences` from "heat/NN pumps/NNS"."""
    tokens, tags = zip(*(token.rsplit("/", 1) for token in text.split()), strict=True)
    return {
        "text_id": text_id,
        "paragraph": 0,
        "sentence": sentence,
        "char_start": 0,
        "text": " ".join(tokens),
        "tokens": list(tokens),
        "tags": list(tags),
        "lemmas": [token.lower().removesuffix("s") for token in tokens],
        "offsets": [sum(len(token) + 1 for token in tokens[:place]) for place in range(len(tokens))],
    }
