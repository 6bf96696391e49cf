"""A data folder as the recipes expect it, made from the few texts in `quality.jsonl`."""

import gzip
import json
import re

from tests.support import FIXTURES

TEXTS = [json.loads(line) for line in (FIXTURES / "quality.jsonl").read_text("utf-8").splitlines()]


def with_spans(record):
    found = (re.search(re.escape(phrase), record["text"], re.IGNORECASE) for phrase in record["keyphrases"])
    spans = []
    for start, end in sorted(match.span() for match in found if match):
        spans += [[start, end]] if not spans or start >= spans[-1][1] else []
    return {"id": record["id"], "title": record["title"], "text": record["text"], "spans": spans}


def save(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode()))


def toy_data(folder):
    marked = list(map(with_spans, TEXTS))
    for part, rows in {"train": slice(14), "dev": slice(14, None)}.items():
        for corpus in ("scienceie", "scierc"):
            save(folder / "spans" / corpus / f"{part}.jsonl.gz", map(json.dumps, marked[rows]))
    save(folder / "wikipedia" / "articles.en.00.jsonl.gz", map(json.dumps, marked))
    save(folder / "wikipedia" / "titles.en.txt.gz", (phrase.lower() for text in TEXTS for phrase in text["keyphrases"]))
    return folder
