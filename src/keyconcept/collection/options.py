"""The options that a collection was indexed with, which hold for later runs until they are given again."""

import json
import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from keyconcept.collection.database import Store, save_setting, setting
from keyconcept.corpus.corrections import Correction
from keyconcept.corpus.corrections.reading import read_corrections
from keyconcept.extractor import Extractor, with_options
from keyconcept.models.catalog import KINDS
from keyconcept.readers.files import StrPath
from keyconcept.readers.parsed import ReadOptions
from keyconcept.readers.terms import read_terms
from keyconcept.readers.vocabulary import read_vocabulary
from keyconcept.text.vocabulary import Term

Item = TypeVar("Item")
# A file, or what it would list.
TermList = StrPath | Iterable[str]


@dataclass(frozen=True)
class Options:
    """None is the default. Files are kept with their terms, so that one which is moved or lost changes nothing."""

    model: str | None = None
    language: str | None = None
    vocabulary: list[Term] | None = None
    vocabulary_file: str | None = None
    exclude: list[str] | None = None
    exclude_file: str | None = None
    corrections_file: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    id_column: str | None = None
    max_file_bytes: int | None = None
    max_chars: int | None = None

    def updated(
        self, *, vocabulary: TermList | None = None, exclude: TermList | None = None, **given: Any
    ) -> "Options":
        """With what is given in place of what was, and with the files read again."""
        terms, terms_file = _listed(vocabulary, self.vocabulary, self.vocabulary_file, read_vocabulary, _term)
        phrases, phrases_file = _listed(exclude, self.exclude, self.exclude_file, read_terms, str)
        given = {
            name: os.fspath(it) if isinstance(it, os.PathLike) else it for name, it in given.items() if it is not None
        }
        return replace(
            self, vocabulary=terms, vocabulary_file=terms_file, exclude=phrases, exclude_file=phrases_file, **given
        )

    @property
    def reading(self) -> ReadOptions:
        names = (each.name for each in fields(ReadOptions))
        return ReadOptions(**{name: it for name in names if (it := getattr(self, name, None)) is not None})

    def corrections(self, *, must_exist: bool) -> list[Correction] | None:
        """None if the file is gone, so that what it said still stands."""
        if self.corrections_file and not must_exist and not Path(self.corrections_file).is_file():
            warnings.warn(f"{self.corrections_file}: is gone, so the collection keeps what it last said", stacklevel=1)
            return None
        return read_corrections(self.corrections_file)

    def extractor(self) -> Extractor:
        model, limit = self.model or "fast", self.reading.max_chars
        extractor = Extractor(model, exclude=self.exclude or (), language=self.language, max_chars=limit)
        return with_options(extractor, vocabulary=self.vocabulary) if self.vocabulary else extractor


def load(store: Store, collection: Path) -> Options:
    if setting(store, "folder") and not setting(store, "options"):
        warnings.warn(
            f"{collection}: an earlier release did not record its options. Index it once with any that it had",
            stacklevel=1,
        )
    saved = json.loads(setting(store, "options") or "{}")
    if vocabulary := saved.get("vocabulary"):
        saved["vocabulary"] = [Term(name, label, tuple(aliases), *rest) for name, label, aliases, *rest in vocabulary]
    return _with_paths(Options(**saved), lambda path: os.path.normpath(collection.resolve().parent / path))


def save(store: Store, collection: Path, options: Options) -> None:
    """Paths count from the collection, so both may move, and it does not tell where its owner keeps things."""

    def relative(path: str) -> str:
        file, folder = Path(path).resolve(), collection.resolve().parent
        return f"./{Path(os.path.relpath(file, folder)).as_posix()}" if file.anchor == folder.anchor else str(file)

    if (text := json.dumps(asdict(_with_paths(options, relative)))) != setting(store, "options"):
        save_setting(store, "options", text)


def _with_paths(options: Options, change: Callable[[str], str]) -> Options:
    names = ["vocabulary_file", "exclude_file", "corrections_file", *["model"] * (options.model not in KINDS)]
    changed: dict[str, Any] = {name: change(path) for name in names if (path := getattr(options, name))}
    return replace(options, **changed)


def _listed(
    given: TermList | None,
    earlier: list[Item] | None,
    earlier_file: str | None,
    read: Callable[[StrPath], list[Item]],
    make: Callable[[str], Item],
) -> tuple[list[Item] | None, str | None]:
    if isinstance(given, str | os.PathLike):
        return read(given), os.fspath(given)
    if given is not None:
        return [make(name.strip()) for name in given if name.strip()], None
    if earlier_file and Path(earlier_file).is_file():
        return read(earlier_file), earlier_file
    if earlier_file:
        warnings.warn(f"{earlier_file}: is gone, so the collection keeps the terms that it last held", stacklevel=1)
    return earlier, earlier_file


def _term(label: str) -> Term:
    return Term(label, label)
