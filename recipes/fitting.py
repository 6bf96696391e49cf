"""What the recipes of linear weights share."""

import json
from pathlib import Path
from typing import Any

import regex


def save_weights(path: Path, fitted: dict[str, Any]) -> None:
    """As JSON, with each list on one line."""
    text = regex.sub(r"\[[^\[\]{}]*\]", lambda listed: json.dumps(json.loads(listed[0])), json.dumps(fitted, indent=2))
    path.write_text(text + "\n", "utf-8")
