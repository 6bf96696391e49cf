"""The pattern that finds tokens.

No repeat is possessive, since Python 3.11.2 gets those wrong. Instead, every repeat that can be followed by a failure
is bounded or runs once for each token, which keeps the time linear.
"""

import re
from collections.abc import Iterable
from functools import cache

from keyconcept.text import word_lists
from keyconcept.text.alphabet import CASELESS_LETTER, DIGIT, LOWER, MARK, NUMERAL, UPPER


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + ")"


def _capitalized(words: Iterable[str]) -> list[str]:
    return [word.capitalize() for word in words]


_SUFFIXES = word_lists.DOMAINS | word_lists.DOCUMENT_SUFFIXES | word_lists.NAME_SUFFIXES

_BLOCK_END = r"(?:[\u2029\f]|\n[ \t]*\n|(?<=\S)\t)\s*"

_REST_OF_ADDRESS = r"""(?:[^\s<>"]{0,2000}[^\s<>".,;:!?)\]'’”])"""
_LABEL = r"<ALNUM>[\w-]{0,62}"
_FILE_NAME = r"[\w.-]{1,80}"
ADDRESS_START = (
    r"(?:[A-Za-z][A-Za-z0-9+-]{1,20}://|www\.|(?:mailto|urn|doi|DOI|arXiv|arxiv):\ ?(?=[a-z0-9]{0,64}[\d@.:]))"
)
_ADDRESS = rf"""
      {ADDRESS_START}(?:[^\s<>"]*[^\s<>".,;:!?)\]'’”])?
    | (?<![\w.+-])[\w.+-]{{1,64}}@{_LABEL}(?:\.{_LABEL}){{1,8}}
    | 10\.[0-9]{{4,9}}/{_REST_OF_ADDRESS}                                    # a DOI
    | (?:localhost|[0-9]{{1,3}}(?:\.[0-9]{{1,3}}){{3}})(?::[0-9]|/){_REST_OF_ADDRESS}
    | (?<![^\s(\["'“])(?:
          (?:~|\.\.?)/{_REST_OF_ADDRESS}                                     # paths
        | /{_FILE_NAME}/{_REST_OF_ADDRESS}
        | (?:[A-Za-z]:|\\)\\{_REST_OF_ADDRESS}
        | (?:{_FILE_NAME}/){{1,8}}{_LABEL}\.(?!js\b|net\b|io\b){any_of(_SUFFIXES)}(?!<ALNUM>)
        | @<ALNUM>(?:[./:-]?\w){{0,80}}                                  # a handle, or a citation's key
      )
"""
_DOTTED_NAME = rf"""
      (?:[A-Za-z]\.){{2,12}}(?!<ALNUM>) | (?:Ph\.D|[BM]\.Sc|U\.[SK]|e\.g|i\.e)(?!\.?<ALNUM>)
    | (?={_LABEL}\.<ALNUM>)(?:
          (?:{_LABEL}\.){{1,6}}(?!js/)[a-z]{{2,12}}(?::[0-9]{{1,5}})?/{_REST_OF_ADDRESS}?(?<!\.js)
        | (?:{_LABEL}\.){{1,6}}(?:{any_of(_SUFFIXES)}|NET|Net|IO|JS|AI|md)(?!<ALNUM>)(?::[0-9]{{2,5}})?
        | (?:[a-z][a-z0-9_-]{{1,62}}\.){{2,6}}<ALNUM>\w*                 # java.util.concurrent
      )
    | (?<![^\s(\["'“/])\.(?:NET|Net|(?!(?:the|and|but|it|we|so)\b)[a-z]{{2,30}})(?!<ALNUM>)  # .NET, .gitignore
"""

