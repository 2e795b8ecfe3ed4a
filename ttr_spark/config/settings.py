"""Every setting, with its type and default. docs/configuration.md is checked against this."""

from dataclasses import fields
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from ttr_spark.errors import TtrError
from ttr_spark.formats.fields import spell_field
from ttr_spark.formats.links import LINK_KINDS
from ttr_spark.formats.records import Columns
from ttr_spark.terms.cues import DEFAULT_CUE_WORDS
from ttr_spark.terms.grammar import DEFAULT_PATTERNS, DEFAULT_TRIM
from ttr_spark.terms.patterns import Grammar
from ttr_spark.text.language import LANGUAGES
from ttr_spark.vectors.index import IndexSpace
from ttr_spark.vectors.windows import WINDOWS


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


_OneOrMore = BeforeValidator(_as_list)
Texts = Annotated[list[str], _OneOrMore]
Counts = Annotated[list[Annotated[int, Field(ge=1)]], _OneOrMore]
Shares = Annotated[list[Annotated[float, Field(gt=0, le=1)]], _OneOrMore]
Kinds = Annotated[list[Literal["methods", "devices", "components", "materials"]], _OneOrMore]
Links = Annotated[list[Literal["id", "doi", "family", "text"]], _OneOrMore]

# These name files or folders, and are made absolute when given.
PATH_SETTINGS = ("model", "ngram_stop_lists", "stop_lists", "thesaurus", "name_thesaurus", "encoder")


