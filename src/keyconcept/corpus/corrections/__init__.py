"""What the user has said about concepts. A corrections file and a collection's review both hold these records."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Literal
from unicodedata import normalize

from keyconcept.errors import InputError

Action = Literal[
    "add", "accept", "reject", "rename", "merge", "separate", "nest", "sort",
    "define", "quote", "undefine", "cite", "uncite", "link", "unlink",
]  # fmt: skip
VERDICTS = ("add", "accept", "reject")
DEFINING_ACTIONS = ("define", "quote", "undefine")
PLACING_ACTIONS = ("cite", "uncite")
LINKING_ACTIONS = ("link", "unlink")  # these say nothing of a concept
ACTIONS_WITH_TARGET = ("rename", "merge", "nest", "sort", "define", "quote", *PLACING_ACTIONS, "link")
_ACTIONS_IN_ONE_DOCUMENT = (*VERDICTS, "quote", *PLACING_ACTIONS, *LINKING_ACTIONS)
_LONGEST_NAME, _LONGEST_DEFINITION = 200, 5000
_MOST_NAMED = 10


@dataclass(frozen=True)
class Correction:
    """It holds the user's words and none of our keys or offsets, so it outlasts their edits and our releases."""

    action: Action
    concept: str
    _: KW_ONLY
    target: str | None = None  # a label, another concept, a definition, a place, a note, or words of the text
    document: str | None = None  # None for all of them
    language: str | None = None  # None for every language
    source: str | None = field(default=None, compare=False)  # the file and line that it comes from


def checked(correction: Correction) -> Correction:
    """The correction with its words tidied, unless it makes no sense."""
    action, target = correction.action, correction.target
    if (action in ACTIONS_WITH_TARGET) != (target is not None):
        raise InputError(f"{', '.join(ACTIONS_WITH_TARGET)} need a target, and no other action takes one")
    if correction.document is not None and action not in _ACTIONS_IN_ONE_DOCUMENT:
        raise InputError(
            "only a verdict, a quotation, a place or a link can be for one document. The rest hold everywhere"
        )
    if target is not None:
        is_long = action in (*DEFINING_ACTIONS, *PLACING_ACTIONS)
        target = _tidied(target, "a definition or place", _LONGEST_DEFINITION) if is_long else _tidied(target)
    return replace(correction, concept=_tidied(correction.concept), target=target)


def located(corrections: Iterable[Correction], ids: Iterable[str], folder: Path) -> list[Correction]:
    """The corrections, each naming its document by one of these ids, which are paths from `folder`.

    A user may write any end of a path: `hashing.md` for `notes/hashing.md`. Of several, the shallowest is meant.
    """
    corrections, by_name = list(corrections), defaultdict(list)
    for identifier in set(ids) if any(each.document for each in corrections) else ():
        parts = _parts(folder.absolute() / identifier)
        by_name[parts[-1]].append((len(parts), identifier, parts))

    def locate(correction: Correction) -> Correction:
        wanted = _parts(correction.document or "")
        found = sorted(each for each in (by_name[wanted[-1]] if wanted else ()) if each[2][-len(wanted) :] == wanted)
        if len(found) > 1 and found[0][0] == found[1][0]:
            raise InputError(f"{correction.source}: {correction.document!r} may be {found[0][1]} or {found[1][1]}")
        return replace(correction, document=found[0][1]) if found else correction

    return list(map(locate, corrections))


def names_document(name: str, identifier: str) -> bool:
    """For documents that come one at a time, and cannot be `located` among the others."""
    wanted = _parts(name)
    return bool(wanted) and _parts(Path(identifier).absolute())[-len(wanted) :] == wanted


def of_concepts(corrections: Iterable[Correction]) -> list[Correction]:
    return [each for each in corrections if each.action not in LINKING_ACTIONS]


def warn_of_unapplied(corrections: Sequence[Correction]) -> None:
    places = {(each.source, each.concept, each.document): None for each in of_concepts(corrections) if each.source}
    for source, term, document in list(places)[:_MOST_NAMED]:
        scope = f"in {document}" if document else "in any document"
        warnings.warn(f"{source}: does not apply, since {term!r} was not found {scope}", stacklevel=1)
    if len(places) > _MOST_NAMED:
        warnings.warn(f"{len(places) - _MOST_NAMED:,} more corrections do not apply", stacklevel=1)


def _tidied(typed: str, what: str = "a concept's name", longest: int = _LONGEST_NAME) -> str:
    words = " ".join(typed.encode(errors="replace").decode().replace("\0", " ").split())
    if not any(map(str.isalnum, words)) or len(words) > longest:
        raise InputError(f"{what} needs a letter or digit, and at most {longest:,} characters")
    return words


def _parts(path: str | Path) -> tuple[str, ...]:
    """macOS may give a file's name decomposed, which nobody types."""
    return Path(normalize("NFC", str(path)).replace("\\", "/")).parts