# Followed by a number, these point at a part of the document.
_POINTERS = ["Figure", "Figures", "Table", "Tables", "Equation", "Equations", "Listing", "Scheme", "FIGURE", "TABLE"]
_POINTERS += ["figure", "Abbildung", "Tabelle", "Tableau", "Figura", "Tabla", "Tabella", "Tabela"]
_SHORT_POINTERS = "fig figs tab eq eqs eqn ref refs sec sect ch chap vol pp abb рис табл".split()
# These also make names, such as `Chapter 11`, so they only count where a reader is sent to them.
_WEAK_POINTERS = "section sections chapter chapters page pages table equation appendix theorem lemma".split()
POINTER = any_of([*_POINTERS, *_SHORT_POINTERS, *_WEAK_POINTERS])
_NUMBER = r"(?:[A-Z]\.?)?[0-9]{1,3}(?:[.–-][0-9]{1,3}){0,3}[A-Za-z]?(?!<ALNUM>|[.,][0-9])"
_SURNAME = r"<UPPER>(?:['’]<UPPER>)?<LOWER>{1,20}(?:-?<UPPER><LOWER>{1,20})?"
_AND = r",?<SPACE>(?:and|&|und|et|y)<SPACE>"
_AUTHORS = rf"{_SURNAME}(?:(?:,<SPACE>{_SURNAME}){{0,4}}{_AND}{_SURNAME})?"
_YEAR = r"(?:1[89]|20)[0-9][0-9][a-f]?"
_REPORTS = any_of(
    "found find show argue propose report suggest note describe observe demonstrate claim conclude define introduce "
    "point state discuss present develop use stud examine estimate identif".split()
)
_CITATION = rf"""
      (?:{_SURNAME}<SPACE>)?et\.?<SPACE>al(?!<ALNUM>)
    | (?:{any_of(_POINTERS)}<SPACE>|{any_of(_SHORT_POINTERS + _capitalized(_SHORT_POINTERS))}\.<SPACE>?|Fig<SPACE>)
      (?:{_NUMBER}|\({_NUMBER}\))
    | (?:(?<=\()|(?<=\b[Ii]n\ )|(?<=\b[Ss]ee\ )){any_of(_WEAK_POINTERS + _capitalized(_WEAK_POINTERS))}
      <SPACE>(?![0-9]{{3}}){_NUMBER}
    | Section<SPACE>(?=[0-9]{{1,2}}\.[0-9]){_NUMBER}
    | (?=<UPPER>(?:\D{{2,120}}[12]|\w{{1,25}},\ <UPPER>\.))(?:
          (?:(?<=[(\[])|(?<=;\s)|(?<=see\ )|(?<=g\.,\ )|(?<=[gf]\.\ ))
          {_AUTHORS},?<SPACE>{_YEAR}(?=[);:\]]|,\ (?:p|[0-9]))               # (Okafor and Lee, 2018)
        | {_SURNAME}(?:,<SPACE>{_SURNAME}){{0,4}}{_AND}{_SURNAME}<SPACE>\({_YEAR}\)
        | {_SURNAME}<SPACE>\({_YEAR}\)(?=\s(?:also\ |has\ |have\ )?{_REPORTS})
        | (?:(?<=\bby\ )|(?<=ccording\ to\ )|(?<=\b[Ss]ee\ )){_SURNAME}<SPACE>\({_YEAR}\)
        | {_SURNAME},\ (?!D\.\ ?C|U\.\ ?[SK]|N\.\ ?Y)<UPPER>\.(?:[ -]?<UPPER>\.){{0,2}}
          (?=,\ (?:&|and\ |{_SURNAME},\ <UPPER>\.)|\ &\ |\ \(?{_YEAR})       # in a list of references
      )
"""

_LATIN_ENDING = "(?:[aiox]|ae|[aeiouy]s|um|[ae]ns|[eo]r|on|[eo]ps|[ai]le|nse|mbe|iff)"
TITLE = any_of("St Mt Ft Dr Mr Mrs Ms Prof".split())
_ABBREVIATED_NAME = rf"""
    (?:   <UPPER>\.(?=<SPACE>?[a-z]{{2,20}}{_LATIN_ENDING}\b)<SPACE>?(?!<STOP>)[a-z]+     # E. coli
        | (?:{TITLE}|v(?<=\w\ v)                                             # St. Louis, Roe v. Wade
           | (?!{any_of(_capitalized(word_lists.LETTERED_NOUNS))}\ |(?:In|On|To|For|With|From|The|And|Use|See)\ )
             <UPPER><LOWER>{{2,12}}(?<!ing)\ <UPPER>                         # John F. Kennedy
          )\.(?=<SPACE>(?!<STOP>)<UPPER>)
    )
"""

