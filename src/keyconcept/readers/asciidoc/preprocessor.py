"""The lines of an AsciiDoc file after its includes, conditions, comments and attributes."""

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.asciidoc.expressions import is_true
from keyconcept.readers.asciidoc.selection import selected_lines, takes_all
from keyconcept.readers.includes import IncludedLines

_ATTRIBUTE = lazy_regex(r":(?P<unset>!)?(?P<name>\w[\w-]*+)(?P<unset>!)?:(?:[ \t]++(?P<value>.*+))?")
_REFERENCE = lazy_regex(r"(?<!\\)\{([\w-]++)\}")
_INCLUDE = lazy_regex(r"include::(?P<target>[^\[]++)\[(?P<options>.*)\]")
_CONDITION = lazy_regex(r"(?P<kind>ifdef|ifndef|ifeval|endif)::(?P<names>[^\[\s]*+)\[(?P<line>.*)\]")
_BUILT_IN = {"empty": "", "sp": " ", "nbsp": " ", "zwsp": "", "plus": "+", "cpp": "C++", "amp": "&", "vbar": "/"}
# Conditions are decided as for a web page.
_BUILT_IN |= {"backend": "html5", "backend-html5": "", "basebackend": "html", "basebackend-html": "", "asciidoctor": ""}
_BUILT_IN |= {"doctype": "article"}
_LONGEST_VALUE = 200
_LONG_DELIMITER = 8


class Preprocessor:
    def __init__(self, lines: IncludedLines) -> None:
        self._lines = lines
        self._attributes = dict(_BUILT_IN)
        # How many conditions deep the text is that a false one leaves out.
        self._excluded = 0

    def pop(self) -> str | None:
        while (line := self._lines.pop()) is not None:
            line = line.rstrip()
            if condition := _CONDITION.fullmatch(line):
                self._apply(condition)
            elif self._excluded or (line.startswith("//") and not line.startswith("///")):
                continue
            elif attribute := _ATTRIBUTE.fullmatch(line):
                self._set(attribute)
            elif include := _INCLUDE.fullmatch(line):
                is_whole = takes_all(include["options"])
                if found := self._lines.fetch(self.substituted(include["target"]), is_whole=is_whole):
                    self._lines.insert(selected_lines(found[0].splitlines(), include["options"]), found[1])
            else:
                return line
        return None

    def put_back(self, line: str) -> None:
        self._lines.put_back(line)

    def peek_raw(self) -> str:
        return (self._lines.peek() or "").rstrip()

    def verbatim_until(self, delimiter: str) -> list[str]:
        """The lines of a listing or comment. What they include is code, and is not fetched."""
        lines = []
        while (line := self._lines.pop()) is not None:
            if not delimiter.startswith("/") and (condition := _CONDITION.fullmatch(line.rstrip())):
                self._apply(condition)
            elif self._excluded:
                continue
            elif _closes(line.rstrip(), delimiter):
                break
            else:
                lines.append(line)
        return lines

    def skip_author_lines(self) -> None:
        """The author and the revision stand right below the title. A sentence there was meant as text."""
        for _ in range(2):
            line = self.peek_raw()
            if (
                line[:1].isalnum()
                and "::" not in line
                and not line.endswith(".")
                and (len(line.split()) < 7 or "@" in line)
            ):
                self._lines.pop()

    def substituted(self, text: str) -> str:
        return _REFERENCE.sub(lambda reference: self._attributes.get(reference[1].lower(), reference[0]), text)

    def _set(self, attribute: regex.Match[str]) -> None:
        parts = [attribute["value"] or ""]
        while parts[-1].endswith(" \\"):
            parts[-1:] = [parts[-1][:-2], (self._lines.pop() or "").strip()]
        if attribute["unset"]:
            self._attributes.pop(attribute["name"].lower(), None)
        else:
            self._attributes[attribute["name"].lower()] = self.substituted(" ".join(parts))[:_LONGEST_VALUE]

    def _apply(self, condition: regex.Match[str]) -> None:
        kind, names = condition["kind"], condition["names"].lower()
        if kind == "endif":
            self._excluded = max(self._excluded - 1, 0)
            return
        holds = not self._excluded and self._holds(kind, names, condition["line"])
        if kind == "ifeval" or not condition["line"]:
            self._excluded += not holds
        elif holds and not _CONDITION.fullmatch(condition["line"]):
            self._lines.put_back(condition["line"])

    def _holds(self, kind: str, names: str, expression: str) -> bool:
        if kind == "ifeval":
            return is_true(_REFERENCE.sub(lambda reference: self._attributes.get(reference[1].lower(), ""), expression))
        is_set = (all if "+" in names else any)(name in self._attributes for name in regex.split("[+,]", names))
        return is_set == (kind == "ifdef")


def _closes(line: str, delimiter: str) -> bool:
    """In the older syntax, long delimiters need not be equally long."""
    return line == delimiter or (min(len(line), len(delimiter)) >= _LONG_DELIMITER and not line.strip(delimiter[0]))
