"""Choose a `Language` by its code and tokenizer version."""

from functools import lru_cache
from importlib.util import find_spec

from keyconcept.text.codes import UNDETERMINED, UNSPACED_LANGUAGES
from keyconcept.text.language import Language
from keyconcept.text.v1 import LanguageV1
from keyconcept.text.v2 import LanguageV2

# A released version never changes, since models hold hashes of its keys. A changed rule is a new version.
VERSIONS: dict[int, type[Language]] = {1: LanguageV1, 2: LanguageV2}
# What new models are trained with.
NEWEST_VERSION = max(VERSIONS)


@lru_cache(maxsize=100)
def language_for(code: str, version: int = NEWEST_VERSION, *, has_word_lists: bool = False) -> Language:
    """The same object each time, so that its cache of words is shared."""
    return VERSIONS[version](code, has_word_lists)


def default_language(code: str, version: int = NEWEST_VERSION) -> Language:
    """How the default model reads text in this language, which for any but English is as the neutral model does."""
    if code in UNSPACED_LANGUAGES and not find_spec("icu4py"):
        code = UNDETERMINED
    return language_for(code, version, has_word_lists=code != "en")


def variant_key(phrase: str, code: str, version: int = NEWEST_VERSION) -> str:
    """What the forms of a phrase in this language have in common. It needs no word breaker."""
    has_rules = code in ("en", "fr", "es", "pt") if version == 1 else code not in UNSPACED_LANGUAGES
    return default_language(code if has_rules else UNDETERMINED, version).phrase_key(phrase)


ENGLISH = language_for("en")
