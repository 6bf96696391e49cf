"""Tokenizer version 2. Saved models depend on the rules in this package, so none may change once it is released."""

from collections.abc import Sequence

import regex

from keyconcept.text import casing
from keyconcept.text.language import Language
from keyconcept.text.tokens import UNSPACED
from keyconcept.text.v2 import capitals, keys, particles, plurals, roles, tokens


class LanguageV2(Language):
    version = 2
    # Korean too, whose particles may be cut off in one place and not in another.
    unspaced_letter = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]")

    def split(self, text: str) -> list[str]:
        return tokens.split(text, self)

    def forms_of(self, found: list[str]) -> list[str]:
        return tokens.forms_of(found)

    def forms_in_context(self, forms: list[str]) -> list[str]:
        forms = capitals.in_ordinary_case(forms, tokens.function_words_of(self), self.code)
        return tokens.with_plurals_resolved(forms) if self.is_english else forms

    def word_key(self, form: str) -> str:
        return keys.word_key(form, self)

    def word_role(self, form: str) -> int:
        return roles.word_role(form, self)

    def word_parts(self, form: str) -> Sequence[str]:
        return keys.parts_of(form)

    def inflection(self, form: str) -> int:
        return keys.inflection(form, self)

    def case_variants(self, term: str) -> set[str]:
        return {term, casing.lower(term, self.code), casing.upper(term, self.code)}

    def other_spellings(self, term: str) -> list[str]:
        if self.is_english:
            return plurals.other_readings(term)
        return particles.with_prefixes(term, self.code) if self.has_word_lists else []
