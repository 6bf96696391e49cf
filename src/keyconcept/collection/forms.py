"""The forms that a word has in a collection: its inflections, and the compounds that it is a part of.

The index stems as English does. Other languages are stemmed here, as a query is read, so a collection may mix them.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice

from keyconcept.collection.database import Store
from keyconcept.collection.folding import folded
from keyconcept.collection.typos import BEGINNING, dictionaries, is_real_word, spellings
from keyconcept.lazy_regex import lazy_regex
from keyconcept.text.particles import cut_off
from keyconcept.text.stems import snowball_stems

# Languages that write a compound as one word.
_COMPOUNDING = frozenset({"af", "da", "de", "et", "fi", "hu", "is", "ko", "nb", "nl", "nn", "no", "sv"})
_SHORTEST_ROOT, _LONGEST_ENDING = 3, 6
_SHORTEST_PART, _SHORTEST_OTHER_PART = 4, 3
_MOST_COMPARED, _MOST_FORMS = 400, 30
_ISE_OR_IZE = lazy_regex(r"(?<=...[iy])[sz](?=e|ing|ation)")
_JOINTS = ("s", "n", "e", "es", "en", "er")
_HANGUL = lazy_regex(r"\p{Hangul}")


def inflections(store: Store, word: str, languages: Sequence[str]) -> list[str]:
    """Folded, and the commonest first. In English there is only the twin with -ise or -ize."""
    forms = []
    for code in languages:
        if code == "en":
            forms.append(_ISE_OR_IZE.sub(lambda letter: "z" if letter[0] == "s" else "s", word))
            continue
        root = _root(word, code)
        forms += [root] * (code == "ko")
        for start in dict.fromkeys(map(_beginning, (root, folded(word)[: len(root)]))):
            alike = spellings(store, BEGINNING, start=start)[:_MOST_COMPARED]
            forms += [each.folded for each in alike if _root(each.written, code) == root]
    return [form for form in dict.fromkeys(map(folded, forms)) if form != folded(word)][:_MOST_FORMS]


def compounds(store: Store, word: str, languages: Sequence[str]) -> list[str]:
    """Those that begin or end with it."""
    code = next((code for code in languages if code in _COMPOUNDING), None)
    if not code or (code == "ko") != bool(_HANGUL.match(word)):
        return []
    # A Korean letter is a whole syllable.
    shortest, other = (2, 1) if code == "ko" else (_SHORTEST_PART, _SHORTEST_OTHER_PART)
    root = _root(word, code)
    part = root if len(root) >= shortest else folded(word)
    if len(part) < shortest:
        return []

    def has_part(compound: str) -> bool:
        before, _, after = compound.rpartition(part)
        if code == "ko":
            return True
        cuts = range(len(part), len(part) + _LONGEST_ENDING) if compound.startswith(part) else ()
        rests = (compound[cut:] for cut in cuts if _root(compound[:cut], code) == root)
        if any(_is_word(store, rest, code, str.removeprefix) for rest in rests):
            return True
        return _root(part + after, code) == root and _is_word(store, before, code, str.removesuffix)

    found = spellings(store, "instr(word, :part) AND length(word) >= :length", part=part, length=len(part) + other)
    return list(islice(filter(has_part, dict.fromkeys(each.folded for each in found[:_MOST_COMPARED])), _MOST_FORMS))


def _is_word(store: Store, letters: str, code: str, strip: Callable[[str, str], str]) -> bool:
    """Whether the rest of a compound is a word of the collection or the language, perhaps but for joining letters."""
    return any(
        spellings(store, "word = :word", word=word) or is_real_word(word, [code])
        for word in {letters, *(strip(letters, joint) for joint in _JOINTS)}
        if len(word) >= _SHORTEST_OTHER_PART
    )


def _beginning(root: str) -> str:
    """What all forms begin with. A stemmer may have changed the last letter, and a dictionary more."""
    return root[: max(len(root) - 1, _SHORTEST_ROOT)]


@lru_cache(maxsize=50_000)
def _root(word: str, code: str) -> str:
    """Snowball's stem or, for a language that it lacks, the dictionary form. Folded."""
    if code == "ko":
        return cut_off(["", word, ""], code)[1]
    if stems := snowball_stems([word], code):
        return folded(stems[0])
    from simplemma import lemmatize

    return folded(next((lemmatize(word, name, low_memory=True) for name in dictionaries([code])), word))
