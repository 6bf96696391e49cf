"""Read a corrections file: a YAML list with one item for each term. A mistake is named with its line."""

import difflib
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from keyconcept.corpus.corrections import (
    DEFINING_ACTIONS,
    LINKING_ACTIONS,
    PLACING_ACTIONS,
    VERDICTS,
    Action,
    Correction,
    checked,
)
from keyconcept.corpus.identity import concept_key
from keyconcept.errors import InputError
from keyconcept.readers.plain import read_text
from keyconcept.text.codes import base_language, checked_language

# A file, or the items that it would hold.
Corrections = str | os.PathLike[str] | Iterable[str | Mapping[str, Any]]

TEXT_FIELDS: dict[str, Action] = {"same_as": "merge", "label": "rename", "parent": "nest", "sort_as": "sort"}
TEXT_FIELDS |= {"definition": "define", "quote": "quote", "add_place": "cite", "drop_place": "uncite", "link": "link"}
FLAG_FIELDS: dict[str, Action] = {"separate": "separate", "add": "add", "accept": "accept", "reject": "reject"}
FLAG_FIELDS |= {"no_definition": "undefine", "no_link": "unlink"}
_LIST_FIELDS = ("document", "add_place", "drop_place")
_FIELDS = ("term", "document", "language", *TEXT_FIELDS, *FLAG_FIELDS)
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# Within a file, order does not matter: what is one concept is settled first, and single documents come last.
_ORDER = (
    "separate",
    "merge",
    "rename",
    "nest",
    "sort",
    *DEFINING_ACTIONS,
    *PLACING_ACTIONS,
    *VERDICTS,
    *LINKING_ACTIONS,
)

# The fields of one item: each with its values, and the place that an error names.
Item = dict[str, tuple[list[str], str]]


def read_corrections(source: Corrections | None) -> list[Correction]:
    """In the order in which they take effect."""
    if isinstance(source, str | os.PathLike):
        return parse_corrections(read_text(source), os.fspath(source))
    items = (_python_item(item, f"correction {number}") for number, item in enumerate(source or (), 1))
    return _settled(items)


def parse_corrections(text: str, name: str) -> list[Correction]:
    return _settled(_yaml_items(text, name))


def terms_named(text: str, name: str) -> list[str]:
    """With those of which the file says nothing yet."""
    return [item["term"][0][0] for item in _yaml_items(text, name)]


def term_key(name: str, language: str | None) -> str:
    """Items with one key speak of one term. A name in code keeps its case."""
    return name if name.startswith("`") else concept_key(name, language or "en")


def field_name(written: str) -> str:
    return "_".join(written.lower().replace("-", " ").split())


def question_of(correction: Correction) -> tuple[str | None, str]:
    """The document that it is for, and what it settles there. Two corrections of one term and question are rivals."""
    action = correction.action
    if action in PLACING_ACTIONS:
        return correction.document, f"place {correction.target}"
    if action in LINKING_ACTIONS:
        return correction.document, "link"
    if action in DEFINING_ACTIONS:
        return None, "definition"
    return correction.document, "verdict" if action in VERDICTS else action


def _settled(items: Iterable[Item]) -> list[Correction]:
    corrections = [correction for item in items for correction in _corrections(item)]
    _check_agreement(corrections)
    return sorted(dict.fromkeys(corrections), key=lambda each: (each.document is not None, _ORDER.index(each.action)))


