"""Put a document's text into the store, and take it out again."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from keyconcept.arrays import Floats
from keyconcept.collection import findings, profiles
from keyconcept.collection.database import Store, storable, value
from keyconcept.corpus.findings import Finding, findings_of
from keyconcept.records import Document, Landmark, Layout
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.rank import EncodingRanker
from keyconcept.stages.sections import MOST_TOKENS_AT_ONCE
from keyconcept.text.batch import LONGEST_PHRASE, TokenBatch
from keyconcept.text.codes import base_language
from keyconcept.text.phrase_tables import short_hashes
from keyconcept.text.versions import default_language

TEXT_DIGEST_BYTES = 16
_PART_TOKENS = 250_000
_DIGESTED = ("skipped", "markup", "headings", "bold", "italic", "links", "list_items", "terms", "descriptions")
_STORED = (*_DIGESTED, "code", "maths", "unseen")


@dataclass(frozen=True)
class Extracted:
    document: Document  # which states its language
    findings: list[Finding]
    phrases: bytes
    encoding: Floats | None = None


def extracted(pipeline: Pipeline, batch: TokenBatch) -> Iterator[Extracted]:
    """Phrases are counted as the newest tokenizer sees them, whichever one the model was trained with."""
    newest = default_language(base_language(batch.documents[0].language or pipeline.language.code))
    phrases = phrase_hashes(batch if batch.language == newest else TokenBatch(batch.documents, newest))
    ranker = pipeline.ranker
    encodings = (ranker.encode(each) if isinstance(ranker, EncodingRanker) else None for each in batch.documents)
    return map(Extracted, batch.documents, map(findings_of, pipeline.results(batch)), phrases, encodings)


def phrase_hashes(batch: TokenBatch) -> list[bytes]:
    """For each document, the sorted short hashes of all its phrases."""
    if len(batch) > MOST_TOKENS_AT_ONCE:
        return [_phrase_hashes_in_parts(batch, document) for document in range(len(batch.documents))]
    start, _, hashes = batch.phrases
    pairs = np.unique(batch.document[start] << 32 | short_hashes(hashes))
    each = np.split(pairs.astype("<u4"), np.searchsorted(pairs >> 32, range(1, len(batch.documents))))
    return [hashes.tobytes() for hashes in each]


def _phrase_hashes_in_parts(batch: TokenBatch, document: int) -> bytes:
    first, last = int(batch.body_start[document]), int(batch.body_stop[document])
    spans = (
        (start, min(start + _PART_TOKENS + LONGEST_PHRASE, last)) for start in range(first, last + 1, _PART_TOKENS)
    )
    parts = (batch.excerpts(document, [span], with_title=True).phrases[2] for span in spans)
    return np.unique(np.concatenate([np.unique(short_hashes(part).astype("<u4")) for part in parts])).tobytes()


def digest_of(document: Document, title_from_name: str = "") -> bytes:
    """A title that is only the file's name comes last, so that a renamed note is still known by the first part."""
    facts = json.dumps([document.title, document.language, _layout_json(document.layout, _DIGESTED)])
    digest = hashlib.sha256(facts.encode() + document.text.encode(errors="surrogatepass")).digest()[:TEXT_DIGEST_BYTES]
    return digest + hashlib.sha256(ascii(title_from_name).encode()).digest()[:8] if title_from_name else digest


def text_digests(digest: bytes) -> tuple[bytes, bytes]:
    """The range of the digests that the same text has under any file name."""
    return digest[:TEXT_DIGEST_BYTES], digest[:TEXT_DIGEST_BYTES] + b"\xff" * 9


def add(store: Store, digest: bytes, fingerprint: str, found: Extracted) -> int:
    """Content that is already there keeps its number, and has its findings replaced. Its profile is still to add."""
    document, language = found.document, storable(base_language(found.document.language or ""))
    if content := value(store, "SELECT number FROM contents WHERE digest = ?", digest):
        remove(store, content)
    row = (content, digest, fingerprint, language, storable(document.title))
    content = store.execute("INSERT INTO contents VALUES (?, ?, ?, ?, ?)", row).lastrowid or 0
    store.execute(
        "INSERT INTO texts VALUES (?, ?, ?)", (content, _layout_json(document.layout, _STORED), storable(document.text))
    )
    store.execute("INSERT INTO phrases VALUES (?, ?, ?)", (content, language, found.phrases))
    if found.encoding is not None:
        store.execute("INSERT INTO encodings VALUES (?, ?)", (content, profiles.as_bytes(found.encoding).tobytes()))
    findings.add(store, content, found.findings)
    return content


def remove(store: Store, content: int) -> None:
    profiles.remove(store, content)
    findings.remove(store, "content = ?", content)
    for table in ("texts", "phrases", "encodings", "verdicts"):
        store.execute(f"DELETE FROM {table} WHERE content = ?", [content])
    store.execute("DELETE FROM contents WHERE number = ?", [content])


def load(store: Store, content: int, identifier: str = "") -> Document:
    query = "SELECT title, language, layout, text FROM contents JOIN texts ON content = number WHERE number = ?"
    title, language, layout, text = store.execute(query, [content]).fetchone()
    ranges: dict[str, Any] = {name: tuple(map(tuple, rows)) for name, rows in json.loads(layout).items()}
    landmarks = tuple(Landmark(*row) for row in ranges.pop("landmarks"))
    return Document(text, title=title, id=identifier, language=language, layout=Layout(landmarks=landmarks, **ranges))


def _layout_json(layout: Layout, kinds: Sequence[str]) -> str:
    """The first four kinds of range are written even if empty, since digests in existing collections rest on that."""
    ranges = {name: getattr(layout, name) for name in kinds if name in kinds[:4] or getattr(layout, name)}
    return json.dumps(ranges | {"landmarks": list(map(astuple, layout.landmarks))}, separators=(",", ":"))