def _setting(default: Any, description: str, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    id_column: str | None = _setting(None, "Column with a record's id; found by name if unset")
    title_column: str | None = _setting(None, "Column with the title; found by name if unset")
    text_column: str | None = _setting(None, "Column with the text; found by name if unset")
    year_column: str | None = _setting(None, "Column with the year or date; found by name if unset")
    doi_column: str | None = _setting(None, "Column with the DOI; found by name if unset")
    family_column: str | None = _setting(None, "Column with the patent family's id; found by name if unset")
    organisation_column: str | None = _setting(None, "Column with the organisations; found by name if unset")
    country_column: str | None = _setting(None, "Column with the countries; found by name if unset")
    class_column: str | None = _setting(None, "Column with the classes or subjects; found by name if unset")
    name_thesaurus: str | None = _setting(None, "File of variant and preferred names, for those three facets")

    duplicates_by: Links = _setting(
        list(LINK_KINDS), "What makes [duplicates](inputs.md#duplicates) of records that differ"
    )
    language: str | None = _setting(
        None, "Set aside other [languages](inputs.md#languages) than this, or `any`; `en` if `model` is unset"
    )
    clean: bool = _setting(True, "[Clean](inputs.md#cleaning) the text of references, notices and markup")

    annotator: Literal["builtin", "spark-nlp"] = _setting("builtin", "`builtin` or `spark-nlp`")
    model: str | None = _setting(None, "The annotator's model; see [annotators](annotators.md)")

    extractor: Literal["patterns", "ngrams", "chunks"] = _setting(
        "patterns", "Candidates are runs that fit `patterns`, all `ngrams`, or noun-phrase `chunks`"
    )
    ngram_stop_lists: Texts = _setting([], "Files of words that start no n-gram; function words if unset")
    patterns: Texts = _setting(
        list(DEFAULT_PATTERNS), "Tag patterns of candidates; see [terms](terms.md)", min_length=1
    )
    max_words: int = _setting(5, "Most tokens in a candidate", ge=1, le=12)
    min_characters: int = _setting(2, "Fewest characters in a candidate", ge=1)
    trim_words: Texts = _setting(list(DEFAULT_TRIM), "Words and phrases that are never part of a candidate")
    extra_trim_words: Texts = _setting([], "More of those, without replacing the default ones")
    clean_words: bool = _setting(True, "Keep markup, formulas and scanning debris out of candidates")

    merge_variants: bool = _setting(True, "Merge plural, hyphen, spacing and UK/US variants")
    link_acronyms: bool = _setting(True, "Merge an acronym with the long form that the text gives it")
    min_frequency: int | None = _setting(
        None, "Fewest mentions of a term; 1 to 5 by corpus size if unset", ge=1
    )
    stop_terms: Texts = _setting([], "Terms to leave out")
    stop_lists: Texts = _setting([], "Files of terms to leave out")
    thesaurus: str | None = _setting(None, "File of variants and their preferred terms")

    windows: Texts = _setting(
        ["around-2"],
        "`left`, `right` or `around`, a size from 1 to 5 and perhaps `-ordered`; or `all` for the 30",
        min_length=1,
    )
    context_word: Literal["word", "lemma"] = _setting("word", "Context is the lower-cased `word` or `lemma`")
    dimensions: int = _setting(1800, "Length of index and context vectors", ge=2, le=65536)
    nonzeros: int = _setting(8, "Non-zero entries in an index vector", ge=1)
    seed: int = _setting(0, "Seed of the index vectors", ge=0, lt=2**63)
    engine: Literal["arrow", "literal"] = _setting("arrow", "`arrow` or `literal`; the vectors are the same")

    k: Counts = _setting([], "Numbers of neighbours; if unset, from `neighbour_share`")
    neighbour_share: Shares = _setting(
        [], "The paper's p: k as a share of the reference set; chosen from its size if unset"
    )
    cue_words: Texts = _setting(
        list(DEFAULT_CUE_WORDS),
        "Words that tend to follow a technology's name; their plurals count too",
    )

    ranker: Literal["learned", "knn", "knn-vote", "svm", "c-value", "tf-idf", "tf", "idf", "combo-basic"] = (
        _setting(
            "learned",
            "What `score` is: [`learned`](ranking.md), the paper's `knn`, or [another](method.md#rankers)",
        )
    )
    encoder: str = _setting(
        "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9",
        "The phrase encoder: `NAME@REVISION` on the Hugging Face hub, a folder, or `off`",
        min_length=1,
    )
    shortlist: int = _setting(
        10_000, "How many of the best terms are encoded and checked for repeats", ge=1, le=100_000
    )
    technology_kinds: Kinds = _setting(
        ["methods", "devices"],
        "The seeds that count as technologies: `methods`, `devices`, `components`, `materials`",
        min_length=1,
    )
    seed_technologies: Texts = _setting([], "More examples of technologies; they need not be in the corpus")
    seed_others: Texts = _setting([], "More examples of what is no technology")
    threshold: float | None = _setting(
        None, "The score at which technologies stop; from the labels if unset", allow_inf_nan=False
    )

    trend_years: int = _setting(
        3, "How many complete years count as recent; see [trends](trends.md)", ge=1, le=100
    )
    incomplete_years: int = _setting(
        0, "How many of the corpus's last years are kept out of growth", ge=0, le=100
    )

    @field_validator("windows")
    @classmethod
    def _known_windows(cls, names: list[str]) -> list[str]:
        for name in names:
            if name != "all" and name not in WINDOWS:
                nearest = get_close_matches(name, WINDOWS, n=1, cutoff=0)[0]
                raise ValueError(f"{name!r} is no window; the nearest is {nearest!r}")
        # The first window gives `knn_score`, so `all` leads with the paper's.
        everything = ["around-2", *WINDOWS]
        return list(dict.fromkeys(one for name in names for one in (everything if name == "all" else [name])))

    @field_validator("language")
    @classmethod
    def _known_language(cls, code: str | None) -> str | None:
        if code not in (None, "any", *LANGUAGES):
            raise ValueError(f"{code!r} is not `any`, nor one of {', '.join(LANGUAGES)}")
        return code

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.nonzeros > self.dimensions:
            raise ValueError(f"nonzeros ({self.nonzeros}) cannot be more than dimensions ({self.dimensions})")
        try:
            self.grammar()
        except TtrError as error:
            raise ValueError(f"patterns: {error}") from None
        return self

    def values(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}

    def grammar(self) -> Grammar:
        return Grammar(
            self.patterns, max_words=self.max_words, trim=self.trimmed, clean_words=self.clean_words
        )

    def columns(self) -> Columns:
        return Columns(*(getattr(self, f"{spell_field(field.name)}_column") for field in fields(Columns)))

    def space(self) -> IndexSpace:
        return IndexSpace(self.dimensions, self.nonzeros, self.seed)

    @property
    def wanted_language(self) -> str | None:
        if self.language is None:
            return None if self.model else "en"
        return None if self.language == "any" else self.language

    @property
    def trimmed(self) -> list[str]:
        return self.trim_words + self.extra_trim_words

    @property
    def reach(self) -> int:
        """How many words each side of a mention are stored. The ranker reads two, whatever the windows."""
        return max(2, *(WINDOWS[name].size for name in self.windows))

    @property
    def context_column(self) -> str:
        return "tokens" if self.context_word == "word" else "lemmas"
