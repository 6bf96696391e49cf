"""Terms and acronyms that are defined once and used by key: the packages `glossaries`, `acronym` and `acro`."""

from collections import deque
from dataclasses import dataclass

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.latex.source import Source

# Each kind of command names a form, and may ask for the plural. Its own capitals are those of the result.
_USES = [
    regex.compile(pattern, regex.IGNORECASE)
    for pattern in (
        r"[cpdr]?gls(?P<plural>pl)?",
        r"(?:acr|gls(?:entry|xtr|fmt)?)(?P<form>short|long|full|text|first|name|desc|symbol)(?P<plural>pl|plural)?",
        r"gls(?:entry)?(?P<plural>plural)",
        r"(?P<article>i)?ac(?P<form>[slf])?(?P<plural>p)?[iu]?",
    )
]
_FORMS = {"s": "short", "l": "long", "f": "full", "desc": "description"}
_FIELD_MARK = lazy_regex(r"\\.|%[^\n]*+|[{},]")
_COMMENT = lazy_regex(r"\\.(*SKIP)(*FAIL)|%[^\n]*+\n?")
_IN_BRACES = lazy_regex(r"\{(?:[^{}\\]++|\\.|(?R))*+\}", regex.DOTALL)
_FIRST_LETTER = lazy_regex(r"\A(?:\\[A-Za-z]++|[^\w$])*+\K\p{Ll}")
# A key that is not defined here, as in a chapter that is read alone, may still be the word itself.
_WORD_AS_KEY = lazy_regex(r"[\p{L} -]{4,}+|\p{Lu}[\p{L}\d-]++")
_ACRONYM_LISTS = frozenset({"printacronyms", "printabbreviations"})
_LISTS = lazy_regex(r"print(?:noidx|unsrt)?glossar(?:y|ies)")
_EVERY_LIST = "*"


@dataclass
class _Term:
    # Its forms and settings, by the names that `glossaries` gives them.
    fields: dict[str, str]
    is_introduced: bool = False
    is_listed: bool = False

    def form(self, name: str, is_plural: bool) -> str:
        """The first use of an acronym spells it out."""
        fields = self.fields
        if name == "first" and "first" not in fields:
            return self.form("full" if "long" in fields else "text", is_plural)
        if name == "full" and "long" in fields:
            return f"{self.form('long', is_plural)} ({self.form('short', is_plural)})"
        singular = fields.get(name) or fields.get("text") or fields.get("short") or fields.get("name", "")
        if not is_plural:
            return singular
        stated = fields.get(f"{name}plural") or (singular == self.form("text", False) and fields.get("plural"))
        return stated or singular + "s"


