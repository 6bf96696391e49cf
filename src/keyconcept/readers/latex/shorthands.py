"""The shorthands that babel makes of the straight quote: `W"arme` for "Wärme", `Kaplan"=Turbine`, `Wasser"-kraft`."""

import unicodedata

import regex

from keyconcept.lazy_regex import lazy_regex

_WITH_UMLAUTS = lazy_regex(r"n?(?:german|austrian|swissgerman)b?|dutch|afrikaans|swedish|estonian|catalan")
_WITH_HYPHENS = lazy_regex(
    rf"{_WITH_UMLAUTS.pattern}|russian|ukrainian|bulgarian|serbian|slovene|slovak|polish|danish|norsk|nynorsk|finnish"
    r"|icelandic|spanish|galician|basque|portug\w++|brazil\w*+"
)
_WITHOUT = lazy_regex(r"(?:U[KS])?english|american|british|canadian|australian|french\w*+|italian")
_MARKS = {"---": "—", "--~": "—", "--*": "—", "=": "-", "~": "-", "/": "/", "`": "„", "'": "“", "<": "«", ">": "»"}
_MARKS |= dict.fromkeys('-|"', "")
_LETTERS = {vowel: unicodedata.normalize("NFC", vowel + "\u0308") for vowel in "aeiouAEIOU"}
_LETTERS |= {"s": "ß", "z": "ß", "S": "SS", "Z": "SZ"}
# These only say how a word is hyphenated.
_LETTERS |= {pair: pair for pair in "ck ff ll mm nn pp rr tt".split()}
_ALL = _MARKS | _LETTERS
_SHORTHAND = lazy_regex('"(' + "|".join(map(regex.escape, _ALL)) + ")")
# Without babel, nobody types these.
_SURE_SIGN = lazy_regex(r'"(?:(?<=\p{L}")(?<!\\\p{L}{1,30}")[aou=|]|(?<!\S")`)\p{L}')


class Shorthands:
    """Those of the language in force. Where none is named, as in a chapter read alone, the spelling decides."""

    def __init__(self, text: str) -> None:
        self._table = _ALL if _SURE_SIGN.search(text) else None

    def select(self, languages: str) -> None:
        """Of a list of options, the one that is named `main`, or else the last language."""
        options = [option.strip() for option in languages.split(",")]
        for option in sorted(options, key=lambda option: option.startswith("main")):
            language = option.rpartition("=")[2].strip()
            if _WITH_HYPHENS.fullmatch(language):
                self._table = _ALL if _WITH_UMLAUTS.fullmatch(language) else _MARKS
            elif _WITHOUT.fullmatch(language):
                self._table = {}

    def expanded(self, text: str) -> str:
        if '"' not in text:
            return text
        table = self._table or {}
        if not table and _SURE_SIGN.search(text):
            table = _ALL
            self._table = table if self._table is None else self._table
        return _SHORTHAND.sub(lambda shorthand: table.get(shorthand[1], shorthand[0]), text)
