"""Correct a finished draft of the entries. So a correction changes the entry that it names, and no other."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from keyconcept.corpus.book import EntryKey, Stretch, key_of
from keyconcept.corpus.concepts import Corpus, CorpusConcept, gather
from keyconcept.corpus.corrections import Correction
from keyconcept.corpus.entries.added import AddedEntries
from keyconcept.corpus.entries.passages import CorrectedPassages
from keyconcept.corpus.entries.rejoining import rejoined
from keyconcept.corpus.entries.shown import ShownNames, plain_name, with_name
from keyconcept.corpus.entries.structure import under_parent
from keyconcept.corpus.findings import Finding
from keyconcept.corpus.identity import concept_key
from keyconcept.records import Document, Entry
from keyconcept.text.codes import base_language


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

    def __call__(self, entries: Sequence[Entry], corrections: Sequence[Correction]) -> list[Entry]:
        if not corrections:
            return list(entries)
        languages = Counter(base_language(document.language or "") for document in self._documents)
        by_language = {code: [it for it in entries if it.language == code] for code, _ in languages.most_common()}
        meant_for = _by_language(corrections, by_language)
        # What finds nothing in the draft may name an entry as the corrected index shows it, or a term of the user's.
        for is_last in (False, True):
            for language, its in by_language.items():
                if waiting := [each for each in meant_for[language] if not (is_last and each in self.applied)]:
                    by_language[language] = self._round(its, waiting, language, is_last=is_last)
        return [entry for its in by_language.values() for entry in its]

    def _round(
        self, entries: list[Entry], corrections: Sequence[Correction], language: str, *, is_last: bool
    ) -> list[Entry]:
        entries = self._with_separated(entries, corrections, language)
        shown, before = ShownNames(entries, language), {key_of(entry): entry for entry in entries}
        corrections = [each for each in corrections if each.action != "separate" and not self._is_unclear(each, shown)]
        meant = self._meant(corrections, shown, language)
        # A term that is not in the book can only be given places, or be another's alias.
        unwritten = {each.concept for each in corrections if is_last and each.action in ("cite", "merge")}
        corrections = [each for each in corrections if each.concept in meant or each.concept in unwritten]
        for_aspects = [pair for each in corrections for pair in _for_aspects(each, meant.get(each.concept), shown)]
        corrections += [each for each, _ in for_aspects]
        meant |= {each.concept: aspect for each, aspect in for_aspects}

        known = {key_of(entry): entry for entry in meant.values()} | before
        findings = (Finding("", language, key, entry.name) for key, entry in known.items())
        keys = {typed: key_of(entry) for typed, entry in meant.items()}
        corpus, kept = gather(findings, corrections, languages=[language], keys=keys), dict(before)
        new_names = dict[str, str | None]()
        for concept in corpus.corrected:
            parts = [
                kept.pop(it.key) if it.key in kept else _where_wanted(known[it.key], concept) for it in concept.findings
            ]
            if entry := self._corrected(concept, parts, corpus):
                kept[concept.key] = entry
            new_names |= {part.name: entry.name if entry else None for part in parts}
        self._note_new_names(new_names, language)
        rejected = (entry for entry in entries if new_names.get(entry.name, entry.name) is None)
        return rejoined(kept.values(), rejected, new_names)

    def _note_new_names(self, new_names: dict[str, str | None], language: str) -> None:
        """The second round may rename what the first one has."""
        earlier = {key: name for key, name in self.new_names.items() if key[0] == language and name in new_names}
        self.new_names |= {(language, old): new for old, new in new_names.items()}
        self.new_names |= {key: new_names[name or ""] for key, name in earlier.items()}

    def _with_separated(self, entries: list[Entry], corrections: Sequence[Correction], language: str) -> list[Entry]:
        apart = {concept_key(each.concept, language): each for each in corrections if each.action == "separate"}
        if not apart:
            return entries
        keys = {alias: concept_key(alias, language) for entry in entries for alias in entry.aliases}
        self.applied.update(apart[key] for key in keys.values() if key in apart)
        return [replace(it, aliases=tuple(name for name in it.aliases if keys[name] not in apart)) for it in entries]

    def _is_unclear(self, correction: Correction, shown: ShownNames) -> bool:
        """To take something from half a name would do nothing in silence."""
        if correction.action not in ("reject", "uncite", "undefine") or shown.entry(correction.concept):
            return False
        if whole_names := " or ".join(map(repr, shown.completions(correction.concept))):
            warnings.warn(f"{correction.source}: {correction.concept!r} is no entry. Write {whole_names}", stacklevel=1)
            self.applied.add(correction)
        return bool(whole_names)

    def _meant(self, corrections: Sequence[Correction], shown: ShownNames, language: str) -> dict[str, Entry]:
        """By each name that the corrections use, if the book holds it."""
        targets = (each.target for each in corrections if each.target and each.action in ("merge", "nest"))
        names = dict.fromkeys([*(each.concept for each in corrections), *targets])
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
        if not (parts or any(each.action in ("cite", "nest") for each in concept.corrections)):
            return None
        language, ids = concept.language, {None, *(document.id for document in self._documents)}
        self.applied.update(each for each in concept.corrections if each.document in ids)
        mentions = sorted({tuple(each) for part in parts for each in self._stretches.get((language, part.name), ())})
        mentions = [each for each in mentions if concept.verdict_in(self._documents[each[0]].id) != "rejected"]
        entry = _relabelled(_joined(parts, concept), concept)
        if concept.parent and (parent := corpus.parent_of(concept)):
            entry = under_parent(entry, plain_name(parent).strip("`"))
        corrected = self._passages(entry, concept, mentions)
        if corrected:
            key = language, corrected.name
            self._stretches[key] = mentions
            self.nested.update([key] if concept.parent else ())
            self.with_own_definition.update([key] if concept.defined_by else ())
        return corrected


def _by_language(corrections: Sequence[Correction], entries: dict[str, list[Entry]]) -> dict[str, list[Correction]]:
    """One that names an entry does not also add its term to the book's other languages."""
    shown, meant_for = {code: ShownNames(its, code) for code, its in entries.items()}, defaultdict(list)
    for each in corrections:
        allowed = [code for code in entries if each.language in (None, code)]
        with_entry = [code for code in allowed if shown[code].entry(each.concept)]
        for code in with_entry or allowed:
            meant_for[code].append(each)
    return meant_for


