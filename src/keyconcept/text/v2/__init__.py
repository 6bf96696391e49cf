"""Tokenizer version 2. Saved models depend on the rules in this package, so none may change once it is released."""

from collections.abc import Sequence

import regex

from keyconcept.text import casing
from keyconcept.text.language import HASH_BASE, Language, Word, text_hash
from keyconcept.text.roles import CONTENT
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

    def forms_in_text(self, found: list[str], text: str) -> list[str]:
        forms = found if tokens.is_plain_line(text) else tokens.forms_of(found)
        if self.code != "en" or capitals.may_have_passage(text):
            forms = capitals.in_ordinary_case(forms, tokens.function_words_of(self), self.code)
        return tokens.with_plurals_resolved(forms, text) if self.is_english else forms

    def _analyse(self, form: str) -> Word:
        if self.is_english and form.isalpha() and form.isascii():  # most words, cheaply
            lower = form.lower()
            if roles.is_plain_english(lower):
                is_ordinary = form == lower or form.istitle()
                key = plurals.english_singular(lower) if is_ordinary else keys.word_key(form, self)
                return Word(key, text_hash(key), HASH_BASE, CONTENT)
        return super()._analyse(form)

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
