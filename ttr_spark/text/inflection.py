"""The rules of English inflection, in reverse."""

import re
from collections.abc import Container, Mapping

PLURAL_TAGS = ("NNS", "NNPS")
# The tag of the plain form, for each tag that marks an inflected one.
BASE_TAGS = {
    **dict.fromkeys(PLURAL_TAGS, "NN"),
    **dict.fromkeys(("VBZ", "VBD", "VBN", "VBG"), "VB"),
    **dict.fromkeys(("JJR", "JJS", "RBR", "RBS"), "JJ"),
}
_ENDINGS = {"VBD": "ed", "VBN": "ed", "VBG": "ing", "JJR": "er", "RBR": "er", "JJS": "est", "RBS": "est"}

# Plurals of technical prose, too rare in treebanks to be learned from them.
_IRREGULAR_PLURALS = """
    alumni:alumnus antennae:antenna apices:apex appendices:appendix automata:automaton axes:axis
    bacteria:bacterium bases:base biases:bias buses:bus caches:cache calculi:calculus children:child
    codices:codex corpora:corpus cortices:cortex crises:crisis criteria:criterion curricula:curriculum
    ellipses:ellipsis extrema:extremum feet:foot foci:focus formulae:formula fungi:fungus gases:gas
    genera:genus halves:half helices:helix indices:index knives:knife larvae:larva leaves:leaf lemmata:lemma
    lenses:lens lexica:lexicon lives:life loci:locus matrices:matrix maxima:maximum mice:mouse
    minima:minimum mitochondria:mitochondrion moduli:modulus niches:niche nuclei:nucleus optima:optimum
    phenomena:phenomenon polyhedra:polyhedron quanta:quantum radii:radius schemata:schema shelves:shelf
    simplices:simplex spectra:spectrum stimuli:stimulus strata:stratum taxa:taxon teeth:tooth
    thesauri:thesaurus vertices:vertex vortices:vortex wives:wife wolves:wolf
    """.split()  # noqa: SIM905
# Tagged now as singular and now as plural; either way they must get the same lemma.
_INVARIANT_NOUNS = """
    acoustics aerodynamics analytics bioinformatics data diabetes dynamics economics electronics ethics
    genetics genomics graphics informatics kinematics kinetics lens linguistics logistics mathematics means
    mechanics media news optics phonetics photonics photovoltaics physics politics pragmatics proteomics
    robotics semantics series species statistics thermodynamics
    """.split()  # noqa: SIM905
SINGULARS = {noun: noun for noun in _INVARIANT_NOUNS} | dict(pair.split(":") for pair in _IRREGULAR_PLURALS)

_GREEK_PLURAL = re.compile(r"(?:lys|thes|gnos|emphas|ynops|bios|[mp]tos|mitos|cleros|neuros)es$")
_TAKES_ES = re.compile(r"(?:ss|x|zz|tz|ch|sh|[lnprt]us|[gtr]o|cho)es$")
_DOUBLED = re.compile(r"[^aeiou][aeiou]([bdgkmnprtv])\1$|(?:[^s]e|ro|na|ia)ll$")
_TAKES_E = re.compile(
    r"""(?: [cuv] | [^s]s | [^z]z | [^aeiouwlr]l | [dlr]g | [aeiou]g | (?:ra|ha|le)ng
          | (?:[^aeiou]|[iu])at | creat | [^aeiou]ut | (?:[^aeiou]|qu)[aiu]r | (?:[^aeiou]|[gq]u)[aiou][bdk]
          | [^aeiou][aiu]m | [^aeiou][iu][nl] | [^aeiou]ot | let | cod | typ | scal | shap
          | (?:st|sc|gn|pl)or )$""",
    re.VERBOSE,
)


def uninflect(word: str, tag: str, plain_forms: Mapping[str, Container[str]]) -> str:
    """The lemma of a lower-case word with one of `BASE_TAGS`.

    The endings allow several answers ("coding": "cod" or "code"). The first that is among the `plain_forms`
    of its part of speech wins; failing that, the likeliest by its spelling.
    """
    if tag in PLURAL_TAGS and word in SINGULARS:
        return SINGULARS[word]
    candidates = _without_ending(word, _ENDINGS[tag]) if tag in _ENDINGS else _without_s(word, tag)
    known = plain_forms[BASE_TAGS[tag]]
    return next((lemma for lemma in candidates if lemma in known), candidates[0])


def _without_s(word: str, tag: str) -> list[str]:
    if word.endswith("men") and tag in PLURAL_TAGS:
        return [word[:-2] + "an", word]
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "sis")):
        return [word]
    if word.endswith("us") and len(word) > 4:
        return [word, word[:-1]]
    if word.endswith("ies") and len(word) > 4:
        return [word[:-3] + "y", word[:-1]]
    if not word.endswith("es"):
        return [word[:-1].rstrip("'’") or word]
    if tag in PLURAL_TAGS and _GREEK_PLURAL.search(word):
        return [word[:-2] + "is"]
    if _TAKES_ES.search(word):
        return [word[:-2], word[:-1]]
    return [word[:-1], word[:-2]] if word.endswith(("ses", "oes")) else [word[:-1]]


def _without_ending(word: str, ending: str) -> list[str]:
    stem = word.removesuffix(ending)
    if stem == word or len(stem) < 2:
        return [word]
    if stem.endswith("i") and ending != "ing":
        return [stem[:-1] + "y", stem + "e"] if len(stem) > 2 else [stem + "e"]
    if stem[-1] == stem[-2] and stem[-1] not in "aeiou":
        return [stem[:-1], stem] if _DOUBLED.search(stem) else [stem, stem[:-1]]
    # A short syllable doubles its consonant, so "hoped" is not from "hop".
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", stem):
        return [stem + "e"]
    takes_e = _TAKES_E.search(stem) or (stem.endswith("e") and ending != "ing")
    return [stem + "e", stem] if takes_e else [stem, stem + "e"]
