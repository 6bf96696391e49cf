"""The texts that the multilingual model learns from, by language."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path

from keyconcept.records import Document
from keyconcept.training.grades import Grade, Graded
from recipes.everyday import Record, graded, records

ByLanguage = dict[str, list[Graded]]
_OWN_LABELS = Path(__file__).parent / "labels" / "key-phrases.jsonl"
_WIKIPEDIAS = ("de", "es", "fr", "it", "zh")
_WIKIPEDIA_CHARS, _ARTICLE_CHARS = 500_000, 2500


def labelled(data: Path) -> ByLanguage:
    """Everyday texts with their key and acceptable phrases, in English and in other languages."""
    own = {row["id"]: row for row in map(json.loads, _OWN_LABELS.read_text("utf-8").splitlines())}
    more = [each | own[each["id"]] for each in records(data / "languages" / "unlabelled.jsonl.gz") if each["id"] in own]
    return _by_language(chain(*(records(data / name / "train.jsonl.gz") for name in ("everyday", "languages")), more))


def linked(data: Path) -> ByLanguage:
    """The openings of Wikipedia's articles, with their titles and those that they link to."""
    found: ByLanguage = defaultdict(list)
    for code in _WIKIPEDIAS:
        size = 0
        for record in records(data / "wikipedia" / f"articles.{code}.00.jsonl.gz"):
            text = record["text"][:_ARTICLE_CHARS]
            phrases = [phrase for phrase in (record["title"], *record["concepts"]) if phrase.lower() in text.lower()]
            if len(phrases) > 1 and (size := size + len(text)) < _WIKIPEDIA_CHARS:
                document = Document(text, title=record["title"], id=record["id"], language=code)
                found[code].append(Graded(document, dict.fromkeys(phrases, Grade(1, 1, 1))))
    return found


def half(documents: ByLanguage, which: int) -> ByLanguage:
    """The translations of one page stay together."""

    def half_of(each: Graded, code: str) -> int:
        page = [part for part in each.document.id.split("/") if part.split("-")[0].split("_")[0] != code]
        return zlib.crc32("/".join(page).encode()) % 2

    return {code: [each for each in its if half_of(each, code) == which] for code, its in documents.items()}


def _by_language(found: Iterable[Record]) -> ByLanguage:
    grouped: ByLanguage = defaultdict(list)
    for record in found:
        each = graded(record)
        grouped[record["lang"]].append(replace(each, document=replace(each.document, language=record["lang"])))
    return grouped
