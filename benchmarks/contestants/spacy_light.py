"""Saves spaCy's small model with only what gives sentences, tags and lemmas. Argument: FOLDER."""

import sys
from typing import Any

import spacy


def load_light() -> Any:
    model = spacy.load("en_core_web_sm", exclude=["parser", "ner", "senter"])
    model.add_pipe("sentencizer")
    return model


if __name__ == "__main__":
    load_light().to_disk(sys.argv[1])
