"""Get a `Language` by its code and the version of its keys."""

from functools import lru_cache

from keyconcept.text.codes import UNDETERMINED, UNSPACED_LANGUAGES
from keyconcept.text.language import KEY_VERSIONS, Language

# What new models are trained with.
NEWEST_VERSION = max(KEY_VERSIONS)


@lru_cache(maxsize=100)
def language_for(code: str, version: int = NEWEST_VERSION, *, is_multilingual: bool = False) -> Language:
    """The same object each time, so that its cache of words is shared."""
    return Language(code, is_multilingual, version=version)


def default_language(code: str, version: int = NEWEST_VERSION) -> Language:
    """How the default model reads text in this language."""
    return language_for(code, version, is_multilingual=code != "en")


def variant_key(phrase: str, code: str) -> str:
    """What the forms of a phrase in this language have in common. It needs no word breaker."""
    return default_language(UNDETERMINED if code in UNSPACED_LANGUAGES else code).phrase_key(phrase)


ENGLISH = language_for("en")
