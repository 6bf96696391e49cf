"""Org's headlines: their own words, and which subtrees are kept from export."""

from typing import NamedTuple

from keyconcept.lazy_regex import lazy_regex

_HEADLINE = lazy_regex(r"(?P<stars>\*++) (?P<rest>.*+)")
_TAGS = lazy_regex(r"(?<!\S):((?:[\w@#%]++:)++)\s*+$")
_PRIORITY = lazy_regex(r"\[#\w{1,2}\]\s*+")
_SETTING = lazy_regex(r"(?im)^#\+(?P<name>(?:seq_|typ_)?todo|exclude_tags):(?P<words>.*+)")
# Org knows the first two. The others are usual, and are mostly set in the user's configuration, not in the file.
_STATES = "TODO DONE NEXT DOING STARTED WAIT WAITING HOLD SOMEDAY LATER NOW CANCELED CANCELLED"


class Headline(NamedTuple):
    level: int
    title: str


class Outline:
    """For one document, whose lines are given in order."""

    def __init__(self, text: str) -> None:
        self._states, self._excluding_tags = set(_STATES.split()), {"noexport", "crypt"}
        for setting in _SETTING.finditer(text):
            words = self._excluding_tags if setting["name"].lower() == "exclude_tags" else self._states
            words.update(word.partition("(")[0] for word in setting["words"].split())
        # That of the headline whose subtree is being left out.
        self._excluded_level: int | None = None

    @property
    def is_excluded(self) -> bool:
        """Whether the last headline, or one above it, is commented out or tagged `noexport`."""
        return self._excluded_level is not None

    @staticmethod
    def is_headline(line: str) -> bool:
        return _HEADLINE.match(line) is not None

    def headline(self, line: str) -> Headline | None:
        if not (found := _HEADLINE.match(line)):
            return None
        level, (title, tags) = len(found["stars"]), self._title_and_tags(found["rest"])
        if self._excluded_level is None or level <= self._excluded_level:
            is_excluded = title.partition(" ")[0] == "COMMENT" or not self._excluding_tags.isdisjoint(tags)
            self._excluded_level = level if is_excluded else None
        return Headline(level, title)

    def subtree(self, lines: list[str], search: str) -> list[str]:
        """The part of a file that `*Title` or `#custom-id` names."""
        start = level = 0
        is_found = False
        for row, line in enumerate(lines):
            if found := _HEADLINE.match(line):
                if is_found and len(found["stars"]) <= level:
                    return lines[start:row]
                if not is_found:
                    start, level = row, len(found["stars"])
                    is_found = self._title_and_tags(found["rest"])[0] == search.removeprefix("*")
            elif line.split() == [":CUSTOM_ID:", search.removeprefix("#")]:
                is_found = True
        return lines[start:] if is_found else []

    def _title_and_tags(self, text: str) -> tuple[str, list[str]]:
        tags = _TAGS.search(text)
        title = (text[: tags.start()] if tags else text).strip()
        first_word, _, rest = title.partition(" ")
        title = rest if first_word in self._states else title
        return _PRIORITY.sub("", title, count=1).strip(), tags[1].split(":") if tags else []
