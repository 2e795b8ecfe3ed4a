"""JATE's ranked terms. Arguments: CORPUS [MODEL]. With a spaCy model, it ranks by plain counts."""

import json
import sys
from pathlib import Path

import jate

from benchmarks.speed.corpora import read_texts

if __name__ == "__main__":
    options = {"model": sys.argv[2], "algorithm": "ttf"} if sys.argv[2:] else {}
    terms = jate.extract_corpus(list(read_texts(Path(sys.argv[1]))), **options)
    print(json.dumps({"terms": len(terms)}))
