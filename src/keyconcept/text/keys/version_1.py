"""Version 1 of a word's key: folded, singular, and with hyphens as spaces. Names that people store rest on it."""

import unicodedata
from functools import cache

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text.grammar import Grammar
from keyconcept.text.tokens import BREAK, POSSESSIVES, UNSPACED

_HYPHEN = lazy_regex(r"(?<=\w)[-‐‑–_](?=\w)")
_HYPHEN_IN_TERM = lazy_regex(r"(?<=\w)[-‐‑–](?=\w)")
# Only Latin accents are optional in writing; in other scripts a mark makes another word.
_ACCENT = lazy_regex(r"(?<=\p{Latin})\p{Mn}+")
_INITIALS = lazy_regex(r"(?:\w\.){2,}")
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

# The words that this version sees in a name or a token: `E. coli` has three. The tokenizer is free to differ.
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
_WORD_OF_NAME = rf"""
      (?P<address>(?:(?:https?|ftp)://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]]
        | (?<![\w.+-])[\w.+-]{{1,64}}+@[\w-]++(?:\.[\w-]++)++)
    | (?:[A-Za-z]\.){{2,12}}+(?!{_LETTER})              # U.S.
    | (?<=[\w.+\#])['’][sS]\b
    | {_LETTER}++
      (?:
        (?: [-‐‑–&_\u00ad\u200c\u200d]
          | ['’](?![sS]\b)
          | (?<=\d)[.,](?=\d)
          | (?<=\p{{Lu}})/(?=\p{{Lu}}(?!\p{{Ll}}))      # TCP/IP
          | \.(?=js\b|NET\b)
        ){_LETTER}++
      )*+
      (?:\+\+\d*+|(?<=\p{{L}}|\p{{L}}\d)[+\#](?!{_LETTER}))?    # C++, C#, CD4+
    | [^\s\u200b\ufeff]\p{{M}}*+
    """
_ELISION = r"(?i:[cdjlmnst]|(?:jus|lors|puis)?qu|un|quest|(?:de|ne|a|da|su|que)ll)['’](?=\p{L})"
_UNSPACED_LETTER = lazy_regex(f"[{UNSPACED}]")
_SPACE_IN_UNSPACED = lazy_regex(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")


def permanent_key(name: str, code: str) -> str:
    """A key for SKOS URIs and other identifiers that people store. No release and no installed extra changes it."""
    grammar = Grammar(code, is_multilingual=code != "en")
    words = _word_of_name(elides=code in ("fr", "it", "ca")).finditer(" ".join(name.split()))
    keys = (BREAK if word["address"] else _key_of(word[0].replace("\u00ad", ""), grammar) for word in words)
    key = " ".join(filter(None, keys))
    return _SPACE_IN_UNSPACED.sub("", key) if grammar.is_multilingual else key


@cache
def _word_of_name(*, elides: bool) -> regex.Pattern[str]:
    return regex.compile(f"{_ELISION}|{_WORD_OF_NAME}" if elides else _WORD_OF_NAME, regex.VERBOSE | regex.V1)


def english_singular(word: str) -> str:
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


def word_key(form: str, grammar: Grammar) -> str:
    if form.isalnum():
        return _part_key(form, grammar)
    return " ".join(filter(None, [_key_of(word, grammar) for word in _words_of(form)]))


def parts_of(form: str) -> list[str]:
    return [part for word in _words_of(form) for part in _HYPHEN_IN_TERM.split(word)]


def _words_of(form: str) -> list[str]:
    if len(form) < 2 or form in POSSESSIVES or _UNSPACED_LETTER.match(form):
        return [form]
    return [word[0] for word in _word_of_name(elides=False).finditer(form)]


def _key_of(form: str, grammar: Grammar) -> str:
    """A possessive has the empty key."""
    if form.isalnum():
        return _part_key(form, grammar)
    if form in POSSESSIVES:
        return ""
    if _INITIALS.fullmatch(form):
        form = form.replace(".", "")
    return " ".join(_part_key(part, grammar) for part in _HYPHEN.split(form.replace("’", "'")))


def _part_key(part: str, grammar: Grammar) -> str:
    folded = part.casefold()
    if not folded.isascii():
        folded = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", folded))).lower()
    if part.isupper() and len(part) <= _LONGEST_ACRONYM:  # AIDS is not the plural of aid
        return folded
    if not grammar.is_english:
        rules = _PLURALS.get(grammar.code, []) if grammar.is_multilingual else []
        return next((ending.sub(single, folded) for ending, single in rules if ending.search(folded)), folded)
    if len(part) > 2 and part[-1] == "s" and part[:-1].isupper():  # UIs
        return folded[:-1]
    return english_singular(folded)
