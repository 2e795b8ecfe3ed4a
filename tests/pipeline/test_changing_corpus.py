"""Random sequences of adding, changing and removing, against a plain model of what should survive."""

import os
import random

import pytest
from support import CORPUS, contents, rows, run, write_jsonl

import ttr_spark

# Few texts, so that duplicates are common.
TEXTS = list(CORPUS.values())[:9]


class Model:
    def __init__(self, folder, seed):
        self.folder, self.workspace, self.random = folder / "in", folder / "ws", random.Random(seed)
        self.files, self.held, self.removed = {"kept": {"kept": "A heat pump stays."}}, {}, set()
        write_jsonl(self.folder / "kept.jsonl", self.files["kept"])

    def change(self):
        for name in "abc":
            path, roll = self.folder / f"{name}.jsonl", self.random.random()
            if roll < 0.6:
                numbers = self.random.sample(range(4), self.random.randint(1, 3))
                self.files[name] = {f"{name}{number}": self.random.choice(TEXTS) for number in numbers}
                write_jsonl(path, self.files[name])
            elif roll < 0.8 and self.files.pop(name, None):
                path.unlink()
        if candidates := sorted(self.held.keys() - self.removed - {"kept"}):
            self.removed.add(doc_id := self.random.choice(candidates))
            ttr_spark.remove(doc_id, workspace=self.workspace, progress=lambda message: None)

    def run(self, **arguments):
        mirror = self.random.random() < 0.4
        in_files = {id: text for records in self.files.values() for id, text in records.items()}
        self.held = in_files if mirror else self.held | in_files
        run(self.folder, workspace=self.workspace, mirror=mirror, **arguments)

    @property
    def survivors(self):
        return {id: text for id, text in sorted(self.held.items()) if id not in self.removed}


@pytest.mark.slow
@pytest.mark.both_sparks
def test_the_documents_are_the_surviving_records(spark, tmp_path):
    model = Model(tmp_path, seed=1)
    for _ in range(5):
        model.change()
        model.run(step="ingest")
        by_text = {}
        for id, text in model.survivors.items():
            by_text.setdefault(text, []).append(id)
        expected = sorted((ids[0], len(ids)) for ids in by_text.values())
        assert rows(model.workspace, "SELECT doc_id, copies FROM documents ORDER BY doc_id") == expected


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 2 + int(os.environ.get("TTR_SEQUENCES", "1"))))
def test_every_table_equals_a_fresh_build(spark, tmp_path, seed):
    model = Model(tmp_path, seed)
    for step in ("extract", "annotate", "extract", None):
        model.change()
        model.run(step=step)
    run(write_jsonl(tmp_path / "survivors.jsonl", model.survivors), workspace=tmp_path / "fresh")
    assert contents(model.workspace) == contents(tmp_path / "fresh")