class Glossary:
    """Puts the words that a command stands for in the source, to be read next."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._terms: dict[str, _Term] = {}
        # The types of the lists that the document prints, and the terms that are due to be listed.
        self._printed_types: set[str] = set()
        self._due: deque[_Term] = deque()

    def carry_out(self, name: str) -> bool:
        """False if the command that was just read belongs to none of the packages."""
        return self._define(name) or self._manage(name) or self._use(name)

    def has_entries_due(self) -> bool:
        return any(map(self._is_printed, self._due))

    def _is_printed(self, term: _Term) -> bool:
        return bool(self._printed_types & {_EVERY_LIST, term.fields["type"]})

    def list_next(self) -> bool:
        """Insert one entry of the printed lists. They come last, since they hold only the terms that were used."""
        while self._due:
            term = self._due.popleft()
            if self._is_printed(term):
                self._insert_entry(term)
                return True
        return False

    def list_all(self) -> None:
        """For a file that holds nothing but definitions."""
        self._printed_types.add(_EVERY_LIST)
        self._mark_as_listed(*self._terms.values())

    def _define(self, name: str) -> bool:
        source = self._source
        if name in ("newglossaryentry", "provideglossaryentry", "longnewglossaryentry"):
            key, fields = source.argument(), {"type": "main", **_fields(source.argument())}
            fields |= {"description": source.argument()} if name.startswith("long") else {}
        elif name in ("newacronym", "newabbreviation"):
            fields, key = {"type": "acronym", **_fields(source.option() or "")}, source.argument()
            fields |= {"short": source.argument(), "long": source.argument()}
        elif name == "DeclareAcronym":
            key, fields = source.argument(), {"type": "acronym", **_fields(source.argument())}
            fields |= {f"{form}plural": fields.get(f"{form}-plural-form", "") for form in ("short", "long")}
        elif name in ("acro", "acrodef", "newacro"):
            key = source.argument()
            fields = {"type": "", "short": source.option() or key, "long": source.argument()}
        else:
            return False
        self._terms[key.strip()] = term = _Term(fields)
        if name == "acro" and fields["long"]:
            self._insert_entry(term)
        return True

    def _manage(self, name: str) -> bool:
        source = self._source
        if name in ("acroplural", "acrodefplural", "newacroplural"):
            term = self._term()
            term.fields |= {"shortplural": source.option() or "", "longplural": source.argument()}
        elif name in ("glsreset", "acreset", "glsunset", "acused", "acuse"):
            self._term().is_introduced = not name.endswith("reset")
        elif name in ("glsresetall", "acresetall"):
            for term in self._terms.values() if source.spend(len(self._terms)) else ():
                term.is_introduced = False
        elif name in ("glsadd", "glslink", "glsdisp"):  # the words of the last two follow, and are read as they are
            self._mark_as_listed(self._term())
        elif name in ("glsaddall", "glsaddallunused") or _LISTS.fullmatch(name) or name in _ACRONYM_LISTS:
            self._request_list(name, _fields(source.option() or ""))
        else:
            return False
        return True

    def _request_list(self, name: str, options: dict[str, str]) -> None:
        if ("addall" in name or "unsrt" in name) and self._source.spend(len(self._terms)):
            self._mark_as_listed(*self._terms.values())
        if name.endswith("ies"):
            self._printed_types.add(_EVERY_LIST)
        elif name in _ACRONYM_LISTS or options.get("type", "").strip("\\").startswith(("acronym", "abbr", "glsxtr")):
            self._printed_types.add("acronym")
        elif name.startswith("print"):
            self._printed_types.add(options.get("type", "main"))

    def _use(self, name: str) -> bool:
        if not (use := next(filter(None, (pattern.fullmatch(name) for pattern in _USES)), None)):
            return False
        parts, term = use.groupdict(), self._term()
        form = (parts.get("form") or "").lower()
        form = _FORMS.get(form, form) or ("text" if term.is_introduced else "first")
        term.is_introduced = term.is_introduced or form in ("first", "full")
        words = term.form(form, bool(parts["plural"]))
        if parts.get("article"):
            words = f"{'an' if words[:1].lower() in 'aeiou' else 'a'} {words}"
        if not name[:2].islower():
            words = _FIRST_LETTER.sub(lambda letter: letter[0].upper(), words)
        self._mark_as_listed(term)
        if self._source.spend(len(words)):
            self._source.insert(f"{{{words}}}")
        return True

    def _term(self) -> _Term:
        """The one that the next argument names."""
        key = self._source.drop_arguments(1).strip()
        if key in self._terms:
            return self._terms[key]
        return _Term({"name": key if _WORD_AS_KEY.fullmatch(key) else f"\\texttt{{{key}}}"}, is_listed=True)

    def _mark_as_listed(self, *terms: _Term) -> None:
        for term in terms:
            if not term.is_listed:
                term.is_listed = True
                self._due.append(term)

    def _insert_entry(self, term: _Term) -> None:
        name, description = term.form("name", False), term.fields.get("description") or term.fields.get("long", "")
        self._source.insert(f"\\begin{{description}}\\item[{{{name}}}]{{{description}}}\\end{{description}}")


def _fields(text: str) -> dict[str, str]:
    """Of a list such as `name={flood plain}, plural=flood plains`."""
    items, start, depth = [], 0, 0
    for mark in _FIELD_MARK.finditer(text):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark[0] == "," and not depth:
            items.append(text[start : mark.start()])
            start = mark.end()
    pairs = (_COMMENT.sub("", item).partition("=") for item in [*items, text[start:]])
    return {name.strip(): _without_braces(value.strip()) for name, _, value in pairs}


def _without_braces(value: str) -> str:
    return value[1:-1].strip() if _IN_BRACES.fullmatch(value) else value
