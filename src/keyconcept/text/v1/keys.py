"""A word's key: folded, singular, and with hyphens as spaces."""

import unicodedata
from collections.abc import Sequence

import regex

from keyconcept.text.language import Language
from keyconcept.text.tokens import POSSESSIVES

_HYPHEN = regex.compile(r"(?<=\w)[-‐‑–_](?=\w)")
_HYPHEN_IN_TERM = regex.compile(r"(?<=\w)[-‐‑–](?=\w)")
# Only Latin accents are optional in writing; in other scripts a mark makes another word.
_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_INITIALS = regex.compile(r"(?:\w\.){2,}")
_LONGEST_ACRONYM = 5
# Regular plurals, on folded words. The first rule that fits is used.
_PLURALS = {
    language: [(regex.compile(f"(?<=..){ending}$"), single) for ending, single in rules]
    for language, rules in {
        "fr": [("eaux", "eau"), ("aux", "al"), ("(?<=[ae]u)x", ""), ("(?<=.[^s])s", "")],
        "es": [("(?<=[aeiou])ces", "z"), ("(?<=[aeiou][lnrdj])es", ""), ("(?<=[aeo])s", "")],
        "pt": [("[oa]es", "ao"), ("ais", "al"), ("ns", "m"), ("(?<=[aeiou][rz])es", ""), ("(?<=[aeo])s", "")],
    }.items()
}

_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    men:man women:woman children:child teeth:tooth feet:foot mice:mouse geese:goose lives:life leaves:leaf
    wolves:wolf halves:half knives:knife wives:wife shelves:shelf calves:calf thieves:thief matrices:matrix
    indices:index vertices:vertex appendices:appendix helices:helix vortices:vortex cortices:cortex axes:axis
    criteria:criterion phenomena:phenomenon automata:automaton mitochondria:mitochondrion ganglia:ganglion
    polyhedra:polyhedron bacteria:bacterium spectra:spectrum equilibria:equilibrium strata:stratum
    curricula:curriculum maxima:maximum minima:minimum quanta:quantum corpora:corpus genera:genus nuclei:nucleus
    stimuli:stimulus fungi:fungus radii:radius foci:focus loci:locus alveoli:alveolus larvae:larva algae:alga
    formulae:formula antennae:antenna vertebrae:vertebra supernovae:supernova analyses:analysis crises:crisis
    diagnoses:diagnosis gases:gas buses:bus biases:bias lenses:lens viruses:virus censuses:census campuses:campus
    statuses:status bonuses:bonus surpluses:surplus fetuses:fetus sinuses:sinus aliases:alias atlases:atlas
    quizzes:quiz menus:menu taxis:taxi heroes:hero potatoes:potato tomatoes:tomato volcanoes:volcano
    tornadoes:tornado echoes:echo mosquitoes:mosquito zeroes:zero vetoes:veto cargoes:cargo embargoes:embargo
    torpedoes:torpedo caches:cache niches:niche headaches:headache avalanches:avalanche movies:movie cookies:cookie
    calories:calorie zombies:zombie selfies:selfie prairies:prairie apis:api gpus:gpu cpus:cpu wikis:wiki
    """.split()
)
_NOT_PLURAL = frozenset(
    """
    series species news lens bias alias atlas canvas chaos cosmos ethos diabetes herpes rabies measles pancreas mars
    texas physics economics ethics politics mathematics statistics mechanics dynamics optics genetics logistics
    linguistics semantics electronics graphics robotics analytics kinetics acoustics goods macroeconomics
    microeconomics kinematics thermodynamics aerodynamics electrodynamics tectonics informatics bioinformatics
    genomics proteomics phonetics aesthetics athletics ceramics cybernetics ergonomics eugenics hydraulics
    pediatrics statics electrostatics
    """.split()
)


def singular(word: str) -> str:
    """The singular of a lower-case English word. No stemming: `transformer` stays apart from `transform`."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or word[-1] != "s" or word in _NOT_PLURAL or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("theses"):
        return word[:-2] + "is"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes", "zzes")) else word[:-1]


def word_key(form: str, language: Language) -> str:
    """A possessive has the empty key."""
    if form.isalnum():
        return _part_key(form, language)
    if form in POSSESSIVES:
        return ""
    if _INITIALS.fullmatch(form):
        form = form.replace(".", "")
    return " ".join(_part_key(part, language) for part in _HYPHEN.split(form.replace("’", "'")))


def parts_of(form: str) -> Sequence[str]:
    if form.isascii():
        return form.split("-") if "-" in form[1:-1] else (form,)
    return _HYPHEN_IN_TERM.split(form)


def _part_key(part: str, language: Language) -> str:
    folded = part.casefold()
    if not folded.isascii():
        folded = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", folded))).lower()
    if part.isupper() and len(part) <= _LONGEST_ACRONYM:  # AIDS is not the plural of aid
        return folded
    if not language.is_english:
        rules = _PLURALS.get(language.code, []) if language.has_word_lists else []
        return next((ending.sub(single, folded) for ending, single in rules if ending.search(folded)), folded)
    if len(part) > 2 and part[-1] == "s" and part[:-1].isupper():  # UIs
        return folded[:-1]
    return singular(folded)
