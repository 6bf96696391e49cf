"""LaTeX, as the paragraphs that it would typeset. Of a command that is not known, the words of its arguments stay."""

import unicodedata

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers import latex_commands as commands
from keyconcept.readers.blocks import LINE_BREAK, Assembler, Role
from keyconcept.readers.includes import Includes
from keyconcept.readers.latex.definitions import Definitions
from keyconcept.readers.latex.formulas import standalone
from keyconcept.readers.latex.glossary import Glossary
from keyconcept.readers.latex.output import Output
from keyconcept.readers.latex.shorthands import Shorthands
from keyconcept.readers.latex.source import Source
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.plain import source_text
from keyconcept.readers.scanning import without_tex_comments

INCLUDE_MARK = regex.compile(rb"\\(?:sub)?(?:input|include(?!graphics)|import|file|loadglsentries)")
_LIGATURE = lazy_regex("|".join(commands.LIGATURES))
# A star, and a slide's overlay such as `<2->`.
_MODIFIERS = lazy_regex(r"\*?(?:<[\w\s,+.|:@()-]{1,40}+>)?")
_SPACES = lazy_regex(r"[ \t]*+")
_LINE_END = lazy_regex(r"[ \t]*+[%\n]")
_DELIMITER = lazy_regex(r"\S")
_BARE_FILE_NAME = lazy_regex(r"[ \t]++([^\s{}%\\]++)")
_SHORT_ARGUMENT = lazy_regex(r"\{((?:[^{}]|\{[^{}]{0,100}+\}){0,100}+)\}")
_STYLED_WORD = lazy_regex(r"\\(?:emph|textbf|textit|textsl|term|define|keyword)\{")
# Beamer never shows slide 0.
_HIDDEN_OVERLAY = lazy_regex(r"<(?:presentation:|beamer:|all:)?0(?:\|[^<>]{0,40}+)?>")
_DIMENSION = lazy_regex(r"[ \t]*+=?[ \t]*+-?[\d.]++[ ]?(?:pt|em|ex|[cm]m|in)\b")
_SETTINGS = lazy_regex(r"[htbpHclr!]{0,5}+\Z|[^=]*+=|fragile|plain|[\d.]++(?:in|[cm]m|pt)")
_MATHS_CLOSERS = {"$": "$", "$$": "$$", "(": "\\)", "[": "\\]"}


def parse(data: bytes, name: str, options: ReadOptions, includes: Includes) -> Parsed:
    assembler = Assembler(name, options)
    output = Output(assembler.add)
    text = source_text(data, name, options)
    _Typesetter(Source(text, includes), output, Shorthands(text)).run()
    return assembler.entry(output.title or assembler.opening_heading)


