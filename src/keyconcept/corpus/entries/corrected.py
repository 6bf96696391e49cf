"""Correct a finished draft of the entries. So a correction changes the entry that it names, and no other."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from keyconcept.corpus.book import EntryKey, Stretch, key_of
from keyconcept.corpus.concepts import Corpus, CorpusConcept, gather
from keyconcept.corpus.corrections import Correction
from keyconcept.corpus.entries.added import AddedEntries
from keyconcept.corpus.entries.passages import CorrectedPassages
from keyconcept.corpus.entries.places import in_order
from keyconcept.corpus.entries.shown import ShownNames, plain_name
from keyconcept.corpus.entries.structure import under_parent
from keyconcept.corpus.findings import Finding
from keyconcept.corpus.identity import concept_key, split_acronyms
from keyconcept.records import Document, Entry


class CorrectedEntries:
    """`stretches` are kept up to date."""

    def __init__(
        self,
        documents: Sequence[Document],
        stretches: dict[EntryKey, Sequence[Stretch]],
        added: AddedEntries,
        passages: CorrectedPassages,
    ) -> None:
        self._documents, self._stretches, self._added, self._passages = documents, stretches, added, passages
        self.applied: set[Correction] = set()
        self.new_names: dict[EntryKey, str | None] = {}  # None for an entry that was rejected
        self.nested: set[EntryKey] = set()
        self.with_own_definition: set[EntryKey] = set()  # or with none, by the user's wish

    def __call__(self, entries: Sequence[Entry], corrections: Sequence[Correction], language: str) -> list[Entry]:
        """The entries of other languages pass unchanged."""
        if not (corrections := [each for each in corrections if each.language in (None, language)]):
            return list(entries)
        drafted = {key_of(entry): entry for entry in entries if entry.language == language}
        corrections = self._without_bare_subentries(corrections, drafted.values(), language)
        meant = self._meant(corrections, list(drafted.values()), language)
        known = {key_of(entry): entry for entry in meant.values()} | drafted
        findings = (Finding("", language, key, entry.name) for key, entry in known.items())
        keys = {typed: key_of(entry) for typed, entry in meant.items()}
        corpus, kept = gather(findings, corrections, languages=[language], keys=keys), dict(drafted)
        for concept in corpus.corrected:
            # A term that the draft lacks comes in only where it is wanted.
            parts = [
                kept.pop(it.key) if it.key in kept else _where_wanted(known[it.key], concept) for it in concept.findings
            ]
            if entry := self._corrected(concept, parts, corpus):
                kept[concept.key] = entry
        return [*(entry for entry in entries if entry.language != language), *self._rejoined(kept.values(), drafted)]

    def _without_bare_subentries(
        self, corrections: Sequence[Correction], entries: Iterable[Entry], language: str
    ) -> list[Correction]:
        """To take something from "oval", which is no entry, would do nothing in silence."""
        entries = list(entries)
        shown, subentries, others = ShownNames(entries, language), {it.term: it for it in entries if it.parent}, []
        for each in corrections:
            entry = subentries.get(each.concept)
            if entry and each.action in ("reject", "uncite", "undefine") and not shown.entry(each.concept):
                advice = f"For the subentry, write '{entry.parent}, {entry.term}'"
                warnings.warn(f"{each.source}: {each.concept!r} is no entry. {advice}", stacklevel=1)
                self.applied.add(each)
            else:
                others.append(each)
        return others

    def _meant(self, corrections: Sequence[Correction], drafted: Sequence[Entry], language: str) -> dict[str, Entry]:
        """By each name that the corrections use, if the book holds it."""
        targets = (each.target for each in corrections if each.target and each.action in ("merge", "nest"))
        names, shown = dict.fromkeys([*(each.concept for each in corrections), *targets]), ShownNames(drafted, language)
        meant = {name: entry for name in names if (entry := shown.entry(name))}
        lacking = {name: plain_name(name) for name in names if name not in meant}
        made = self._added(list(dict.fromkeys(lacking.values())), language)
        for name, words in lacking.items():
            if words in made:
                meant[name], mentions = made[words]
                self._stretches.setdefault((language, meant[name].name), mentions)
        return meant

    def _corrected(self, concept: CorpusConcept, parts: Sequence[Entry], corpus: Corpus) -> Entry | None:
        """`parts` are the entries that the user has made one, beginning with the one that takes the others in."""
        if not (parts or any(each.action == "cite" for each in concept.corrections)):
            return None
        language, ids = concept.language, {None, *(document.id for document in self._documents)}
        self.applied.update(each for each in concept.corrections if each.document in ids)
        mentions = sorted({tuple(each) for part in parts for each in self._stretches.get((language, part.name), ())})
        mentions = [each for each in mentions if concept.verdict_in(self._documents[each[0]].id) != "rejected"]
        entry = _relabelled(_joined(parts, concept), concept)
        if concept.parent and (parent := corpus.parent_of(concept)):
            entry = under_parent(entry, split_acronyms(parent)[0])
        corrected = self._passages(entry, concept, mentions)
        self.new_names |= {(language, part.name): corrected.name if corrected else None for part in parts}
        if corrected:
            key = language, corrected.name
            self._stretches[key] = mentions
            self.nested.update([key] if concept.parent else ())
            self.with_own_definition.update([key] if concept.defined_by else ())
        return corrected

    def _rejoined(self, entries: Iterable[Entry], drafted: dict[str, Entry]) -> Iterator[Entry]:
        """Parents and references follow a new name. The pages of a rejected aspect go back to its parent."""

        def now(name: str, entry: Entry) -> str | None:
            return self.new_names.get((entry.language, name), name)

        dropped = [it for it in drafted.values() if it.kind == "aspect" and it.parent and not now(it.name, it)]
        for entry in entries:
            parent = entry.parent and now(entry.parent, entry)
            if entry.parent and parent in (None, entry.name):
                if entry.kind == "aspect":
                    continue
                entry, parent = replace(entry, term=entry.term if entry.kind == "name" else entry.name), None
            if returned := [place for it in dropped if now(it.parent or "", it) == entry.name for place in it.places]:
                entry = replace(entry, places=in_order([*entry.places, *returned]))
            others = (now(name, entry) for name in entry.see_also)
            yield replace(entry, parent=parent, see_also=tuple(dict.fromkeys(filter(None, others))))


def _where_wanted(entry: Entry, concept: CorpusConcept) -> Entry:
    places = tuple(place for place in entry.places if concept.is_wanted_in(place.id))
    definition = entry.definition if entry.definition and concept.is_wanted_in(entry.definition.id) else None
    return replace(entry, places=places, definition=definition)


def _joined(parts: Sequence[Entry], concept: CorpusConcept) -> Entry:
    first = parts[0] if parts else Entry(name=concept.label, term=concept.label, language=concept.language)
    return replace(
        first,
        aliases=tuple(dict.fromkeys(alias for part in parts for alias in part.aliases)),
        places=tuple(place for part in parts for place in part.places),
        definition=next(filter(None, (part.definition for part in parts)), None),
        score=max((part.score for part in parts), default=1),
        is_proposal=False,
        sort_as=concept.sort_as or first.sort_as,
    )


def _relabelled(entry: Entry, concept: CorpusConcept) -> Entry:
    """Its other names become aliases."""
    is_own = concept.label == entry.name
    label, acronyms = (entry.name, ()) if is_own else split_acronyms(concept.label)
    if is_own and len(concept.names) == 1:
        return entry
    if entry.kind == "aspect":
        term = label.removeprefix(f"{entry.parent}, ")
        return replace(entry, name=f"{entry.parent}, {term}", term=term, sort_as=concept.sort_as)
    names = reversed([*acronyms, *entry.aliases, *(split_acronyms(name)[0] for name in concept.names.values())])
    aliases = {concept_key(name, entry.language): name for name in names}
    aliases.pop(concept_key(label, entry.language), None)
    entry = replace(entry, aliases=tuple(sorted(aliases.values())))
    if is_own:
        return entry
    entry = replace(entry, name=label, term=label)
    return under_parent(entry, entry.parent) if entry.parent else entry
