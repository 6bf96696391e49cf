"""The YAML or TOML block at the top of a Markdown file."""

import tomllib
from typing import Any

import regex

_BLOCK = regex.compile(
    r"\s*+(?P<fence>---|\+\+\+)[ \t]*+(?:\r\n?|\n)(?P<body>.*?)(?<=[\r\n])(?:(?P=fence)|\.\.\.)[ \t]*+(?=[\r\n]|\Z)",
    regex.DOTALL,
)
_FIRST_FIELD = regex.compile(r"(?:\s|#[^\r\n]*+)*+(?:[\w\"'][\w \"'.-]*+[:=]|\[|\Z)")


def split(text: str) -> tuple[dict[str, Any], int]:
    """The fields, named in lower case, and the offset where the front matter ends (0 without any)."""
    block = _BLOCK.match(text)
    if not block or not _FIRST_FIELD.match(block["body"]):  # prose between two rules is not front matter
        return {}, 0
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        fields = tomllib.loads(block["body"]) if block["fence"] == "+++" else YAML(typ="base").load(block["body"])
    except (YAMLError, tomllib.TOMLDecodeError, RecursionError):
        fields = None  # templates leave invalid YAML behind; the note's prose is still worth reading
    named = {str(name).lower(): value for name, value in fields.items()} if isinstance(fields, dict) else {}
    return named, block.end()
