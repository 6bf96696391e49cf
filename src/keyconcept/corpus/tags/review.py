"""The tags that each note is to have from us: those chosen for it, those of earlier runs, and the user's word on both.

`tag` writes this list and the review page shows it, so they cannot disagree.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from keyconcept.arrays import Floats
from keyconcept.corpus.concepts import Corpus, Verdict
from keyconcept.corpus.notes import NoteFields
from keyconcept.corpus.tags import spelling
from keyconcept.corpus.tags.choosing import Suggestion, TagOptions, choose_tags
from keyconcept.corpus.tags.facts import note_facts
from keyconcept.corpus.tags.folder import NoteFacts
from keyconcept.corpus.tags.identity import TagIdentity
from keyconcept.records import Document


@dataclass(frozen=True)
class TaggableNote:
    document: Document  # which states its language
    fields: NoteFields  # without the tags that we added
    added: Sequence[str] = ()  # by earlier runs, and still there
    deleted: Sequence[str] = ()  # added by earlier runs, and deleted by the user


class FolderTags:
    def __init__(
        self,
        corpus: Corpus,
        notes: Sequence[TaggableNote],
        options: TagOptions,
        vectors: Mapping[str, Floats] | None = None,
    ) -> None:
        """`vectors` are an encoder's, by the notes' ids."""
        self._corpus, self._options, self.identity = corpus, options, TagIdentity(corpus)
        self._notes = {note.document.id: note for note in notes}
        facts = note_facts(corpus, [(note.document, note.fields) for note in notes], self.identity)
        self._facts = {each.name: each for each in facts}
        self._in_use = {key: tag for each in reversed(facts) for tag, key in each.own_tags.items()}
        self._spellings = {tag for each in facts for tag in each.own_tags}
        judged = (each for each in corpus.corrected if each.verdict)
        self._verdicts = {(each.language, self.identity(each.label, each.language)): each.verdict for each in judged}
        languages = {each.language for each in facts}
        excluded = {self.identity(name, language) for name in options.excluded for language in languages}
        excluded |= {key for (_, key), verdict in self._verdicts.items() if verdict == "rejected"}
        chosen = choose_tags(facts, replace(options, excluded=excluded), vectors)
        self._proposed = dict(self._with_earlier_runs(facts, chosen))

    def __contains__(self, note: str) -> bool:
        return note in self._notes

    def of_note(self, note: str, own_verdicts: Mapping[str, Verdict] | None = None) -> list[Suggestion]:
        """Accepted tags come first, however many. Rejected ones are listed, and bring up no other in their place.

        `own_verdicts` are those on this note alone, by the concepts' labels. By default they are the corpus's.
        """
        facts, corpus = self._facts[note], self._corpus
        if own_verdicts is None:
            own_verdicts = {
                each.label: each.verdicts[note]
                for each in corpus.corrected
                if note in each.verdicts and each.language == facts.language
            }
        own = {self.identity(label, facts.language): verdict for label, verdict in own_verdicts.items()}
        deleted = {self.identity(tag, facts.language) for tag in self._notes[note].deleted}

        def verdict_on(key: str) -> Verdict | None:
            return own.get(key) or self._verdicts.get((facts.language, key))

        listed = dict(self._proposed[note])
        for label in (*own_verdicts, *(corpus.concept_of(each).label for each in corpus.findings_in(note))):
            key = self.identity(label, facts.language)
            # Deleting a tag from one note says more about that note than accepting it everywhere does.
            is_wanted = verdict_on(key) == "accepted" and (key in own or key not in deleted)
            if is_wanted and key not in facts.own_tags.values() and (tag := self._tag_for(label, facts.language)):
                listed.setdefault(key, Suggestion(tag, 1, "you accepted it", key not in self._in_use))
        judged = [replace(each, verdict=verdict_on(key)) for key, each in listed.items()]
        return sorted(judged, key=lambda each: each.verdict != "accepted")

    def tag_named(self, name: str, note: str | None = None) -> tuple[str, str] | None:
        """A tag that the folder uses, or that is listed for this note or any, and its language."""
        for facts in [self._facts[note]] if note else self._facts.values():
            key = self.identity(name, facts.language)
            if proposed := self._proposed[facts.name].get(key):
                return name if name in self._spellings else proposed.tag, facts.language
        for facts in [self._facts[note]] if note else self._facts.values():
            if tag := self._in_use.get(self.identity(name, facts.language)):
                return name if name in self._spellings else tag, facts.language
        return None

    def _tag_for(self, label: str, language: str) -> str | None:
        """In the folder's own spelling, if it has one."""
        in_use = label if label in self._spellings else self._in_use.get(self.identity(label, language))
        return in_use or (None if self._options.existing_only else spelling.tag_of(label, language))

    def _with_earlier_runs(
        self, facts: Sequence[NoteFacts], chosen: Sequence[list[Suggestion]]
    ) -> Iterator[tuple[str, dict[str, Suggestion]]]:
        """For each note, by concept. The limits on a note's tags and on the folder's new ones hold over all runs."""
        options = self._options
        new = {self.identity(tag, each.language) for each in facts for tag in self._notes[each.name].added}
        new -= self._in_use.keys()
        for each, suggested in zip(facts, chosen, strict=True):
            note, listed = self._notes[each.name], {}
            earlier = {self.identity(tag, each.language): tag for tag in note.added}
            deleted = {self.identity(tag, each.language) for tag in note.deleted}
            room = options.top_n - len(earlier.keys() | deleted)
            for suggestion in suggested:
                key = self.identity(suggestion.tag, each.language)
                is_too_many = (
                    suggestion.is_new
                    and key not in new
                    and len(new) >= (math.inf if options.max_tags is None else options.max_tags)
                )
                if key in earlier:
                    listed[key] = suggestion
                elif room > 0 and key not in deleted and not is_too_many:
                    listed[key], room = suggestion, room - 1
                    new |= {key} if suggestion.is_new else set()
            for key, tag in earlier.items():
                suggestion = listed.get(key) or Suggestion(tag, 1, "an earlier run added it", key not in self._in_use)
                listed[key] = replace(suggestion, tag=self._respelled(tag, each.language))
            yield each.name, listed

    def _respelled(self, tag: str, language: str) -> str:
        """A tag that we wrote stays as it is, unless the user has relabelled or merged its concept since."""
        concept = self.identity.concept(tag, language)
        is_renamed = concept and any(each.action in ("rename", "merge") for each in concept.corrections)
        return (concept and is_renamed and self._tag_for(concept.label, language)) or tag
