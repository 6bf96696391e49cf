"""All that one sentence says about whether it defines a mention."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from keyconcept.arrays import Bools, Floats, Ints, reduce_ranges
from keyconcept.models.books.context import (
    FAR,
    ContextNetwork,
    Surroundings,
    length_columns,
    phrase_columns,
    surroundings,
)
from keyconcept.models.books.prose import Prose, Style
from keyconcept.models.fast.tagger import WORD_CLASSES, TaggerOutput
from keyconcept.text import roles
from keyconcept.text.clues import patterns
from keyconcept.text.sentence_ends import END_MARKS
from keyconcept.text.word_lists import CONNECTORS

# A mention's sentence is read if the mention is set apart, or if an output of the context network reaches these.
CONTEXT_THRESHOLDS = (0.01, 0.1, 0.15)
_PATTERN_STRENGTHS, _CLEAR_PATTERN = (0.6, 0.7, 0.85, 0.9, 0.95), 0.85
# The first of the columns about a sentence.
WAS_READ, STRENGTH, IS_SUBJECT, HAS_CLEAR_PATTERN = range(4)
# As contracts and laws define their terms: `"Fee" means …`, `Fee shall mean …` and `Acme Ltd (the "Supplier")`.
_MEANS = re.compile(
    r"(?:\( [^()]*\) |(?:or|and|,) [\"“'‘] (?:\S+ ){1,4}?[\"”'’] |, [^,]*, "
    r"|(?:of|for|in|when|as) (?:\w\S* ){1,8}?){0,3}"
    r"(?:(?:shall |will |also )?(?:means?|refers? to)|(?:is|are) defined as) (?!that |different )(?:\S+ ){2}"
)
_SHALL_MEAN = re.compile(r"shall mean (?:\S+ ){2}")
_CLAUSE_OPENING = re.compile(r"(?:^|[,;:.] |\b(?:terms?|words?|expression|phrase|or|and) )(?:an? |the )?$")
_NAMED_IN_BRACKETS = re.compile(r"\w \( (?:(?:hereinafter|collectively|together|each) (?:\S+ ){0,4}|the )$")
_AUXILIARIES = "must should can cannot may might will would could shall has have had was were do does did".split()
_IDENTIFIER = re.compile(r"[_./\\=]|^\d|[a-z][A-Z]")
# The most that a part of a longer phrase can score: enough where the author's emphasis speaks for it.
_PART_CEILING = 0.3
_ENDS_OPEN = re.compile(r"(?:\? |\b(?:follows|following(?: \w+)?|below|as|by|is|are) : )$")
_OPENS_GLOSS = re.compile(r"(?:^|\bwhere |\bis .*, (?:and )?)$")
_SHORT_PREDICATE = re.compile(r"(?:is|are) an? ((?:\S+ ){1,4})\. $")
_QUALIFIERS = CONNECTORS | {"that", "which", "who"}


@dataclass(frozen=True)
class Cues:
    """One row for each mention."""

    context: Floats  # by the context network's `OUTPUTS`
    phrase: Floats  # `phrase_columns`
    sentence: Floats  # zero unless the mention is weighed
    is_stated: Bools  # a contract's wording or a definition list leaves no doubt
    ceiling: Floats  # the most that its wording can score

    def is_weighed(self, style: Ints) -> Bools:
        """Whether each mention is looked at closely. The others define nothing."""
        was_read = self.sentence[:, WAS_READ] > 0
        return was_read & ((self.context >= CONTEXT_THRESHOLDS).any(axis=1) | (style != Style.NONE) | self.is_stated)

    @classmethod
    def join(cls, parts: Sequence["Cues"]) -> "Cues":
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    def select(self, rows: Ints | Bools) -> "Cues":
        return Cues(*(getattr(self, each.name)[rows] for each in fields(self)))


def read_cues(
    prose: Prose,
    tagged: TaggerOutput,
    network: ContextNetwork,
    start: Ints,
    stop: Ints,
    style: Ints,
    thresholds: tuple[float, ...] = CONTEXT_THRESHOLDS,
) -> Cues:
    around, phrase = surroundings(prose, start, stop), phrase_columns(tagged, start, stop)
    context = network(prose, tagged, around, phrase)
    precedes_shall = prose.batch.is_any_of(["shall"])[stop]
    rows = np.flatnonzero((context >= thresholds).any(axis=1) | (style != Style.NONE) | precedes_shall)
    rows = rows[~prose.in_heading[start[rows]]]
    close = Surroundings(*(column[rows] for column in around))
    sides, is_quoted = words_beside(prose, close), close.start < start[rows]
    columns = _sentence_columns(prose, tagged, close, start[rows], stop[rows], sides)
    sentence, is_stated = np.zeros((len(start), columns.shape[1]), np.float32), style == Style.LISTED
    sentence[rows] = columns
    is_stated[rows] |= np.array(
        [_is_stated(*side, quoted) for side, quoted in zip(sides, is_quoted, strict=True)], bool
    )
    ceiling = np.ones(len(start), np.float32)
    ceiling[rows] = _ceilings(prose, tagged, start[rows], stop[rows], style[rows], sides)
    return Cues(context, phrase, sentence, is_stated, ceiling)


def _ceilings(
    prose: Prose, tagged: TaggerOutput, start: Ints, stop: Ints, style: Ints, sides: list[tuple[str, str]]
) -> Floats:
    is_lower_italic = ((style == Style.ITALIC) & prose.have_form(start, str.islower)).tolist()
    facts = zip(sides, (style == Style.NONE).tolist(), is_lower_italic, strict=True)
    is_empty = np.array([_says_nothing(*side, is_plain, is_italic) for side, is_plain, is_italic in facts], bool)
    is_empty |= prose.have_form(start, lambda form: "_" in form)  # a piece of code
    noun_follows = (
        tagged.word_class[stop][:, [WORD_CLASSES.index("noun"), WORD_CLASSES.index("name")]].sum(axis=1) > 0.5
    )
    is_part = (style == Style.NONE) & noun_follows & prose.batch.has_role(roles.STARTS)[stop]
    return np.select([is_empty, is_part], [0, _PART_CEILING], 1)


def _says_nothing(before: str, after: str, is_plain: bool, is_lower_italic: bool) -> bool:
    """Whether a sentence asks or leads into what follows, describes a command's placeholder, or only classifies."""
    if _ENDS_OPEN.search(after) or (is_lower_italic and after.startswith("is ") and _OPENS_GLOSS.search(before)):
        return True
    # A definition gives a class and what sets the term apart in it. `A ... is a ...` is one even without the latter.
    predicate = is_plain and before.split()[-1:] not in (["a"], ["an"]) and _SHORT_PREDICATE.match(after)
    return bool(predicate and _QUALIFIERS.isdisjoint(predicate[1].split()))


