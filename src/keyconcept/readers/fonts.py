"""What a font says of its text: that it is code, or that its letters stand for other characters."""

from string import ascii_lowercase, ascii_uppercase

from keyconcept.lazy_regex import lazy_regex

# Also the short names of TeX's typewriter fonts.
MONOSPACED = lazy_regex(
    r"(?i)mono(?!type)|courier|consol|menlo|monaco|typewriter|code(?![a-z]{2})|codepro|NimbusMon|TeXGyreCursor"
    r"|\b(?:cm|sf|ec|tx|t1x)(?:i|sl|v)?tt|\bSF[SI]T\d|\bzi4"
)
_PRIVATE_USE = range(0xF000, 0xF100)
# Adobe's Symbol encoding, where it differs from ASCII.
_SYMBOL = dict(zip(map(ord, ascii_uppercase), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True))
_SYMBOL |= dict(zip(map(ord, ascii_lowercase), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True))
_SYMBOL |= dict(zip(map(ord, "\"$'@\\^~"), "∀∃∋≅∴⊥∼", strict=True))
_SYMBOL |= dict(enumerate("ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA1))
_SYMBOL |= dict(enumerate("ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xC0))
_SYMBOL |= {0xF1: "〉", 0xF2: "∫"}
# Stands for a picture from a font such as Wingdings. It parts words as the picture does.
_PICTURE = "•"


def symbol_text(font: str, code: int) -> str:
    font_code = code - _PRIVATE_USE.start if code in _PRIVATE_USE else code
    if font.lower() == "symbol" and font_code < 0x100:
        return _SYMBOL.get(font_code) or (chr(font_code) if 0x20 <= font_code < 0x7F else _PICTURE)
    is_picture = code in _PRIVATE_USE or "dings" in font.lower() or not 0x20 <= code < 0xD800
    return _PICTURE if is_picture else chr(code)


def with_symbols(text: str, font: str) -> str:
    """For text that holds the codes of a symbol font among its characters."""
    return text if text.isascii() else "".join(symbol_text(font, ord(c)) if ord(c) in _PRIVATE_USE else c for c in text)
