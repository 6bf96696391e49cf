"""Vocabularies: a term list, a table with aliases and ids, or SKOS."""

import io
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

import regex

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.limits import MAX_FILE_BYTES
from keyconcept.readers import skos
from keyconcept.readers.files import StrPath, format_suffix, opened, read_limited
from keyconcept.readers.plain import decode
from keyconcept.readers.rows import Sheet, open_sheet
from keyconcept.readers.terms import COMMA, listed_terms
from keyconcept.text.codes import base_language
from keyconcept.text.vocabulary import Term

# In order of preference.
_LABELS = "preflabel|pref label|preferred label|preferred term|label|term|concept|name|keyword|tag".split("|")
_LABELS += ["terms", "labels", "concepts", "keywords", "tags"]
_IDS = ["id", "vocabulary id", "concept id", "term id", "uri", "iri", "identifier", "code", "notation"]
_ALIASES = ["alias", "aliases", "synonym", "synonyms", "altlabel", "altlabels", "alt label", "alt labels", "variants"]
_ALIASES += ["alternative labels", "abbreviation", "acronym"]
_DEFINITIONS = ["definition", "definitions", "meaning"]
_NAMES = frozenset((*_LABELS, *_IDS, *_ALIASES, *_DEFINITIONS))
_ALIAS_SEPARATOR = lazy_regex(r"[|;\r\n]")
# The apostrophe with which our own exports keep a spreadsheet from running a cell.
_FORMULA_GUARD = lazy_regex(r"^'(?=[=+@-])")


def read_vocabulary(path: StrPath) -> list[Term]:
    if format_suffix(path) in skos.SUFFIXES:
        terms = skos.read_terms(path)
    else:
        with opened(path) as file:
            data = read_limited(file, str(path), MAX_FILE_BYTES)
        terms = _table_terms(io.BytesIO(data), str(path))
        terms = terms or [Term(term, term) for term in listed_terms(decode(data, str(path)), str(path))]
    if not terms:
        raise InputError(f"{path}: holds no terms")
    return terms


def _table_terms(file: IO[bytes], name: str) -> list[Term]:
    """Empty for a plain list, whose first term may well be `name` or `code`."""
    sheet, is_table = open_sheet(file, name, _NAMES), format_suffix(name) in (".csv", ".tsv")
    names = sheet.names or []
    if not set(_LABELS) & set(names) or not (is_table or len(_NAMES & set(names)) > 1):
        widths = [sum(map(bool, cells)) for _, cells in sheet.rows] if is_table else []
        if len(widths) > 1 and 2 * sum(width > 1 for width in widths) > len(widths):
            raise InputError(f"{name}: has several columns, but no header that names them, such as id,label,aliases")
        return []
    rows: defaultdict[tuple[str, str | None], list[Term]] = defaultdict(list)
    for term in _rows(sheet, names, name):
        rows[term.id, term.language].append(term)
    if not rows:
        raise InputError(f"{name}: holds no terms")
    return [_merged(*same) for same in rows.values()]


def _merged(first: Term, *others: Term) -> Term:
    """One term may take several rows, each with a name."""
    more = (alias for other in others for alias in (other.label, *other.aliases))
    definition = next(filter(None, (each.definition for each in (first, *others))), None)
    return first._replace(aliases=(*first.aliases, *more), definition=definition)


def _rows(sheet: Sheet, names: list[str], name: str) -> Iterator[Term]:
    label, identifier, language, definition = (
        next((names.index(known) for known in kind if known in names), len(names))
        for kind in (_LABELS, _IDS, ("lang", "language"), _DEFINITIONS)
    )
    aliases = [column for column, known in enumerate(names) if known.rstrip(" 0123456789") in _ALIASES]
    rows = list(sheet.rows)
    # Where a table parts aliases in another way, their commas are their own.
    alias_cells = (cells[column].strip() for _, cells in rows for column in aliases if column < len(cells))
    separator = _ALIAS_SEPARATOR if any(map(_ALIAS_SEPARATOR.search, alias_cells)) else COMMA
    for line, written in rows:
        cells = [_FORMULA_GUARD.sub("", cell.strip()) for cell in written] + [""] * (len(names) + 1 - len(written))
        extra = [cell for cell in cells[len(names) :] if cell]
        if extra and len(names) - 1 not in aliases:
            raise InputError(f"{name}:{line}: {len(written)} cells under {len(names)} columns. Put the term in quotes")
        cells[len(names) :] = [""]
        listed = (*(cells[column] for column in aliases), *extra)
        others = [other for cell in listed for other in _split(cell, separator)]
        if not cells[label] and (others or cells[identifier]):
            raise InputError(f"{name}:{line}: this term has no {names[label]}")
        if (term := " ".join(cells[label].split())) and term.lower() != names[label]:
            code, wording = base_language(cells[language]), " ".join(cells[definition].split())
            yield Term(cells[identifier] or term, term, tuple(others), code or None, wording or None)


def _split(cell: str, usual: regex.Pattern[str]) -> list[str]:
    separator = _ALIAS_SEPARATOR if _ALIAS_SEPARATOR.search(cell) else usual
    return [alias for part in separator.split(cell) if (alias := part.strip())] if cell else []
