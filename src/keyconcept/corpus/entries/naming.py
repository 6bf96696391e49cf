"""What an entry is called: spelled out, in the singular, and in lower case unless the book capitalises it."""

from collections import Counter
from typing import NamedTuple

from keyconcept.corpus.entries.terms import Terms
from keyconcept.corpus.identity import is_acronym, name_key
from keyconcept.corpus.passages import plain
from keyconcept.models.books.prose import Style

# Enough of a term's mentions to tell how it is spelled.
_MOST_MENTIONS_READ = 40
# "statistics" stays, though the book once speaks of a "statistic".
_LEAST_SINGULAR_SHARE = 0.15


class Names(NamedTuple):
    name: str
    aliases: tuple[str, ...]


def names_of(terms: Terms, term: int, defining: int | None, language: str, label: str | None = None) -> Names:
    """`defining` is the row of the mention that defines it, and `label` a vocabulary's name for it."""
    mentions, own = terms.mentions, terms.by_term.rows(term)
    rows = list(range(own.start, own.stop))
    is_short_form = mentions.is_short_form[own].tolist()
    short = [row for row, flag in zip(rows, is_short_form, strict=True) if flag]
    spelled_out = [row for row, flag in zip(rows, is_short_form, strict=True) if not flag] or short
    written = {row: _written(terms, row) for row in _sample(spelled_out) + _sample(short)}
    if defining is not None and defining in spelled_out:
        written[defining] = _written(terms, defining)
        spelled_out = [defining, *spelled_out]
    name = label or _best_form(terms, [(row, written[row]) for row in spelled_out if row in written], defining)
    others = {name_key(form, language): form for form in sorted(set(written.values()), key=lambda f: (-len(f), f))}
    others.pop(name_key(name, language), None)
    # Without a vocabulary, any other difference is one of number or of a formula.
    return Names(name, tuple(sorted(form for form in others.values() if label or is_acronym(form))))


def _sample(rows: list[int]) -> list[int]:
    return rows[:: len(rows) // _MOST_MENTIONS_READ + 1]


def _written(terms: Terms, row: int) -> str:
    mentions = terms.mentions
    document, begin, end = terms.readings[mentions.document[row]].document, mentions.begin[row], mentions.end[row]
    text = document.text[begin:end]
    return " ".join(text.split()) if text.replace(" ", "").isalnum() else plain(document, int(begin), int(end))


def _best_form(terms: Terms, forms: list[tuple[int, str]], defining: int | None) -> str:
    mentions = terms.mentions
    free = [(row, form) for row, form in forms if not (mentions.case_is_forced[row] and mentions.is_capitalised[row])]
    uses = Counter(form for _, form in free or forms)
    best = max(uses, key=lambda form: (uses[form], -len(form)))
    # The author's own spelling where it is set apart. A contract's "Business Day" is not any business day.
    if forms[0][0] == defining and mentions.style[defining] != Style.NONE:
        is_quoted = mentions.style[defining] == Style.QUOTED
        if forms[0] in free or (is_quoted and not any(form[0].islower() for _, form in free)):
            best = forms[0][1]
    shorter = [form for form in uses if _is_singular_of(form, best)]
    if shorter and sum(map(uses.__getitem__, shorter)) >= _LEAST_SINGULAR_SHARE * uses.total():
        best = max(shorter, key=uses.__getitem__)
    # A reference to a heading, as in "see Lexical scope", brings its capital into the middle of a sentence.
    is_sentence_case = " " in best and best[1:].islower() and mentions.in_heading[[row for row, _ in forms]].any()
    return best if free and not is_sentence_case else _without_forced_capitals(terms, forms[0][0], best)


def _is_singular_of(form: str, plural: str) -> bool:
    """Both are forms of one term. So a shorter one with the same case and hyphens differs only in number."""
    return len(form) < len(plural) and form[0] == plural[0] and all(form.count(c) == plural.count(c) for c in " -$`")


def _without_forced_capitals(terms: Terms, row: int, form: str) -> str:
    """It only stands in headings, or opens sentences. If its words are common ones, the capitals are not its own."""
    if terms.mentions.style[row] == Style.QUOTED:
        return form
    common = terms.readings[terms.mentions.document[row]].lower_case_words
    words = [word.lower() if word[1:].islower() and word.lower() in common else word for word in form.split(" ")]
    is_name = any(word.istitle() and "'" not in word and "’" not in word for word in words[1:])
    return form if is_name else " ".join(words)
