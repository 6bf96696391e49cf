"""Count document frequencies of accepted phrases, and keep them in a file.

The file is JSON Lines: a header, then `["phrase", documents]` for each phrase. It holds phrases as written, so it
outlives any change to the normaliser.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import IO

import numpy as np

from keyconcept.errors import InputError
from keyconcept.readers.files import StrPath, opened
from keyconcept.records import Document
from keyconcept.stages.detect import Detector
from keyconcept.stages.group import group
from keyconcept.stages.tfidf import Frequencies
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.text.language import Language
from keyconcept.text.phrase_tables import PhraseCounts

FORMAT, FORMAT_VERSION = "keyconcept-frequencies", 1


@dataclass
class DocumentCounts:
    """By each phrase's hash: how many of the documents hold it, and how it was first written."""

    documents: int = 0
    document_frequency: dict[int, int] = field(default_factory=dict)
    phrases: dict[int, str] = field(default_factory=dict)

    def add(self, batch: TokenBatch, detector: Detector) -> None:
        """Only what the detector accepts is counted: that is what keeps the index small."""
        self.documents += len(batch.documents)
        candidates = group(batch, detector.detect(batch))
        accepted = candidates.accepted(detector.threshold)
        written = batch.written_spans(*(side[accepted] for side in candidates.spelled_out))
        for key, phrase in zip(candidates.hashes[accepted].tolist(), written, strict=True):
            if key not in self.document_frequency:
                self.document_frequency[key], self.phrases[key] = 0, phrase
            self.document_frequency[key] += 1

    def absorb(self, other: "DocumentCounts") -> None:
        self.documents += other.documents
        for key, frequency in other.document_frequency.items():
            self.document_frequency[key] = self.document_frequency.get(key, 0) + frequency
            self.phrases.setdefault(key, other.phrases[key])

    def in_language(self, language: Language) -> "DocumentCounts":
        """With the phrases keyed as that language's text is."""
        counts = DocumentCounts(self.documents)
        for old, phrase in self.phrases.items():
            key = language.phrase_hash(phrase)
            counts.document_frequency[key] = min(
                counts.document_frequency.get(key, 0) + self.document_frequency[old], self.documents
            )
            counts.phrases.setdefault(key, phrase)
        return counts

    def frequencies(self, *, fewest: int = 1) -> Frequencies:
        hashes, counts = (
            np.fromiter(self.document_frequency, np.uint64),
            np.fromiter(self.document_frequency.values(), np.int64),
        )
        kept = counts >= fewest
        return Frequencies(self.documents, PhraseCounts.of(hashes[kept], counts[kept, None]))

    def write(self, stream: IO[str]) -> None:
        stream.write(
            json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION, "documents": self.documents}) + "\n"
        )
        for key in sorted(self.document_frequency, key=lambda key: (-self.document_frequency[key], self.phrases[key])):
            stream.write(json.dumps([self.phrases[key], self.document_frequency[key]], ensure_ascii=False) + "\n")


def count_frequencies(documents: Iterable[Document], detector: Detector, language: Language) -> DocumentCounts:
    counts = DocumentCounts()
    for part in batches(documents):
        counts.add(TokenBatch(part, language), detector)
    return counts


def read_counts(path: StrPath) -> DocumentCounts:
    """Keyed by line, until `in_language` gives it a language."""
    counts = DocumentCounts()
    with opened(path) as file:
        for number, line in enumerate(filter(bytes.strip, file), 1):
            try:
                record = json.loads(line)
            except ValueError:
                record = None
            match record:
                case {"format_version": int(version)} if version > FORMAT_VERSION:
                    raise InputError(f"{path}: its format version {version} is too new. Upgrade keyconcept")
                case {"format_version": 1, "documents": int(documents)} if number == 1:
                    counts.documents = documents
                case [str(phrase), int(frequency)] if 0 < frequency <= counts.documents:
                    counts.document_frequency[number], counts.phrases[number] = frequency, phrase
                case _:
                    raise InputError(f"{path}:{number}: not a line that `keyconcept frequencies` writes")
    if not counts.documents:
        raise InputError(f"{path}: counts no documents")
    return counts
