"""Which language's rules apply to a text. The rules for tokens, roles and keys each take a `Grammar`."""

from dataclasses import dataclass
from functools import cached_property

from keyconcept.text.function_words import function_words


@dataclass(frozen=True)
class Grammar:
    code: str
    # The multilingual model relies on the language's elisions, particles and inflection.
    # A model that was trained for one language has learned what it needs of them, and goes without.
    is_multilingual: bool = False

    @cached_property
    def is_english(self) -> bool:
        """Whether this is English as the English models read it."""
        return self.code == "en" and not self.is_multilingual

    @property
    def function_words(self) -> frozenset[str]:
        return function_words(self.code)
