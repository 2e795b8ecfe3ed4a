"""JATE's ranked terms. Arguments: CORPUS [MODEL]. With a spaCy model, it ranks by plain counts."""

import json
import sys
import tempfile
from pathlib import Path

import jate

from benchmarks.speed.corpora import read_texts

if __name__ == "__main__":
    options = {"model": sys.argv[2], "algorithm": "ttf"} if sys.argv[2:] else {}
    # Given a list, it takes a long text for a file's name, and fails.
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(read_texts(Path(sys.argv[1]))):
            Path(folder, f"{number:06}.txt").write_text(text, encoding="utf-8")
        terms = jate.extract_corpus(folder, **options)
    print(json.dumps({"terms": len(terms)}))