def _for_aspects(correction: Correction, entry: Entry | None, shown: ShownNames) -> Iterator[tuple[Correction, Entry]]:
    """A place that is taken from an entry is taken from the aspects that share out its places."""
    if entry and (correction.action == "uncite" or (correction.action == "reject" and correction.document)):
        yield from ((replace(correction, concept=it.name, source=None), it) for it in shown.aspects[entry.name])


def _where_wanted(entry: Entry, concept: CorpusConcept) -> Entry:
    """For a term that the draft lacks."""
    places = tuple(place for place in entry.places if concept.is_wanted_in(place.id))
    definition = entry.definition if entry.definition and concept.is_wanted_in(entry.definition.id) else None
    return replace(entry, places=places, definition=definition)


def _joined(parts: Sequence[Entry], concept: CorpusConcept) -> Entry:
    first = parts[0] if parts else Entry(name=concept.label, term=concept.label, language=concept.language)
    definitions = [part.definition for part in parts if part.definition]
    return replace(
        first,
        aliases=tuple(dict.fromkeys(alias for part in parts for alias in part.aliases)),
        places=tuple(place for part in parts for place in part.places),
        definition=min(definitions, key=lambda each: each.end > each.start, default=None),  # a vocabulary's first
        score=max((part.score for part in parts), default=1),
        is_proposal=False,
        sort_as=concept.sort_as or first.sort_as,
    )


def _relabelled(entry: Entry, concept: CorpusConcept) -> Entry:
    """Its other names become aliases."""
    if concept.label == entry.name and len(concept.names) == 1:
        return entry
    renamed = entry if concept.label == entry.name else with_name(entry, concept.label)
    typed = (plain_name(name).strip("`") for name in concept.names.values() if name != concept.label)
    aliases = {concept_key(name, entry.language): name for name in reversed([*renamed.aliases, *typed])}
    aliases.pop(concept_key(renamed.name, entry.language), None)
    return replace(renamed, aliases=() if entry.kind == "aspect" else tuple(sorted(aliases.values())))
