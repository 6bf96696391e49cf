"""After some entries were renamed, merged or rejected, make their subentries and references follow."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from keyconcept.corpus.entries.aspects import aspect_of, partner_of
from keyconcept.corpus.entries.places import in_order
from keyconcept.records import Entry, Place


def rejoined(entries: Iterable[Entry], rejected: Iterable[Entry], new_names: Mapping[str, str | None]) -> list[Entry]:
    """Of one language. A rejected entry's new name is None. An aspect that goes gives its pages to its parent."""

    def now(name: str) -> str | None:
        return new_names.get(name, name)

    kept, returned = dict[tuple[str, bool], Entry](), defaultdict[str | None, list[Place]](list)
    for aspect in (entry for entry in rejected if entry.kind == "aspect"):
        returned[now(aspect.parent or "")] += aspect.places
    for entry in entries:
        parent, partner = now(entry.parent) if entry.parent else None, partner_of(entry)
        if entry.kind == "aspect" and not parent:
            continue
        if partner and now(partner) in (None, parent):
            returned[parent] += entry.places
            continue
        if partner and parent:
            entry = aspect_of(parent, now(partner) or partner, entry.places, entry.sort_as)
        elif entry.parent and parent in (None, entry.name):
            entry = replace(entry, term=entry.term if entry.kind == "name" else entry.name, parent=None)
        else:
            entry = replace(entry, parent=parent)
        twin = kept.get(key := (entry.name, entry.kind == "code"))  # two merged entries may have had one aspect
        places = in_order([*twin.places, *entry.places]) if twin else entry.places
        kept[key] = replace(entry, places=places, see_also=tuple(dict.fromkeys(filter(None, map(now, entry.see_also)))))
    return [
        replace(entry, places=in_order([*entry.places, *returned[entry.name]])) if entry.name in returned else entry
        for entry in kept.values()
    ]
