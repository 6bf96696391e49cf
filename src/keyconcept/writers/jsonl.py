"""One JSON object a line for each document."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any, TextIO

from keyconcept.records import Concept, Explanation, Mention, Result

# Valid inside a JSON string, but some readers take them for line ends.
_LINE_SEPARATORS = ("\x85", "\u2028", "\u2029")


def write(results: Iterable[Result], stream: TextIO, *, with_text: bool = False) -> None:
    for result in results:
        record: dict[str, Any] = {"id": result.id, "title": result.title, "language": result.language}
        if with_text:
            record["text"] = result.text
        line = json.dumps(record | {"concepts": list(map(_concept, result))}, ensure_ascii=False)
        for separator in _LINE_SEPARATORS:
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        stream.write(line + "\n")


def _concept(concept: Concept) -> dict[str, Any]:
    return {
        "text": concept.text,
        "key": concept.key,
        "score": concept.score,
        "in_title": concept.in_title,
        "aliases": concept.aliases,
        "vocabulary_id": None,
        "mentions": list(map(_mention, concept.mentions)),
    }


def _mention(mention: Mention) -> dict[str, Any]:
    place = {} if mention.heading is None else {"heading": mention.heading}
    why = {"explanation": _explanation(mention.explanation)} if mention.explanation else {}
    return {"start": mention.start, "end": mention.end, "text": mention.text} | place | why


def _explanation(explanation: Explanation) -> dict[str, Any]:
    words = [[word.start, word.end, word.topic_attention, word.position_attention] for word in explanation.sentence]
    return asdict(replace(explanation, sentence=())) | {"sentence": words}
