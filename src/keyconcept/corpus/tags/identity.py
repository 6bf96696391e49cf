"""Which concept a tag stands for. The corpus decides that; this only undoes the spelling of tags."""

from keyconcept.corpus.concepts import Corpus, CorpusConcept
from keyconcept.corpus.identity import concept_key
from keyconcept.corpus.tags import spelling


class TagIdentity:
    """Gives the key of the concept that a tag or a name stands for. Of a nested tag, the last part counts."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._known = corpus, dict[tuple[str, str], str]()
        # `c-plus-plus` is C++.
        with_signs = (each for each in corpus.concepts if not each.label.replace(" ", "").replace("-", "").isalnum())
        self._by_spelling = {
            (each.language, _spelled_key(each.label, each.language)): each for each in with_signs if each.findings
        }

    def __call__(self, name: str, language: str) -> str:
        if (name, language) not in self._known:
            concept = self.concept(name, language)
            self._known[name, language] = (
                concept.key if concept else _spelled_key(spelling.name_of(name) or name, language)
            )
        return self._known[name, language]

    def concept(self, name: str, language: str) -> CorpusConcept | None:
        concept, words = self._corpus.named(name, language), spelling.name_of(name) or name
        if concept and concept.findings:
            return concept
        by_spelling = self._by_spelling.get((language, _spelled_key(words, language)))
        return by_spelling or self._corpus.named(words, language) or concept


def _spelled_key(label: str, language: str) -> str:
    return concept_key(spelling.tag_of(label, language) or label, language)