_ELEMENTS = r"(?:[A-Z][a-z]?<SUBSCRIPT>{0,2})"
_OXIDATION_STATE = r"\((?:I{1,3}|IV|VI{0,3})\)"
_NAME_WITH_BRACKETS = rf"""
      {any_of([*word_lists.METALS, *_capitalized(word_lists.METALS)])}\ {_OXIDATION_STATE}
    | (?=<ALNUM>{{0,30}}[(\[])(?:
          (?:[A-Z][a-z]{{0,20}}|[a-z]{{3,20}}){_OXIDATION_STATE}
        | (?:[Pp]oly|[Oo]ligo|[Bb]is|[Tt]ris|[Tt]etrakis)\((?:<ALNUM>|[,'′-]|<SPACE>(?=<ALNUM>)){{1,60}}\)<ALNUM>*
        | {_ELEMENTS}{{1,4}}(?:\({_ELEMENTS}{{1,6}}\)<SUBSCRIPT>{{1,2}}{_ELEMENTS}{{0,4}}){{1,3}}(?!<ALNUM>)  # Ca(OH)2
        | \({_ELEMENTS}{{2,6}}\)<SUBSCRIPT>{_ELEMENTS}{{1,4}}(?!<ALNUM>)        # (NH4)2SO4
        | [A-Za-z]{{3,20}}\[[a-z0-9,.-]{{1,8}}\][a-z]{{3,}}                  # benzo[a]pyrene
        | [0-9]{{3}}\([a-z]\)(?:\([0-9]\))?                                  # 401(k)
        | (?:S[UOL]|GL|U)\([0-9]\)
        | \((?:[RSEZ+−±-]|[0-9][RSEZ](?:,[0-9][RSEZ]){{0,3}})\)(?=-<ALNUM>)  # (R)-limonene
      )
    | N['′]?,N['′]?(?=-<ALNUM>)
    | A\*(?!\*|<ALNUM>)
"""

