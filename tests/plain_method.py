"""The method in plain Python, sharing no code with the product: the oracle for vectors and neighbours."""

import math
from collections import Counter
from hashlib import blake2b

MASK = 2**64 - 1


def element_id(word, tag):
    def digest(text):
        return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little", signed=True)

    return digest(word) & ~0xFFFF | digest(tag) & 0xFFFF


def splitmix(value):
    value = (value + 0x9E3779B97F4A7C15) & MASK
    value = ((value ^ value >> 30) * 0xBF58476D1CE4E5B9) & MASK
    value = ((value ^ value >> 27) * 0x94D049BB133111EB) & MASK
    return value ^ value >> 31


def index_vector(element, dimensions=1800, nonzeros=8, seed=0):
    vector = {}
    for block in range(nonzeros):
        draw = splitmix(element & MASK ^ splitmix((splitmix(seed) + block) & MASK))
        low, high = block * dimensions // nonzeros, (block + 1) * dimensions // nonzeros
        vector[low + (draw >> 1) % (high - low)] = 1 if draw & 1 else -1
    return vector


def context_vector(occurrences, window_name, dimensions=1800):
    """`occurrences` are (sentence as (word, tag) pairs, first token, token after the last)."""
    direction, size, *ordered = window_name.split("-")
    total = Counter()
    for sentence, start, end in occurrences:
        before = [(-m, pair) for m, pair in enumerate(reversed(sentence[:start]), 1)][: int(size)]
        after = list(enumerate(sentence[end:], 1))[: int(size)]
        for shift, (word, tag) in {"left": before, "right": after, "around": before + after}[direction]:
            for position, sign in index_vector(element_id(word.lower(), tag), dimensions).items():
                total[(position + (shift if ordered else 0)) % dimensions] += sign
    return {position: weight for position, weight in total.items() if weight}


def knn_score(vector, references, is_technology, k):
    def cosine(other):
        lengths = math.sqrt(sum(x * x for x in vector) * sum(y * y for y in other))
        return sum(x * y for x, y in zip(vector, other, strict=True)) / lengths if lengths else 0.0

    cosines = [cosine(reference) for reference in references]
    nearest = sorted(range(len(references)), key=lambda row: (-round(cosines[row], 12), row))[:k]
    return sum(cosines[row] for row in nearest if is_technology[row])
