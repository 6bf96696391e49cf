"""Write corrections into a file that a person edits. Their comments, order and wording stay as they are."""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from keyconcept.corpus.concepts import Corpus, CorpusConcept
from keyconcept.corpus.corrections import PLACING_ACTIONS, Action, Correction, names_document
from keyconcept.corpus.corrections.reading import FLAG_FIELDS, TEXT_FIELDS, field_name, parse_corrections, question_of
from keyconcept.corpus.identity import concept_key

_FIELD_OF = {action: name for name, action in (TEXT_FIELDS | FLAG_FIELDS).items()}
_ITEM_START = re.compile(r"^( *)-(?!--)", re.MULTILINE)


def standing(corpus: Corpus) -> list[Correction]:
    """What still holds of a corpus's corrections, as ones that mean the same in any order."""
    return [
        Correction(action, term, target=target, document=document, language=concept.language)
        for concept in corpus.corrected
        for action, term, target, document in _standing(concept)
    ]


def _standing(concept: CorpusConcept) -> Iterator[tuple[Action, str, str | None, str | None]]:
    said, term = concept.corrections, concept.written_label
    merged = (name for each in said if each.action == "merge" for name in (each.concept, each.target or ""))
    for key, name in {concept_key(name, concept.language): name for name in merged}.items():
        if key != concept.key:
            yield "merge", name, term, None
    yield from (("separate", each.concept, None, None) for each in said if each.action == "separate")
    targets: dict[Action, str | None] = {
        "rename": concept.given_label,
        "nest": concept.parent,
        "sort": concept.sort_as,
    }
    yield from ((action, term, target, None) for action, target in targets.items() if target)
    places = {question_of(each): each for each in said if each.action in PLACING_ACTIONS}
    for each in filter(None, [concept.defined_by, *places.values()]):
        yield each.action, term, each.target, each.document
    added = {each.document for each in said if each.action == "add"}
    for document, verdict in [(None, concept.verdict), *concept.verdicts.items()]:
        if verdict:
            yield "reject" if verdict == "rejected" else "add" if document in added else "accept", term, None, document


def with_corrections(
    text: str, name: str, corrections: Iterable[Correction], withdrawn: Collection[Correction] = ()
) -> str:
    """The text of the file `name`, saying these too. What they contradict, or is `withdrawn`, is commented out."""
    from ruamel.yaml import YAML

    present, lines = parse_corrections(text, name), text.splitlines(keepends=True)
    root = YAML(typ="safe", pure=True).compose(text)
    new, outdated = _differences(present, corrections)
    for correction in outdated | {each for each in present if each in withdrawn}:
        _comment_out(lines, root.value, correction)
    edited = appended("".join(lines), yaml_text(_items(new)) if new else "")
    parse_corrections(edited, name)  # a file that could not be read back is not written
    return edited


def appended(text: str, items: str) -> str:
    """With the file's own indentation and line ends."""
    indent = first_item[1] if (first_item := _ITEM_START.search(text)) else ""
    newline = "\r\n" if "\r\n" in text else "\n"
    kept = "".join(line for line in text.splitlines(keepends=True) if line.strip() != "[]")
    kept += newline * bool(kept and items and not kept.endswith("\n"))
    return kept + "".join(f"{indent}{line}".rstrip() + newline for line in items.splitlines())


def _differences(present: list[Correction], wanted: Iterable[Correction]) -> tuple[list[Correction], set[Correction]]:
    """Those that the file lacks, and those of the file that they replace."""

    @cache
    def by_key(language: str) -> dict[str, list[Correction]]:
        grouped = defaultdict(list)
        for each in present:
            grouped[concept_key(each.concept, language)].append(each)
        return grouped

    new, outdated = [], set()
    for correction in dict.fromkeys(wanted):
        language = correction.language or "en"
        rivals = [
            each for each in by_key(language)[concept_key(correction.concept, language)] if _rivals(each, correction)
        ]
        if not any(_say_the_same(each, correction) for each in rivals):
            new.append(correction)
            outdated.update(rivals)
    return new, outdated


def _rivals(one: Correction, other: Correction) -> bool:
    """Whether two corrections of a term answer the same question."""
    (document, question), (other_document, other_question) = question_of(one), question_of(other)
    if document != other_document and not names_document(document or "", other_document or ""):
        return False
    if one.language and other.language and one.language != other.language:
        return False
    return question == other_question or {one.action, other.action} == {"merge", "reject"}


def _say_the_same(one: Correction, other: Correction) -> bool:
    if one.action != other.action:
        return (one.action, other.action) == ("add", "accept")
    if one.action in ("merge", "nest"):
        language = other.language or "en"
        return concept_key(one.target or "", language) == concept_key(other.target or "", language)
    return one.target == other.target


def _comment_out(lines: list[str], items: list[Any], correction: Correction) -> None:
    """The field that says it, or the whole item if that says nothing else. So no word of the user's is lost."""
    line = int((correction.source or "").rpartition(":")[2]) - 1
    item = [item for item in items if item.start_mark.line <= line][-1]
    fields = item.value if isinstance(item.value, list) else []
    saying = [(key, value) for key, value in fields if field_name(key.value) in TEXT_FIELDS | FLAG_FIELDS]
    others = [key for key, _ in saying if key.start_mark.line != line and not _is_comment(lines[key.start_mark.line])]
    last = next((value for key, value in saying if key.start_mark.line == line), item) if others else item
    while isinstance(last.value, list) and last.value:  # a block's own end lies on the next item
        last = last.value[-1][1] if isinstance(last.value[-1], tuple) else last.value[-1]
    for number in range(line if others else item.start_mark.line, last.end_mark.line + (last.end_mark.column > 0)):
        if lines[number].strip() and not _is_comment(lines[number]):
            lines[number] = f"# {lines[number]}"


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _items(corrections: Iterable[Correction]) -> list[dict[str, Any]]:
    grouped: defaultdict[tuple[str, str | None, str | None], dict[str, Any]] = defaultdict(dict)
    for each in corrections:
        fields, name = grouped[each.concept, each.document, each.language], _FIELD_OF[each.action]
        fields[name] = [*fields.get(name, ()), each.target] if each.action in PLACING_ACTIONS else each.target or True
    return [_item(*scope, fields) for scope, fields in grouped.items()]


def _item(term: str, document: str | None, language: str | None, fields: Mapping[str, Any]) -> dict[str, Any]:
    item = {"term": term, **({} if list(fields) == ["add"] else fields), "document": document, "language": language}
    return {name: value for name, value in item.items() if value is not None}


def yaml_text(value: object) -> str:
    from ruamel.yaml import YAML

    writer, stream = YAML(), io.StringIO()
    writer.width = 2**20
    writer.dump(value, stream)
    return stream.getvalue()
