"""What the models learn from: books with their authors' indexes and defined terms, and verdicts on sentences."""

import gzip
import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from keyconcept.evaluation import porter
from keyconcept.readers import markdown
from keyconcept.readers.parsed import ReadOptions
from keyconcept.records import Document, Range

Key = frozenset[str]
_SMALL_WORDS = frozenset("a an and as at by for from in into of on or s the to versus vs with".split())
_WORD, _QUALIFIER = re.compile(r"[^\W_]+[+#]*"), re.compile(r"(?<=\S) \([^()]*\)")
_WRITTEN_MARK = re.compile(r"\[\[([+-])(.+?)\]\]")


def key_of(phrase: str) -> Key:
    """Shared by "linear probing" and an author's "probing, linear"."""
    words = _WORD.findall(_QUALIFIER.sub("", phrase).lower()) or phrase.split()
    return frozenset(map(porter.stem, [word for word in words if word not in _SMALL_WORDS] or words))


def markdown_document(text: str, name: str) -> Document:
    document = markdown.parse(text.encode(errors="replace"), name, ReadOptions()).document
    return replace(document, language="en", title="")


def without_emphasis(document: Document) -> Document:
    return replace(document, layout=replace(document.layout, bold=(), italic=()))


def json_lines(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") if path.suffix == ".gz" else path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


@dataclass(frozen=True)
class LabelledBook:
    name: str
    document: Document
    section_starts: list[int]
    index: dict[Key, set[int]]  # the sections that each entry cites
    marked: dict[Key, list[Range]]  # where the author marked each term as defined

    @classmethod
    def read(cls, path: Path) -> "LabelledBook":
        """From a file with one section a line: its `title`, `text` in Markdown, `keyphrases` and `spans`."""
        text, starts = "", []
        index: defaultdict[Key, set[int]] = defaultdict(set)
        marked: defaultdict[Key, list[Range]] = defaultdict(list)
        for number, section in enumerate(json_lines(path)):
            starts.append(len(text))
            text += f"## {section['title']}\n\n"
            for phrase in section["keyphrases"]:
                index[key_of(phrase)].add(number)
            for start, end in section["spans"]:
                marked[key_of(section["text"][start:end])].append((len(text) + start, len(text) + end))
            text += f"{section['text']}\n\n"
        name = path.name.split(".")[0]
        return cls(name, markdown_document(text, f"{name}.md"), starts, dict(index), dict(marked))

    def section_at(self, offset: int) -> int:
        return bisect_right(self.section_starts, offset) - 1


@dataclass(frozen=True)
class Judged:
    """A text, and for some of its mentions whether their sentence defines them."""

    document: Document
    verdicts: dict[Range, bool]


def read_verdicts(path: Path, data: Path) -> list[Judged]:
    """Each line names a `corpus` file under `data`, a document's `id`, a `start`, an `end`, and if it `defines`."""
    wanted: defaultdict[str, defaultdict[str, dict[Range, bool]]] = defaultdict(lambda: defaultdict(dict))
    for row in json_lines(path):
        wanted[row["corpus"]][row["id"]][row["start"], row["end"]] = row["defines"]
    return [
        Judged(markdown_document(record["text"], f"{corpus}#{record['id']}"), verdicts[record["id"]])
        for corpus, verdicts in wanted.items()
        for record in json_lines(data / corpus)
        if record["id"] in verdicts
    ]


def read_written(path: Path) -> list[Judged]:
    """One passage a line, in which `[[+a term]]` is defined and `[[-a term]]` is not."""
    judged = []
    for number, line in enumerate(filter(None, path.read_text("utf-8").splitlines())):
        text, verdicts = "", {}
        pieces = _WRITTEN_MARK.split(line)
        for before, sign, term in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
            text += before
            verdicts[len(text), len(text) + len(term)] = sign == "+"
            text += term
        judged.append(Judged(markdown_document(text + pieces[-1], f"{path.name}#{number}"), verdicts))
    return judged
