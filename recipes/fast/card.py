"""The bundled model's card."""

from keyconcept.training.card import card

_WIKIPEDIA = [
    "English Wikipedia: articles, links and titles, by its contributors. CC BY-SA.",
    "Keyphrases for 520 Wikipedia passages: model-labelled.",
]
_TOOLS = [
    "Word vectors distilled from sentence-transformers/all-MiniLM-L6-v2. Apache-2.0.",
    "Word classes, noun phrases and names copied from spaCy's en_core_web_sm. MIT.",
]
# What both the ranker and the `accurate` model learn from.
RANKING_DATA = [
    *_WIKIPEDIA,
    "everyday: 3,600 model-labelled excerpts of manuals, blogs, recipes, minutes and the like, from public "
    "repositories under open terms (MIT, Apache-2.0, BSD, CC0, CC BY, CC BY-SA, open government licences and others).",
    "Index entries and defined terms of open books, by their authors: algebra (Judson), the manuals of bison, emacs, "
    "libc and make (GFDL); corpus-linguistics, physics (Crowell), population-genetics (Holsinger) and "
    "psychology-statistics (Navarro) (CC BY-SA); forallx, ods (Morin) and semantics (CC BY); PostgreSQL's manual "
    "(its own licence).",
    "inspec (Hulth 2003), labelled by professional indexers. Research use, acknowledging the IET's Inspec database.",
    "scienceie and semeval2017 (Augenstein et al. 2017), labelled by the task's annotators. "
    "Articles CC BY or CC BY-NC; terms of the labels not stated.",
    "semeval2010, labelled by authors and readers. Terms not stated.",
    "acm (boudinfl/acm-cr), labelled by authors. Terms of the records not stated.",
]
_TAGGING_DATA = [
    "scierc (Luan et al. 2018), labelled by its annotators. Terms not stated.",
    "More everyday excerpts, Wikipedia openings and short notes cut from both: labelled by the `accurate` model.",
]


def write(*, wikipedia_only: bool, seed: int) -> str:
    return card(
        "fast",
        f"A convolutional tagger with a learned ranker, for English. Made by `python -m recipes.fast`, seed {seed}.",
        data_and_terms=(_WIKIPEDIA if wikipedia_only else RANKING_DATA + _TAGGING_DATA) + _TOOLS,
    )
