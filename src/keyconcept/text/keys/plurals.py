"""The singular of a lower-case word. No stemming: `transformer` stays apart from `transform`.

The lists are model-written.
"""

import re

from keyconcept.text.word_lists import word_set


def _plurals(singulars: str, single_ending: str, plural_ending: str) -> dict[str, str]:
    return {word.removesuffix(single_ending) + plural_ending: word for word in singulars.split()}


_IRREGULAR = {
    **_plurals(
        """
        cactus uterus pilus calculus nevus thesaurus sulcus gyrus abacus syllabus alumnus terminus bronchus glomerulus
        villus microvillus thrombus embolus annulus torus papyrus nucleolus humerus meniscus rhombus octopus
        hippopotamus eucalyptus gladiolus narcissus tumulus tarsus modulus nucleus stimulus fungus radius focus locus
        alveolus
        """,
        "us",
        "i",
    ),
    **_plurals(
        """
        millennium flagellum phylum memorandum stadium ovum momentum consortium referendum symposium addendum erratum
        atrium cilium septum serum aquarium auditorium compendium continuum cranium epithelium mycelium sporangium
        optimum extremum infimum supremum inoculum moratorium colloquium desideratum diverticulum stratum substratum
        curriculum maximum minimum quantum spectrum
        """,
        "um",
        "a",
    ),
    **_plurals("taxon criterion automaton mitochondrion ganglion", "on", "a"),
    **_plurals("codex simplex apex index vertex vortex cortex", "ex", "ices"),
    **_plurals("cervix radix varix appendix helix", "ix", "ices"),
    **_plurals("oasis synopsis emphasis nemesis crisis axis testis", "is", "es"),
    **_plurals("elf hoof scarf dwarf wharf sheaf calf thief half self", "f", "ves"),
    **_plurals(
        """
        focus caucus circus abacus chorus walrus cactus octopus syllabus thesaurus citrus lotus nexus plexus apparatus
        prospectus consensus corpus genius radius fungus uterus census minus plus bus minibus omnibus hiatus isthmus
        hippopotamus platypus hibiscus crocus campus status bonus surplus fetus foetus sinus stylus rhombus terminus
        iris trellis pelvis metropolis mantis gas bias lens alias atlas canvas pancreas rhinoceros thermos
        """,
        "",
        "es",
    ),
    **_plurals(
        """
        menu guru haiku emu tutu tofu gpu cpu tpu vcpu sku taxi api wiki emoji ski rabbi tsunami bikini safari kiwi
        martini zucchini chili chilli deli salami alibi yogi gui uri cli kpi roi israeli iraqi pakistani saudi
        niche tranche avalanche quiche brioche cliche creche psyche fiche microfiche pastiche douche cloche porsche
        moustache mustache ganache ache cache apache ceviche crevasse mousse impasse posse finesse annexe
        shoe toe canoe oboe foe hoe floe aloe roe woe sloe tiptoe joe
        movie cookie calorie kilocalorie zombie selfie prairie brownie smoothie veggie hippie rookie hoodie freebie
        newbie goalie birdie bogie genie sortie pixie beanie collie necktie indie foodie techie auntie blondie boogie
        coterie eyrie menagerie patisserie reverie rotisserie brasserie magpie potpie yuppie junkie quickie
        pie tie lie die
        """,
        "",
        "s",
    ),
    "men": "man", "teeth": "tooth", "feet": "foot", "mice": "mouse", "geese": "goose", "lice": "louse", "oxen": "ox",
    "lives": "life", "corpora": "corpus", "genera": "genus", "quizzes": "quiz", "chilies": "chili",
    "chillies": "chilli", "foramina": "foramen", "libretti": "libretto", "concerti": "concerto", "tempi": "tempo",
    "cherubim": "cherub", "monies": "money",
}  # fmt: skip
_NOT_PLURAL = word_set(
    """
    series species subspecies news lens bias alias atlas canvas chaos cosmos ethos pathos kudos thermos rhinoceros
    diabetes herpes rabies scabies caries measles mumps pancreas biceps triceps forceps mars texas christmas goods means
    blues does goes https cors kubernetes postgres jenkins macos devops mlops
    physics economics ethics politics mathematics statistics mechanics dynamics optics genetics logistics linguistics
    semantics electronics graphics robotics analytics kinetics acoustics kinematics tectonics informatics genomics
    proteomics phonetics aesthetics athletics ceramics cybernetics ergonomics eugenics hydraulics pediatrics statics
    electrostatics macroeconomics microeconomics thermodynamics aerodynamics electrodynamics hydrodynamics
    bioinformatics phylogenetics epigenetics semiotics pragmatics systematics obstetrics forensics
    aerobics gymnastics civics photonics
    semen yemen bremen carmen dolmen hymen turkmen sundae reggae
    """
)
# For the end of any word, or all of it. The longest that fits is used.
_ENDINGS = {
    **_plurals("dman eman hman kman lman nman pman rman sman tman wman yman woman", "an", "en"),
    **_plurals("wife knife", "fe", "ves"),
    **_plurals("shelf wolf loaf leaf", "f", "ves"),
    **_plurals("bacterium equilibrium", "um", "a"),
    **_plurals("hedron phenomenon", "on", "a"),
    **_plurals("coccus bacillus", "us", "i"),
    **_plurals(
        """
        thesis lysis stasis genesis riasis niasis miasis diasis gnosis chosis eurosis ibrosis lerosis eiosis mitosis
        mbosis tenosis stomosis rphosis biosis ytosis mycosis ecrosis matosis osmosis
        """,
        "is",
        "es",
    ),
    **_plurals("virus ss sh ch x zz tz o", "", "es"),
    **_plurals("shoe dache hache kache rache yache eau", "", "s"),
    **_plurals("oma ema gma mma sma", "", "ta"),
    "children": "child", "matrices": "matrix", "eaux": "eau", "ies": "y", "ae": "a",
    "ceae": "ceae", "idae": "idae",  # families of plants and animals are named in the plural
}  # fmt: skip
_ENDINGS_BY_TAIL = {
    tail: tuple(sorted((ending for ending in _ENDINGS if ending.endswith(tail)), key=len, reverse=True))
    for tail in {ending[-2:] for ending in _ENDINGS}
}

