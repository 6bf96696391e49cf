"""One JSON object a line for each document."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, is_dataclass, replace
from typing import Any, TextIO

from keyconcept.records import Concept, Definition, Explanation, Mention, Place, Result

# Valid inside a JSON string, but a terminal acts on some, and some readers take others for line ends.
_TO_ESCAPE = re.compile("[\x7f-\x9f\u2028\u2029]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_PLACE = ("heading", "page", "page_label", "time")


def write(results: Iterable[Result], stream: TextIO, *, with_text: bool = False) -> None:
    stream.writelines(result_line(result, with_text=with_text) for result in results)


def result_line(result: Result, *, with_text: bool = False) -> str:
    return json_line(as_record(result, with_text=with_text))


def json_line(record: dict[str, Any]) -> str:
    line = _ENCODER.encode(record)
    if not line.isascii() or "\x7f" in line:
        line = _TO_ESCAPE.sub(lambda character: f"\\u{ord(character[0]):04x}", line)
    return line + "\n"


def plain_data(value: Any) -> Any:
    """Records of any kind, as JSON can hold them."""
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return list(map(plain_data, value)) if isinstance(value, list) else value


def as_record(result: Result, *, with_text: bool = False) -> dict[str, Any]:
    record = {"id": result.id, "title": result.title, "language": result.language}
    return record | ({"text": result.text} if with_text else {}) | {"concepts": list(map(_concept, result))}


def _concept(concept: Concept) -> dict[str, Any]:
    return {
        "text": concept.text,
        "key": concept.key,
        "score": concept.score,
        "in_title": concept.in_title,
        "aliases": concept.aliases,
        "vocabulary_id": concept.vocabulary_id,
        **({"definition": passage(concept.definition)} if concept.definition else {}),
        "mentions": list(map(_mention, concept.mentions)),
    }


def passage(found: Mention | Definition | Place) -> dict[str, Any]:
    record = {"start": found.start, "end": found.end, "text": found.text}
    for name in _PLACE:
        if (value := getattr(found, name)) is not None:
            record[name] = value
    return record


def _mention(mention: Mention) -> dict[str, Any]:
    record = passage(mention)
    return record | {"explanation": _explanation(mention.explanation)} if mention.explanation else record


def _explanation(explanation: Explanation) -> dict[str, Any]:
    words = [[word.start, word.end, word.topic_attention, word.position_attention] for word in explanation.sentence]
    return asdict(replace(explanation, sentence=())) | {"sentence": words}