_REST_OF_WORD = r"""
    (?:
      (?: [-‐‑–&_\u00ad\u200c\u200d]
        | (?<=<LETTER>)[-‐\u00ad]\ ?\n[ \t]*(?=<LETTER>)     # a word wrapped at a hyphen
        | <APOSTROPHE>(?![sS]\b)
        | (?<=<LETTER>)[´`‘](?=(?:t|m|d|re|ve|ll)\b)         # what people type for an apostrophe
        | (?<=\d)(?:[.,](?=\d)|['′]-)                        # 2,4-D and 5′-UTR
        | (?<=<UPPER>)/(?=<UPPER>(?!<LOWER>))                # TCP/IP
      )<ALNUM>+
    )*
    (?:\+\+\d*|(?:(?<=<LETTER>)|(?<=<LETTER>\d))[+\#](?!<ALNUM>))?     # C++, C#, CD4+
"""
_BEFORE_A_NUMBER = any_of({*_POINTERS, *_SHORT_POINTERS, *_WEAK_POINTERS, *word_lists.METALS, "et"})
# Most tokens, the commonest first. These leave whatever could be the start of something longer to the later choices.
_PLAIN = rf"""
      [a-df-z][a-z]*(?=[ \n][A-Za-z])
    | [^\s\w~./\\@('’<MARK>](?!<MARK>)
    | \.(?![A-Za-z./])
    | [A-Z][a-z]*(?=[ \n](?:[b-df-tv-xz]|[A-Z][a-z]|a(?!nd)|e[^t]|[uy][^n ]))
    | [a-z][a-z]+(?<!\bet)(?=[,.;:]?[ \n][^\d \xa0(]|[;!?)\]"*`]|,\D|\.?$)
    | [A-Za-z][a-z]+(?=['’]s\b|[;!?)\]"`]|,[ \n](?!and)[a-z]|:\ [A-Za-z]|\.?\n\n)
    | [A-Z][a-z]{{2,}}(?=\.[ \n][A-Z][a-z])(?<!Mrs)(?<!Prof)
    | {_BLOCK_END}
    | (?<=[\w.+\#)])['’][sS]\b
    | \((?![^ )]{{1,24}}\)[-\d<NUMERAL>])
    | [0-9]+(?:[.,][0-9]+)?(?=[,.;:%]?[ \n]|[)\]])
    | [A-Z][A-Z]+s?(?=[,.;:]?[ \n][A-Za-z]|[,;)])
    | [A-Za-z][a-z]+(?:-[a-z]+|['’](?:t|re|ve|ll|m|d))(?=[,.;:)]?[ \n][A-Za-z])
    | (?=[a-z])(?!{_BEFORE_A_NUMBER}\b)[a-z]+(?=\s)
    | _(?![A-Za-z]) | (?<=\w)/ | ['’](?!<MARK>)
    | <LOWER>{{3,}}(?=\ <LOWER>)
"""
# Each of the rarer choices begins with a quick look at whether it could fit.
_TOKEN = rf"""
    (?!\ )(
      <FIRST>
      {_PLAIN}
    | (?=<ALNUM>{{0,30}}(?:[-_+'’]<ALNUM>{{1,30}}){{0,6}}(?:[.:/@\\]\S|:\ 10\.)|[~./\\@])
      (?:{_ADDRESS}|(?:{_DOTTED_NAME})(?:-<ALNUM>+)*)
    | (?=<ALNUM>{{1,30}}(?:[-'’]<ALNUM>{{1,30}})?[.,]?\s{{0,4}}(?:[0-9(&]|<UPPER>|(?:et|al|and|und|y)\b))(?:{_CITATION})
    | (?:(?=<ALNUM>{{1,13}}(?:\ <UPPER>)?\.)(?:{_ABBREVIATED_NAME})(?:-<ALNUM>+)*)
    | (?:(?=<ALNUM>{{0,30}}(?:\ ?\(|[\[,'′*]))(?:{_NAME_WITH_BRACKETS})|<ALNUM>+){_REST_OF_WORD}
    | \S<MARK>*
    )
"""

_LETTER = UPPER + LOWER + CASELESS_LETTER
_ALNUM = f"{_LETTER}0-9{DIGIT}{NUMERAL}{MARK}"
_CLASSES = {
    "<SPACE>": r"(?:[ \xa0]{0,3}[ \xa0\n])",
    "<UPPER>": f"[{UPPER}]",
    "<LOWER>": f"[{LOWER}]",
    "<LETTER>": f"[{_LETTER}]",
    "<ALNUM>": f"[{_ALNUM}]",
    "<MARK>": MARK,
    "<NUMERAL>": NUMERAL,
    "<SUBSCRIPT>": f"[0-9{NUMERAL}]",
}


@cache
def token_pattern(function_words: frozenset[str], own_tokens: str, *, joins_at_apostrophe: bool) -> re.Pattern[str]:
    """For `alphabet.split`. `own_tokens` is a pattern for a language's elisions or endings, which are tried first."""
    stop_words = any_of(word for word in function_words if word.isalpha() and word.isascii())
    parts = {
        "<FIRST>": f"{own_tokens}|" if own_tokens else "",
        "<APOSTROPHE>": "['’]" if joins_at_apostrophe else "(?!)",
        "<STOP>": rf"(?i:{stop_words}\b)",
    }
    pattern = _TOKEN
    for name, part in (parts | _CLASSES).items():
        pattern = pattern.replace(name, part)
    return re.compile(pattern, re.VERBOSE)