def words_beside(prose: Prose, around: Surroundings) -> list[tuple[str, str]]:
    """Before and after each mention, as the patterns read them. Code and formulas read as a symbol."""
    batch, sides = prose.batch, []
    forms = [*batch.lower_forms, "x"]
    form_id = np.where(prose.is_inline, len(batch.forms), batch.form_id).data
    for first, start, stop, last in zip(*(column.tolist() for column in around), strict=True):
        before = " ".join([*map(forms.__getitem__, form_id[max(first, start - FAR) : start]), ""])
        after = " ".join([*map(forms.__getitem__, form_id[stop : min(last, stop + FAR)]), ""])
        sides.append(("…" * (start - first > FAR) + before, after))
    return sides


def pattern_strengths(sides: list[tuple[str, str]]) -> Floats:
    return np.array([patterns.clue_strength(before, after, 0) for before, after in sides])


def _is_stated(before: str, after: str, is_quoted: bool) -> bool:
    if not is_quoted:
        return bool(_SHALL_MEAN.match(after) and _CLAUSE_OPENING.search(before))
    if after.startswith(")"):
        return bool(_NAMED_IN_BRACKETS.search(before))
    return bool(_CLAUSE_OPENING.search(before) and _MEANS.match(after))


def _sentence_columns(
    prose: Prose, tagged: TaggerOutput, around: Surroundings, start: Ints, stop: Ints, sides: list[tuple[str, str]]
) -> Floats:
    batch, (first, _, _, last) = prose.batch, around
    is_content = batch.has_role(roles.STARTS)
    content, inline = (np.append(0, np.cumsum(flags)) for flags in (is_content, prose.is_inline))
    may_extend = is_content & ~batch.is_any_of(patterns.CLUES_BESIDE_A_TERM)
    strength = pattern_strengths(sides)
    is_whole = ~may_extend[around.start - 1] & ~may_extend[around.stop]
    opens_sentence = around.start - batch.is_any_of(["a", "an", "the"])[around.start - 1] <= first
    verb_follows = (
        tagged.word_class[around.stop, WORD_CLASSES.index("verb")] + batch.is_any_of(["is", "are"])[around.stop]
    )
    columns = [
        np.ones(len(start)),
        strength,
        opens_sentence * np.minimum(verb_follows, 1) * ~batch.is_any_of(_AUXILIARIES)[around.stop],
        (strength >= _CLEAR_PATTERN) & is_whole,
        strength[:, None] >= _PATTERN_STRENGTHS,
        length_columns(around),
        np.log1p(np.minimum(content[last] - content[first] - (content[stop] - content[start]), 30)),
        np.log1p(np.minimum(inline[last] - inline[first], 8)),
        batch.is_any_of("?")[last - 1],
        batch.is_any_of(":")[last - 1],
        ~batch.is_any_of(END_MARKS | set(':)"”’'))[last - 1] & (last - first < 2 * FAR),
        prose.ends_block[first - 1],
        prose.within("list_items")[start],
        around.start < start,
        may_extend[around.start - 1],
        may_extend[around.stop],
        ~reduce_ranges(np.logical_or, is_content, start, stop),
        prose.have_form(start, _IDENTIFIER.search) | prose.have_form(stop - 1, _IDENTIFIER.search),
        prose.have_form(start, lambda form: form[0].isupper()) & (around.start > first),
    ]
    return np.column_stack(columns).astype(np.float32)


def logit(probability: Floats) -> Floats:
    clipped = np.clip(probability, 1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


def cue_columns(cues: Cues) -> Floats:
    return np.hstack([logit(cues.context), cues.phrase, cues.sentence], dtype=np.float32)


def wording_columns(cues: Cues, style: Ints) -> Floats:
    """What the wording network reads."""
    is_styled = style[:, None] == np.array([Style.ITALIC, Style.BOLD])
    is_styled_subject = is_styled.any(axis=1) * cues.sentence[:, IS_SUBJECT]
    return np.column_stack([cue_columns(cues), cues.context, is_styled, is_styled_subject]).astype(np.float32)
