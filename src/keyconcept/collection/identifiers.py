"""Names that are made of several words, as in code: `max_retry_count`, `os.path`, `refreshInvoiceCache`, `1.2.3`."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from keyconcept.collection.folding import folded
from keyconcept.corpus.words import words_of
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Range
from keyconcept.text.tokens import UNSPACED

LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"  # or digit, of a script with spaces
_NAME = lazy_regex(
    rf"(?<!{LETTER})(?:--|_{{1,2}}|(?<!\.)\.|[$@])?{LETTER}++(?:(?:_++|::|->|[-./:@]){LETTER}++)*+(?:_{{1,2}}|\+\+|#)?",
    regex.V1,
)
_ONE_WORD = lazy_regex(f"{LETTER}+", regex.V1)
_HUMP = lazy_regex(r"(?<=[\p{Ll}\p{N}]\p{M}*)(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})(?!.s(?!\p{Ll}))", regex.V1)
_LONG_RUN = lazy_regex(r"[\p{L}\p{M}]{3,}|\p{N}{3,}")
_VERSION = lazy_regex(r"[vV](\d+(?:\.\d+)+)")
# What prose seldom has, unlike `long-term`, `and/or`, `e.g.`, `0.5` and `mRNA`.
_SIGN_OF_CODE = lazy_regex(
    r"_|::|->|^--|\+\+|#|\p{L}{2}\.\p{L}{2}|\d\.\d+\.\d|\p{Ll}{3}\p{Lu}\p{Ll}|^\p{Ll}{3,}(?:-\p{Ll}{3,}){2}"
)
_SHORT_QUERY, _MOST_IDENTIFIERS = 3, 4
_LONGEST_WORD = 100  # a longer one is encoded data
# A word with a capital or a digit past its first letter. It is found from there, which is several times faster.
_WORD_WITH_PARTS = lazy_regex(rf"[\p{{Lu}}\p{{N}}](?<=({LETTER}++).){LETTER}*+(?:\.\d+)*+", regex.V1)
# The two characters on each side of a name tell whether it is part of a longer one, or of a path.
_ENDS_IN_NAME = lazy_regex(rf"{LETTER}[-_]?\Z", regex.V1)
_GOES_ON = lazy_regex(rf"[-_]?{LETTER}|\+\+", regex.V1)
_ENDS_IN_PATH = lazy_regex(rf"(?:{LETTER}[./]|::)\Z", regex.V1)
_PATH_GOES_ON = lazy_regex(rf"[./]{LETTER}|::", regex.V1)


@dataclass(frozen=True)
class Identifier:
    """A name in a query, which counts most where it is written just so."""

    typed: str

    @property
    def words(self) -> list[str]:
        return words_of(folded(self.typed))

    def places(self, folded_text: str) -> Iterator[tuple[Range, bool]]:
        """Each range where it stands, and whether it stands alone there, not in a path such as `config.NAME`."""
        name, end = folded(self.typed), 0
        while (start := folded_text.find(name, end)) >= 0:
            end = start + len(name)
            before, after = folded_text[max(start - 2, 0) : start], folded_text[end : end + 2]
            if name[0].isdigit():
                before = before.removesuffix("v")
            if not (_ENDS_IN_NAME.search(before) or _GOES_ON.match(after)):
                yield (start, end), not (_ENDS_IN_PATH.search(before) or _PATH_GOES_ON.match(after))

    def exactness_in(self, text: str) -> int:
        """0 if the text lacks it, 1 if it is only in paths, and 2 if it stands alone. Capitals add 1 in snake case."""
        places = self.places(folded(text))
        if (first := next(places, None)) is None:
            return 0
        stands_alone = first[1] or any(is_alone for _, is_alone in places)
        return 1 + stands_alone + ("_" in self.typed and self.typed in text)


def identifiers_in(query: str) -> list[Identifier]:
    """In a question, only what looks like code counts. In a few words, so does any name with parts."""
    names = [name for name in _NAME.findall(query) if not _ONE_WORD.fullmatch(name) or _HUMP.search(name)]
    if len(query.split()) > _SHORT_QUERY:
        names = list(filter(_SIGN_OF_CODE.search, names))
    names = [version[1] if (version := _VERSION.fullmatch(name)) else name for name in names]
    return [each for each in map(Identifier, dict.fromkeys(names)) if each.words][:_MOST_IDENTIFIERS]


def inner_words(text: str) -> Iterator[Range]:
    """The words that no sign sets apart: `Invoice` in `refreshInvoiceCache`, `sha` in `sha256`, `1.2` in `v1.2`."""
    for found in _WORD_WITH_PARTS.finditer(text):
        start, end = found.start(1), found.end()
        letters = text[start:end].partition(".")[0]
        if letters.isdigit() or len(letters) > _LONGEST_WORD:
            continue
        if _VERSION.fullmatch(text, start, end):
            yield start + 1, end
        else:
            for part in _HUMP.split(letters):
                if 1 < len(part) < len(letters):
                    yield start, start + len(part)
                if not part.isalpha():
                    runs = (run for run in _LONG_RUN.finditer(part) if run[0] != part)
                    yield from ((start + run.start(), start + run.end()) for run in runs)
                start += len(part)


def inner_text(text: str) -> str:
    return " ".join(text[start:end] for start, end in inner_words(text))
