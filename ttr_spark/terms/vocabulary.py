"""A user's stop terms and thesaurus, turned into keys."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa

from ttr_spark.errors import TtrError
from ttr_spark.terms.keys import term_keys, to_form


def keys_of(phrases: Iterable[str], *, merge_variants: bool) -> list[str]:
    forms = [to_form(phrase) for phrase in phrases]
    return term_keys(pa.array(forms, pa.string())).to_pylist() if merge_variants and forms else forms


@dataclass(frozen=True)
class Vocabulary:
    """Both maps give (the term's key, how it is shown). A listed form wins over a listed key."""

    stop_keys: list[str]
    by_form: dict[str, tuple[str, str]]
    by_key: dict[str, tuple[str, str]]

    @classmethod
    def build(
        cls, stop_terms: Sequence[str], thesaurus: Sequence[tuple[str, str]], *, merge_variants: bool
    ) -> "Vocabulary":
        """A thesaurus entry with no preferred term is a stop term."""
        preferred = _follow_chains({to_form(variant): term for variant, term in thesaurus})
        stopped = [*stop_terms, *(form for form, term in preferred.items() if not term)]
        shown = {to_form(term): term for term in sorted(preferred.values()) if term}
        preferred = shown | {form: term for form, term in preferred.items() if term}
        keys = dict(zip(preferred, keys_of(preferred, merge_variants=merge_variants), strict=True))

        # Preferred terms that our keys would merge are kept apart: the user has told them apart.
        targets: dict[str, tuple[str, str]] = {}
        taken: set[str] = set()
        for form in sorted(shown):
            targets[form] = (f"={form}" if keys[form] in taken else keys[form], shown[form])
            taken.add(keys[form])
        by_form = {form: targets[to_form(term)] for form, term in sorted(preferred.items())}
        by_key = {keys[form]: target for form, target in reversed(by_form.items())}
        return cls(sorted(set(keys_of(stopped, merge_variants=merge_variants))), by_form, by_key)


def _follow_chains(preferred: dict[str, str]) -> dict[str, str]:
    """With a -> b and b -> c, a is c too."""
    final = {}
    for variant, term in preferred.items():
        passed = [variant]
        while (form := to_form(term)) in preferred and form != passed[-1]:
            if form in passed:
                loop = " -> ".join([*passed, form])
                raise TtrError(f"The thesaurus goes round in a circle: {loop}. Remove one of these entries.")
            passed.append(form)
            term = preferred[form]
        final[variant] = term
    return final
