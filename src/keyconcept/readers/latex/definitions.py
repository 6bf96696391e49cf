"""The author's own commands and environments."""

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.latex.conditions import Conditions
from keyconcept.readers.latex.source import BODY, Macro, Source

_COMMANDS = frozenset("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd".split())
_XPARSE = lazy_regex(r"(?:New|Renew|Provide|Declare)Document(Command|Environment)")
# Mandatory arguments after at most one optional one, and last an environment's body.
_XPARSE_ARGUMENTS = lazy_regex(r"(?P<optional>o|O\{(?P<default>[^{}]*+)\})?(?P<mandatory>m*+)(?P<body>b)?")
_TEX_PARAMETERS = lazy_regex(r"[^{}\n]{0,100}+")
_EQUALS = lazy_regex(r"\s*+=")
# A macro that uses these is a program, and not a shorthand.
_PROGRAM = lazy_regex(r"(?<!\\if)@|\\(?:csname|expandafter|[egx]?def|let|catcode|newcommand|renewcommand)")
_CONDITION = lazy_regex(r"\\(?:if(?!f\b)|not(?:toggle|bool))")
# How an environment swallows its body: as a comment, or into a box that it never uses.
_SWALLOWS = lazy_regex(
    r"\\comment(?![A-Za-z@{])|\\begin\{comment\}|\\setbox\s*+(?:\d++|\\[A-Za-z@]++)\s*+=?\s*+\\[hv]box\s*+\\bgroup"
)
_USES_BOX = lazy_regex(r"\\(?:un[hv]|use)?(?:box|copy)(?![A-Za-z])")
_HIDING = frozenset({"excludecomment", "excludeversion"})
_SHOWING = frozenset({"includecomment", "includeversion", "markversion"})
# The class `exam` prints these only on request.
_ANSWERS = frozenset("solution solutionbox solutionorbox solutionorlines solutionordottedlines solutionorgrid".split())


class Definitions:
    """Of a package beside the document, only the definitions that may hide text are kept."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.macros = {"@gobble": Macro("", 1)}
        self.conditions = Conditions(source, self.macros)
        # Those that decide whether their body is shown. Any other is read as if it were not defined.
        self.environments: dict[str, Macro] = {}
        self.code_environments: set[str] = set()

    def carry_out(self, name: str) -> bool:
        """False if the command that was just read defines nothing."""
        source = self._source
        if name in _COMMANDS:
            defined, macro = self._name(), self._macro()
            if name != "providecommand" or defined not in self.macros:
                self._define(defined, macro)
        elif name in ("def", "gdef", "edef"):
            defined, parameters = self._name(), source.take(_TEX_PARAMETERS)
            self._define(defined, Macro(source.argument(), parameters[0].count("#") if parameters else 0))
        elif name == "let":
            defined, _ = self._name(), source.take(_EQUALS)
            self._let(defined, self._name())
        elif name in ("newenvironment", "renewenvironment"):
            self._define_environment(self._name(), self._macro(), closing=source.argument())
        elif name in ("NewEnviron", "RenewEnviron"):
            defined, macro = self._name(), self._macro()
            self.environments[defined] = macro._replace(body=macro.body.replace("\\BODY", BODY))
        elif xparse := _XPARSE.fullmatch(name):
            self._define_by_xparse(self._name(), is_environment=xparse[1] == "Environment")
        elif name in _HIDING or name in _SHOWING:
            self.environments[self._name()] = Macro("" if name in _HIDING else BODY)
        elif name in ("printanswers", "noprintanswers"):
            self.show_answers(name == "printanswers")
        elif name in ("lstnewenvironment", "DefineVerbatimEnvironment"):
            self.code_environments.add(self._name())
            source.drop_arguments(2)
        else:
            return False
        return True

    def show_answers(self, are_shown: bool) -> None:
        self.conditions.copy_switch("ifprintanswers", "iftrue" if are_shown else "iffalse")
        self.environments |= dict.fromkeys(_ANSWERS, Macro(BODY if are_shown else "", 1, ""))

    def _name(self) -> str:
        return self._source.argument().strip().removeprefix("\\")

    def _macro(self) -> Macro:
        """What follows the name in `\\newcommand{\\name}[2][default]{body}`."""
        count, default = (self._source.option() or "").strip(), self._source.option()
        return Macro(self._source.argument(), int(count[0]) if count.isdecimal() else 0, default)

    def _define(self, name: str, macro: Macro) -> None:
        is_setting = "#" not in macro.body and "\\" not in macro.body
        is_wanted = not self._source.is_in_package() or is_setting or _CONDITION.search(macro.body)
        if is_wanted and not _PROGRAM.search(macro.body):
            self.macros[name] = macro

    def _let(self, name: str, original: str) -> None:
        if original.startswith("if"):
            self.conditions.copy_switch(name, original)
        elif original in self.macros:
            self.macros[name] = self.macros[original]
        elif original == "comment":
            self.environments[name] = Macro("")
        else:
            self.macros.pop(name, None)

    def _define_environment(self, name: str, opening: Macro, closing: str) -> None:
        code, swallows = _SWALLOWS.subn(r"\\swallowstrue ", opening.body)
        if swallows and not _USES_BOX.search(closing):
            body = rf"\swallowsfalse {code}\ifswallows\else {BODY}\fi {closing}"
            self.environments[name] = opening._replace(body=body)
        else:
            self.environments.pop(name, None)

    def _define_by_xparse(self, name: str, *, is_environment: bool) -> None:
        source = self._source
        signature = _XPARSE_ARGUMENTS.fullmatch(regex.sub(r"[\s+!](?![^{}]*+\})", "", source.argument()[:100]))
        code, closing = source.argument(), source.argument() if is_environment else ""
        if not signature:
            return
        count = bool(signature["optional"]) + len(signature["mandatory"])
        macro = Macro(code, count, (signature["default"] or "") if signature["optional"] else None)
        if not is_environment:
            self._define(name, macro)
        elif signature["body"]:
            self.environments[name] = macro._replace(body=(code + closing).replace(f"#{count + 1}", BODY))
        else:
            self._define_environment(name, macro, closing)
