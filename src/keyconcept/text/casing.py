"""Letter case, which Turkish and Azerbaijani pair differently: I with ı, and İ with i."""

_DOTLESS_I_LANGUAGES = frozenset({"tr", "az"})


def lower(text: str, code: str) -> str:
    if code in _DOTLESS_I_LANGUAGES:
        text = text.replace("I\u0307", "i").replace("I", "ı")
    # Python would keep the dot as a mark of its own.
    return text.replace("İ", "i").lower()


def upper(text: str, code: str) -> str:
    return (text.replace("i", "İ") if code in _DOTLESS_I_LANGUAGES else text).upper()