def _yaml_items(text: str, name: str) -> Iterator[Item]:
    """From the nodes and not the values, since YAML would make a number of `1.10` and nothing of `null`."""
    from ruamel.yaml import YAML, MappingNode, ScalarNode, SequenceNode
    from ruamel.yaml.error import YAMLError

    def place(node: Any) -> str:
        return f"{name}:{node.start_mark.line + 1}"

    try:
        root = YAML(typ="safe", pure=True).compose(text)
    except (YAMLError, RecursionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or "unreadable"
        where = f"{name}:{mark.line + 1}" if mark else name
        raise InputError(
            f"{where}: is not YAML ({problem}). Indent with spaces, and quote words that hold ': '"
        ) from error
    if root is None or (isinstance(root, ScalarNode) and not root.value):
        return
    if not isinstance(root, SequenceNode):
        raise InputError(f"{place(root)}: the file must be a list, in which each item begins with '- term:'")
    for node in root.value:
        if isinstance(node, ScalarNode):
            yield from [{"term": ([node.value], place(node))}] * bool(node.value)
            continue
        if not isinstance(node, MappingNode):
            raise InputError(f"{place(node)}: an item must begin with '- term:'")
        fields = []
        for key, value in node.value:
            values = value.value if isinstance(value, SequenceNode) else [value]
            if not all(isinstance(each, ScalarNode) for each in (key, *values)):
                raise InputError(f"{place(key)}: a field takes words. Quote them if they hold brackets or ': '")
            fields.append((key.value, [each.value for each in values], place(key)))
        yield _item(fields, place(node))


def _python_item(item: str | Mapping[str, Any], place: str) -> Item:
    if not isinstance(item, str | Mapping):
        raise TypeError(f"corrections takes a file, or a list of terms and dictionaries, not of {type(item).__name__}")
    given = {"term": item} if isinstance(item, str) else item
    listed = {name: value if isinstance(value, list | tuple) else [value] for name, value in given.items()}
    return _item([(name, [str(v) for v in values if v is not None], place) for name, values in listed.items()], place)


def _item(fields: list[tuple[str, list[str], str]], start: str) -> Item:
    item: Item = {}
    for written, values, place in fields:
        if (name := field_name(written)) not in _FIELDS:
            close = difflib.get_close_matches(name, _FIELDS, 1)
            advice = f"Did you mean {close[0]!r}?" if close else f"The fields are: {', '.join(_FIELDS)}"
            raise InputError(f"{place}: there is no field {written!r}. {advice}")
        if name in item:
            raise InputError(f"{place}: {name!r} is given twice. Begin each term with '- term:'")
        if len(values) > 1 and name not in _LIST_FIELDS:
            raise InputError(f"{place}: {name!r} takes one value, not a list")
        item[name] = [value for value in values if value.strip()], place
    if not item.get("term", ([], ""))[0]:
        raise InputError(f"{start}: this item has no term. Quote one that begins with #")
    return {name: field for name, field in item.items() if field[0]}


def _corrections(item: Item) -> Iterator[Correction]:
    (term,), start = item["term"]
    said: list[tuple[Action, str | None, str]] = []
    for name, (values, place) in item.items():
        value = values[0]
        if name in FLAG_FIELDS and value.lower() not in _TRUTH:
            raise InputError(f"{place}: {name!r} is true or false, not {value!r}")
        if name in TEXT_FIELDS:
            said += [(TEXT_FIELDS[name], each, place) for each in values]
        elif name in FLAG_FIELDS and _TRUTH[value.lower()]:
            said.append((FLAG_FIELDS[name], None, place))
    language, documents = _language(item), item["document"][0] if "document" in item else [None]
    for action, target, place in said or ([] if "add" in item else [("add", None, start)]):
        for document in documents:
            try:
                yield checked(
                    Correction(action, term, target=target, document=document, language=language, source=place)
                )
            except InputError as error:
                raise InputError(f"{place}: {error}") from error


def _language(item: Item) -> str | None:
    if "language" not in item:
        return None
    (code,), place = item["language"]
    try:
        return base_language(checked_language(code))
    except ValueError as error:
        raise InputError(f"{place}: 'language' takes a code such as en or it, not {code!r}") from error


def _check_agreement(corrections: list[Correction]) -> None:
    """Neither of two items that contradict each other may win in silence."""

    def key(name: str | None, language: str | None) -> tuple[str, str | None]:
        return term_key(name or "", language), language

    said: dict[object, Correction] = {}
    for each in corrections:
        earlier = said.setdefault((key(each.concept, each.language), *question_of(each)), each)
        is_same = earlier.action == each.action or {earlier.action, each.action} == {"add", "accept"}
        if not is_same or earlier.target != each.target:
            raise InputError(f"{each.source}: contradicts what {earlier.source} says of {earlier.concept!r}")
    for action in ("merge", "nest"):
        leads_to = {key(e.concept, e.language): e for e in corrections if e.action == action}
        checked_already: set[object] = set()
        for step in leads_to:
            path = []
            while step in leads_to and step not in checked_already:
                link = leads_to[step]
                if step in path:
                    raise InputError(f"{link.source}: {link.concept!r} leads back to itself through {link.target!r}")
                path.append(step)
                step = key(link.target, link.language)
                if action == "merge" and step == path[-1]:  # two spellings that are one already
                    break
            checked_already.update(path)
    for each in (each for each in corrections if each.action == "merge"):
        if (verdict := said.get((key(each.concept, each.language), None, "verdict"))) and verdict.action == "reject":
            raise InputError(f"{verdict.source}: rejects {each.concept!r}, which {each.source} makes {each.target!r}")
