"""A few hundred template sentences: enough for a tagger to learn them, and quick to train on."""

import itertools
import random

ADJECTIVES = ["neural", "cheap", "optical", "statistical", "robust"]
NOUNS = ["laser", "network", "sensor", "parser", "rotor", "filter"]
PLURALS = {"batteries": "battery", "studies": "study", "theories": "theory"} | {f"{n}s": n for n in NOUNS}
VERBS = {"uses": "use", "improves": "improve", "drives": "drive"}


def toy_sentences(count=300):
    """Lists of (word, tag, lemma), such as "The cheap laser uses batteries ."."""
    choices = list(itertools.product(ADJECTIVES, NOUNS, VERBS, PLURALS))
    return [
        [
            ("The", "DT", "the"),
            (adjective, "JJ", adjective),
            (noun, "NN", noun),
            (verb, "VBZ", VERBS[verb]),
            (plural, "NNS", PLURALS[plural]),
            (".", ".", "."),
        ]
        for adjective, noun, verb, plural in random.Random(0).sample(choices, count)
    ]


def write_conllu(path, sentences):
    blocks = [
        "".join(
            f"{i}\t{word}\t{lemma}\t_\t{tag}\t_\t_\t_\t_\t_\n"
            for i, (word, tag, lemma) in enumerate(words, 1)
        )
        for words in sentences
    ]
    path.write_text("\n".join(blocks) + "\n", encoding="utf-8")
    return path