class _Typesetter:
    """Carries out the commands of the source on the output."""

    def __init__(self, source: Source, output: Output, shorthands: Shorthands) -> None:
        self._source, self._output, self._shorthands = source, output, shorthands
        self._definitions, self._glossary = Definitions(source), Glossary(source)
        self._macros = self._definitions.macros
        self._class_options = ""

    def run(self) -> None:
        self._read()
        if not self._output.has_text:
            self._glossary.list_all()
        if self._glossary.has_entries_due():
            self._source.insert("\\chapter{Glossary}")
            self._read()
        while self._glossary.list_next():
            self._read()

    def _read(self) -> None:
        while token := self._source.token():
            if token["text"]:
                text = self._shorthands.expanded(token[0])
                self._output.write(_LIGATURE.sub(lambda marks: commands.LIGATURES[marks[0]], text))
            elif token["command"]:
                self._command(token["command"])
            elif token["maths"]:
                self._maths(token[0])
            elif token[0] == "{":
                self._output.open()
            elif token[0] == "}":
                self._output.close_brace()
            elif token["paragraph"] or token[0] == "&":
                self._output.end_block()
        self._output.close_all()
        self._output.end_block()

    def _command(self, name: str) -> None:
        source = self._source
        if name in commands.ACCENTS and name not in self._macros:
            letter = source.argument().replace("\\i", "i").strip("{} ")
            self._output.write(
                unicodedata.normalize("NFC", letter[:1] + commands.ACCENTS[name] + letter[1:]) if letter else name
            )
        elif name in _MATHS_CLOSERS and name != "$":
            self._maths(name)
        elif name in commands.WORDS and name not in self._macros:
            self._output.write(commands.WORDS[name])
            if name.isalpha() and len(name) <= 2:  # the space in `Stra\ss e` only ends the command
                source.take(_SPACES)
        elif name in ("\\", "newline", "tabularnewline"):
            source.take(_MODIFIERS)
            source.option()
            if self._output.group.is_table:
                self._output.end_block()
            self._output.write(LINE_BREAK)
        elif not name.replace("@", "").isalpha():
            self._output.write(" ")
        elif not self._definitions.conditions.carry_out(name):
            if name in ("only", "uncover", "visible") and source.take(_HIDDEN_OVERLAY):
                source.argument()
                return
            source.take(_MODIFIERS)
            kinds = self._structure, self._declaration, self._expand, self._glossary.carry_out, self._inline
            if not any(carry_out(name) for carry_out in kinds):
                self._unknown(name)

    def _structure(self, name: str) -> bool:
        if name == "begin":
            self._begin(self._source.argument().strip())
        elif name == "end":
            self._end(self._source.argument().strip())
        elif name == "item":
            self._item(self._source.option())
        elif name == "par":
            self._output.end_block()
        elif name in commands.HEADING_LEVELS:
            self._source.option()
            self._heading(commands.HEADING_LEVELS[name])
        elif name in commands.NOTES or name == "title":
            self._aside(is_title=name == "title")
        elif name in commands.INCLUDES or name in commands.IMPORTS:
            bare = self._source.take(_BARE_FILE_NAME)
            folder = self._source.argument().strip().rstrip("/") + "/" if name in commands.IMPORTS else ""
            if file := (bare[1] if bare else self._source.argument()).strip(' "'):
                self._source.include(folder + file, is_preamble=self._output.is_muted)
        else:
            return False
        return True

    def _declaration(self, name: str) -> bool:
        source = self._source
        if name in ("documentclass", "documentstyle"):
            self._document_class(source.option() or "", source.argument().strip())
        elif name in ("usepackage", "RequirePackage"):
            self._packages(source.option() or "", [package.strip() for package in source.argument().split(",")])
        elif name in ("selectlanguage", "setmainlanguage", "setdefaultlanguage"):
            options, language = source.option() or "", source.argument()
            if name == "selectlanguage" or "babelshorthands" in options:
                self._shorthands.select(language)
        elif name == "endinput" and source.take(_LINE_END):
            source.end_file()
        else:
            return self._definitions.carry_out(name)
        return True

    def _document_class(self, options: str, name: str) -> None:
        self._output.end_block()
        if self._source.is_in_preamble():
            self._output.is_muted = True
            self._class_options = options
            if name == "exam":
                self._definitions.show_answers("answers" in options.replace(" ", "").split(","))
            self._source.load_package(f"{name}.cls")

    def _packages(self, options: str, names: list[str]) -> None:
        if "babel" in names:
            self._shorthands.select(f"{self._class_options},{options}")
        elif "german" in names or "ngerman" in names:
            self._shorthands.select("german")
        for name in reversed(names) if self._output.is_muted else ():
            self._source.load_package(f"{name}.sty")

    def _expand(self, name: str) -> bool:
        return name in self._macros and name not in ("emph", "index") and self._source.expand(self._macros[name])

    def _inline(self, name: str) -> bool:
        source = self._source
        if name in commands.STYLES:
            if source.opens_group():
                self._output.open(**commands.STYLES[name])
        elif name in commands.SWITCHES:
            self._output.restyle(**commands.SWITCHES[name])
        elif name in commands.VERBATIM:
            self._verbatim(name)
        elif name in ("href", "hyperref"):
            if source.option() is None and source.opens_group():
                source.until("}", within_paragraph=True)  # an address may hold a `%`
            if source.opens_group():
                self._output.open(link=True)
        elif name in ("index", "sindex"):
            self._index_mark()
        elif name in commands.DROPPED_ARGUMENTS:
            self._source.drop_arguments(commands.DROPPED_ARGUMENTS[name])
        elif name in commands.FORMULAS:
            parts = [source.drop_arguments(1) for _ in range(commands.FORMULAS[name])]
            self._output.write(" ".join(parts).replace("\\", " "), is_code=True)
        elif commands.REFERENCE.fullmatch(name[:30]):
            self._output.write(f"[{self._source.drop_arguments(1)}]", is_code=True, is_unseen="cite" in name.lower())
        else:
            return False
        return True

    def _index_mark(self) -> None:
        self._source.option()
        if entry := self._source.argument():
            self._output.open_index_mark()
            self._source.insert(entry + "}")

    def _unknown(self, name: str) -> None:
        """One that touches a word, as the second in `\\define{functor}\\mark{functor}`, is no part of that word."""
        source = self._source
        source.take(_DIMENSION) or source.option()
        before = self._output.last_words
        touches_word = before[-1:].isalnum()
        words = source.peek(_SHORT_ARGUMENT) if touches_word else None
        if words and (commands.INDEX_MARK.search(name) or before.lower().endswith(words[1].lower())):
            source.argument()
        elif source.opens_group():
            self._output.write(", " if touches_word else "")
            self._output.open(self._next_argument)
        else:
            self._output.write(" ")

    def _next_argument(self) -> None:
        """Two arguments are not one word, nor one phrase. Nor are an argument and a styled word right after it."""
        if self._source.opens_group():
            self._output.write(", ")
            self._output.open(self._next_argument)
        elif self._output.last_words[-1:].isalnum() and self._source.peek(_STYLED_WORD):
            self._output.write(", ")

    def _verbatim(self, name: str) -> None:
        if name == "mintinline":
            self._source.drop_arguments(1)
        elif name == "lstinline":
            self._source.option()
        if opener := self._source.take(_DELIMITER):
            code = self._source.until(opener[0].replace("{", "}"), within_paragraph=True)
            self._output.write(code or "", is_code=True)

    def _maths(self, opener: str) -> None:
        if (formula := self._source.until(_MATHS_CLOSERS[opener], within_paragraph=True)) is not None:
            formula = self._formula(formula)
            self._output.write(f"${formula.strip()}$" if opener in ("$", "(") else f" $${formula}$$ ", is_code=True)

    def _formula(self, source: str, environment: str = "") -> str:
        return standalone(without_tex_comments(source), environment, self._macros, self._source.spend)

    def _heading(self, level: int) -> None:
        if level <= commands.HEADING_LEVELS["section"]:
            self._output.close_all()  # a group that was misread as open does not style the rest of the book
        self._output.end_block()
        if self._source.opens_group():
            self._output.open_block(level=level)

    def _aside(self, *, is_title: bool) -> None:
        self._source.option()
        if self._source.opens_group():
            self._output.open_aside(is_title=is_title)

    def _item(self, label: str | None) -> None:
        self._output.end_block()
        group = self._output.group
        if label is not None and group.is_description:
            self._paragraph(label, Role.TERM)
        elif label is not None:
            self._source.insert(f"{{{label}}} ")
        if group.environment is not None:
            group.role = Role.DESCRIPTION if label is not None and group.is_description else Role.LIST_ITEM

    def _paragraph(self, source: str, role: Role | None = None) -> None:
        self._output.open_block(role=role)
        self._source.insert(source + "}")

    def _begin(self, environment: str) -> None:
        source, name = self._source, environment.rstrip("*")
        is_maths = name in commands.MATHS
        is_code = name in self._definitions.code_environments or commands.CODE.fullmatch(name[:50])
        if not is_maths:
            self._output.end_block()
        if name == "document":
            self._output.close_all()  # any that the preamble left open
            self._output.end_block()
            self._output.is_muted = False
            return
        if source.take(_HIDDEN_OVERLAY) and source.until(f"\\end{{{environment}}}") is not None:
            return
        if (macro := self._definitions.environments.get(environment)) and source.expand(macro, environment):
            return
        if (is_maths or is_code or name in commands.DROPPED) and (
            body := source.until(f"\\end{{{environment}}}")
        ) is not None:
            if is_maths:
                self._output.write(f" $${self._formula(body, name)}$$ ", is_code=True)
            elif is_code:
                self._output.write(body, is_code=True)
                self._output.end_block()
            return
        self._output.open_environment(environment, is_code=is_maths)  # a macro may end a formula
        self._output.group.is_table = name.startswith(("tabu", "longtab"))
        self._environment_arguments(name)

    def _environment_arguments(self, name: str) -> None:
        source = self._source
        source.take(_MODIFIERS)
        option = source.option()
        self._source.drop_arguments(commands.ENVIRONMENT_ARGUMENTS.get(name, 0))
        if commands.LISTS.fullmatch(name):
            self._output.group.is_description = "desc" in name or name == "labeling"
        elif name == "frame":
            self._heading(commands.HEADING_LEVELS["frametitle"])
        elif option and name != "acronym" and not _SETTINGS.match(option):  # the name of a theorem or definition
            self._paragraph(option)
        elif name.endswith("block") and source.opens_group():
            self._output.open_block()

    def _end(self, environment: str) -> None:
        if environment.rstrip("*") not in commands.MATHS:
            self._output.end_block()
        if environment == "document" and not self._source.has_ahead("\\end{document}"):
            self._source.end_file()
        self._output.close_environment(environment)
