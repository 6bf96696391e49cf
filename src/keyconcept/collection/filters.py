"""The part of a collection that a search is held to."""

from dataclasses import dataclass

from keyconcept.collection import documents, names
from keyconcept.collection.database import Store, storable
from keyconcept.collection.folding import folded


@dataclass(frozen=True)
class Filters:
    folder: str | None = None  # below the indexed one, with all that is in it
    tag: str | None = None

    def holds_file(self, file: str) -> bool:
        parts = [part for part in folded(self.folder or "").replace("\\", "/").split("/") if part not in ("", ".")]
        return not parts or folded(file).split("/")[: len(parts)] == parts

    def contents(self, store: Store) -> set[int] | None:
        """None for all of them."""
        found = _tagged(store, storable(self.tag)) if self.tag else None
        if self.folder:
            places = store.execute("SELECT file, content FROM documents")
            in_folder = {content for file, content in places if self.holds_file(file)}
            found = in_folder if found is None else found & in_folder
        return found


def _tagged(store: Store, tag: str) -> set[int]:
    """The notes with that tag or one nested in it. If there are none, the documents with a concept of that name."""
    wanted = f"{folded(tag).strip().removeprefix('#')}/"
    listed = store.execute("SELECT content, tags FROM profiles WHERE tags != ''")
    carrying = {
        content for content, tags in listed if any(f"{each}/".startswith(wanted) for each in folded(tags).split("\n"))
    }
    concepts = () if carrying else names.concepts_named(store, tag.removeprefix("#"))
    return carrying | {content for concept in concepts for content in documents.contents_with(store, concept)}
