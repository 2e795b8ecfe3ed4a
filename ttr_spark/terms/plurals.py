"""The singular of an English noun, from its lower-cased spelling alone."""

import re

# Singulars that add -es. As endings they cover compounds: biogas, microlens.
_SINGULAR_IN_S = "lens bias alias atlas canvas pancreas trellis pelvis biogas syngas"
_INVARIANT = f"""
    {_SINGULAR_IN_S} news means series species bayes stokes diabetes herpes rabies measles chaos cosmos
    asbestos https
"""
# Whole words only: as endings they would catch the likes of omegas and FPGAs.
_INVARIANT_WORDS = "gas yes has was does plus thus iris"
# A word in -ics names a field and is not the plural of its adjective, unless it ends in one of these.
_COUNTED_IN_ICS = """
    heuristics characteristics topics plastics ceramics fabrics biotics clinics rubrics critics clitics
    dielectrics harmonics anesthetics anaesthetics analgesics diuretics mnemonics diacritics mosaics
"""
_COUNTED_IN_ICS_WORDS = "metrics logics asics rfics mmics nics mics"
_PLURAL_IN_US_OR_IS = "gurus alus ecus icus imus apis guis rois uris wikis emojis"

# Plural ending:singular ending. The longest that fits is used.
_ENDINGS = """
    s: ies:y sses:ss shes:sh ches:ch xes:x tzes:tz oes:o menus:menu eaus:eau
    caches:cache niches:niche fiches:fiche headaches:headache avalanches:avalanche tranches:tranche
    shoes:shoe canoes:canoe floes:floe backhoes:backhoe
    movies:movie cookies:cookie calories:calorie zombies:zombie selfies:selfie bogies:bogie
    buses:bus abuses:abuse viruses:virus corpuses:corpus tuses:tus cuses:cus excuses:excuse iuses:ius
    luses:lus nuses:nus hypotenuses:hypotenuse suses:sus misuses:misuse campuses:campus uruses:urus
    yses:ysis theses:thesis gnoses:gnosis stenoses:stenosis thromboses:thrombosis anastomoses:anastomosis
    crises:crisis emphases:emphasis metastases:metastasis synopses:synopsis
    knives:knife leaves:leaf interleaves:interleave halves:half shelves:shelf wolves:wolf calves:calf
    wives:wife loaves:loaf hooves:hoof quizzes:quiz
    matrices:matrix vertices:vertex indices:index appendices:appendix vortices:vortex helices:helix
    simplices:simplex cortices:cortex apices:apex
    corpora:corpus automata:automaton criteria:criterion phenomena:phenomenon hedra:hedron lexica:lexicon
    ganglia:ganglion mitochondria:mitochondrion schemata:schema lemmata:lemma spectra:spectrum
    strata:stratum maxima:maximum minima:minimum optima:optimum extrema:extremum quanta:quantum
    bacteria:bacterium curricula:curriculum equilibria:equilibrium continua:continuum media:medium
    stimuli:stimulus nuclei:nucleus radii:radius fungi:fungus thesauri:thesaurus calculi:calculus
    moduli:modulus annuli:annulus bacilli:bacillus cocci:coccus termini:terminus
    children:child women:woman feet:foot teeth:tooth geese:goose
"""
# "bases" is left to the regular rule: knowledge bases and data bases outnumber the plural of "basis".
_WORDS = """
    axes:axis gases:gas gasses:gas busses:bus irises:iris lives:life aches:ache toes:toe oboes:oboe
    dies:die ties:tie lies:lie pies:pie tries:trie taxis:taxi
    genera:genus taxa:taxon foci:focus loci:locus tori:torus men:man mice:mouse
"""
_LATIN_AE = re.compile(r"[a-z]{3}ae$")
_ACRONYM_IN_US_OR_IS = re.compile(r"[^aeiouy]{2,}[iu]s")  # GPUs, KPIs


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


_BY_WORD = (
    _pairs(_WORDS)
    | {word: word for word in _INVARIANT_WORDS.split()}
    | {word: word[:-1] for word in f"{_COUNTED_IN_ICS_WORDS} {_PLURAL_IN_US_OR_IS}".split()}
)
_BY_ENDING = (
    _pairs(_ENDINGS)
    | {ending: ending for ending in f"ss us is ics {_INVARIANT}".split()}
    | {f"{ending}es": ending for ending in _SINGULAR_IN_S.split()}
    | {ending: ending[:-1] for ending in _COUNTED_IN_ICS.split()}
)
_LONGEST_ENDING = max(map(len, _BY_ENDING))
_PLURAL_ENDINGS = ("s", "a", "i", "ae", "men", "children", "feet", "teeth", "geese", "mice")


def singular(word: str) -> str:
    """The word itself unless it looks like a plural."""
    if len(word) < 3 or not word.endswith(_PLURAL_ENDINGS):
        return word
    if word in _BY_WORD:
        return _BY_WORD[word]
    if _LATIN_AE.search(word) or _ACRONYM_IN_US_OR_IS.fullmatch(word):
        return word[:-1]
    for cut in range(max(0, len(word) - _LONGEST_ENDING), len(word)):
        if (ending := _BY_ENDING.get(word[cut:])) is not None:
            return word[:cut] + ending
    return word
