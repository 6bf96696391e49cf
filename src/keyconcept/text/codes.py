"""Language codes, as users and files write them."""

import regex

# Written without spaces, so their words need a word breaker.
UNSPACED_LANGUAGES = frozenset({"zh", "ja", "th", "lo", "km", "my"})
SHORT_CODES = {"eng": "en", "fra": "fr", "fre": "fr", "deu": "de", "ger": "de", "spa": "es", "ita": "it", "por": "pt"}
SHORT_CODES |= {"nld": "nl", "dut": "nl", "rus": "ru", "zho": "zh", "chi": "zh", "jpn": "ja"}
UNDETERMINED = "und"


def base_language(tag: str) -> str:
    """`pt` for `pt-BR`."""
    return tag.strip().lower().replace("_", "-").partition("-")[0]


def checked_language(tag: str) -> str:
    code = base_language(tag)
    if not regex.fullmatch("[a-z]{2,3}", code):
        raise ValueError(f"a language is a code such as en or it, not {tag!r}")
    return SHORT_CODES.get(code, code)
