"""Tokenizer version 1. Saved models depend on every rule in this package, so none may change."""

from collections.abc import Sequence

from keyconcept.text.language import Language
from keyconcept.text.sentence_ends import splitter_starts
from keyconcept.text.v1 import keys, roles, tokens


class LanguageV1(Language):
    version = 1
    sentence_marks = frozenset(".!?")

    def split(self, text: str) -> list[str]:
        return tokens.split(text, self)

    def forms_of(self, found: list[str]) -> list[str]:
        return tokens.forms_of(found)

    def word_key(self, form: str) -> str:
        return keys.word_key(form, self)

    def word_role(self, form: str) -> int:
        return roles.word_role(form, self)

    def word_parts(self, form: str) -> Sequence[str]:
        return keys.parts_of(form)

    def sentence_starts(self, text: str) -> list[int]:
        return splitter_starts(text, self.code)