# On words that have lost their optional accents. The first rule that fits is used.
_ROMANCE_RULES = {
    code: [(re.compile(f"(?<=..){ending}$"), single) for ending, single in rules]
    for code, rules in {
        "fr": [("eaux", "eau"), ("(?<=trav)aux", "ail"), ("(?<=y)aux", "au"), ("aux", "al"), ("(?<=[eo]u)x", ""),
               ("(?<=.[^s])s", "")],
        "es": [("(?<=[aeiou])ces", "z"), ("(?<=[aeiou][lnrdjy])es", ""), ("(?<=[aeoáéó])s", "")],
        "pt": [("[oa]es", "ao"), ("ais", "al"), ("(?<=..)eis", "el"), ("ns", "m"), ("(?<=[aeiou][rz])es", ""),
               ("(?<=[aeoáéóô])s", "")],
    }.items()
}  # fmt: skip

# Singulars that look like plurals, and their own plurals.
_SINGULARS_IN_S = {
    code: {form: word for word in words.split() for form in (word, word + plural)}
    for code, plural, words in [
        ("fr", "", "cas pays cours fonds temps corps mois fils poids bois repas discours concours processus virus"),
        ("es", "es", "mes gas pais interes ingles frances dios autobus virus compas estres"),
        ("pt", "es", "mes gas país ingles frances portugues deus"),
    ]
}

# Plurals that belong to two singulars, each with the one that its key does not name.
OTHER_SINGULAR = {"bases": "basis", "axes": "axe", "ellipses": "ellipsis", "tries": "trie"}
_OTHER_NUMBER = OTHER_SINGULAR | {single: plural for plural, single in OTHER_SINGULAR.items()}


def english_singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    endings = _ENDINGS_BY_TAIL.get(word[-2:])
    if (not endings and word[-1:] != "s") or len(word) < 4 or word in _NOT_PLURAL:
        return word
    if not endings:
        return word if word[-2] in "ijsu" else word[:-1]
    if word.endswith(endings):
        for ending in endings:
            if word.endswith(ending):
                return word[: -len(ending)] + _ENDINGS[ending]
    return word[:-1] if word.endswith("es") else word


def other_readings(term: str) -> list[str]:
    """`orthonormal bases` for `orthonormal basis`, and the other way round. Their keys differ."""
    modifiers, _, noun = term.lower().rpartition(" ")
    return [f"{modifiers} {_OTHER_NUMBER[noun]}"] if modifiers and noun in _OTHER_NUMBER else []


def romance_singular(word: str, code: str) -> str:
    if single := _SINGULARS_IN_S.get(code, {}).get(word):
        return single
    for ending, single in _ROMANCE_RULES.get(code, ()):
        if found := ending.search(word):
            return word[: found.start()] + single
    return word
