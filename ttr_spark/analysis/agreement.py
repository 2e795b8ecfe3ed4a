"""How far two people's labels agree (Artstein and Poesio, 2008)."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from ttr_spark.analysis.gold import TARGETS


def measure_agreement(pairs: Sequence[tuple[str, str]]) -> list[dict[str, Any]]:
    """On each question that both have answered. `other` does not say whether it is a term."""
    graded = [pair for pair in pairs if "other" not in pair]
    questions: dict[str, Sequence[tuple[Hashable, Hashable]]] = {
        "technology or not": [(a in TARGETS["technologies"], b in TARGETS["technologies"]) for a, b in pairs]
    }
    if len(graded) == len(pairs):
        questions["valid term or not"] = [(a in TARGETS["terms"], b in TARGETS["terms"]) for a, b in pairs]
        questions["all three labels"] = pairs
    return [
        {"question": name, "terms": len(answers), **_kappa(answers)} for name, answers in questions.items()
    ]


def disagree(one: str, other: str) -> bool:
    return one != other and ("other" not in (one, other) or "technology" in (one, other))


def _kappa(answers: Sequence[tuple[Hashable, Hashable]]) -> dict[str, float | None]:
    """Cohen's kappa has no value if both gave one answer throughout."""
    observed = sum(a == b for a, b in answers) / len(answers)
    firsts, seconds = (Counter(side) for side in zip(*answers, strict=True))
    expected = sum(firsts[answer] * seconds[answer] for answer in firsts) / len(answers) ** 2
    return {"observed": observed, "kappa": (observed - expected) / (1 - expected) if expected < 1 else None}
