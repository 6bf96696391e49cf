"""The card in a model's folder: what it is, what it learned from, and how it did."""

from collections.abc import Iterable


def card(title: str, summary: str, **sections: Iterable[str]) -> str:
    """Each keyword becomes a section that lists its lines."""
    parts = [f"# {title}\n\n{summary}\n"]
    for name, lines in sections.items():
        if items := "".join(f"- {line}\n" for line in lines):
            parts.append(f"## {name.replace('_', ' ').capitalize()}\n\n{items}")
    return "\n".join(parts)


def literal(text: object) -> str:
    """A user's text as a code span, so that none of it is read as markup."""
    return "`" + " ".join(str(text).replace("`", "'").split()) + "`"
