"""Tell when two tags would say the same, as `garbage collector` and `garbage collection` do."""

from collections import defaultdict
from collections.abc import Iterable

import regex

from keyconcept.arrays import unit_rows
from keyconcept.corpus.similarity import word_meanings
from keyconcept.corpus.tags import spelling
from keyconcept.corpus.words import stems_of, words_of

_AGENT_ENDING = regex.compile(r"(?<=\w{4})(?:er|or)$")
# Stems alone would also make `universe` of `university`.
_SAME_MEANING = 0.6


class Variants:
    """Keeps the first tag of each family. `tags` are all that it may be asked about."""

    def __init__(self, tags: Iterable[str]) -> None:
        self._words = {tag: words_of(spelling.name_of(tag)) for tag in tags}
        distinct = sorted({word for words in self._words.values() for word in words})
        self._roots = {
            word: _AGENT_ENDING.sub("", stem) for word, stem in zip(distinct, stems_of(distinct), strict=True)
        }
        self._kept: defaultdict[str, list[str]] = defaultdict(list)

    def kept_for(self, tag: str) -> str | None:
        """The tag itself or its variant, if one was kept."""
        kept = self._kept[self._family(tag)]
        return tag if tag in kept else next((other for other in kept if self._means_same(tag, other)), None)

    def keep(self, tag: str) -> None:
        self._kept[self._family(tag)].append(tag)

    def overlap(self, tag: str, other: str) -> bool:
        """Whether the words of one are among the other's."""
        roots, others = ({self._roots[word] for word in self._words[each]} for each in (tag, other))
        return roots <= others or others <= roots

    def _family(self, tag: str) -> str:
        return "".join(self._roots[word] for word in self._words[tag]) or tag

    def _means_same(self, tag: str, other: str) -> bool:
        one, two = (unit_rows(word_meanings(self._words[each]).sum(axis=0, keepdims=True))[0] for each in (tag, other))
        return bool(one @ two >= _SAME_MEANING)
