"""What the page needs of the server, without a browser."""

import asyncio
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from keyconcept import Collection, Document, Extractor, read
from keyconcept.web.app import create_app
from keyconcept.web.guard import Policy
from keyconcept.web.selection import selected_phrase
from keyconcept.web.text_batches import TextBatches
from keyconcept.web.uploads import Uploads
from tests.collection import NOTES, write_notes

TERMS = ["hash table", "hash function", "osmosis", "cell membrane"]
FILES = [("files", (name, NOTES[name].encode())) for name in ("hashing.md", "cells.md")]


def client(db=None):
    return TestClient(create_app(Extractor(vocabulary=TERMS), db and Collection(db), Policy()), "http://localhost")


@pytest.fixture
def api(run, write):
    write_notes(write)
    run("index", "notes", "--db", "a.db", "--vocabulary", write("terms.txt", "\n".join(TERMS)))
    return client(Path("a.db").resolve())


@pytest.mark.parametrize("format_name", ["csv", "jsonl", "glossary", "index", "anki", "html"])
def test_a_download_is_what_the_command_writes_less_what_was_struck_out(run, write, format_name):
    names = [write(name, text).name for _, (name, text) in FILES]
    options = "--vocabulary", write("terms.txt", "\n".join(TERMS)), "--top-n", "auto", "--format", format_name
    api, address = client(), f"/api/page/download/{format_name}"
    whole = api.post(address, files=FILES).json()["content"]
    assert whole == run("extract", *names, *options).out

    rest = api.post(address, files=FILES, data={"corrections": "- term: hash table\n  reject: true"}).json()["content"]
    as_entry = {"csv": ",hash table,", "jsonl": '"text": "hash table"', "html": ">hash table</button>"}
    entry = as_entry.get(format_name, "hash table")
    assert entry in whole and entry not in rest and "osmosis" in rest


def test_each_client_gets_its_own_warnings_every_time():
    api, names = client(), ["a.md", "b.md", "a.md", "c.md"] * 2

    def warnings_for(name):
        return api.post("/api/extract/files", files={"files": (name, b"---\ntitle: [\n---\nTides")}).json()["warnings"]

    with ThreadPoolExecutor(4) as threads:
        assert [[text[:4] for text in found] for found in threads.map(warnings_for, names)] == [[n] for n in names]
    assert "warnings" not in api.post("/api/extract/files", files=FILES).json()


def test_lists_have_totals_and_offsets(api):
    for address in ("documents?", "concepts?", "search?q=hash+table", "similar?id=hashing.md"):
        whole = api.get(f"/api/{address}&limit=1000").json()
        second = api.get(f"/api/{address}&limit=1&offset=1")
        assert second.json() == whole[1:2] != [] and int(second.headers["x-total-count"]) == len(whole)
    documents = [api.get(f"/api/document?id=hashing.md&limit={limit}").json() for limit in (1, 1000)]
    assert documents[0]["total"] == len(documents[1]["concepts"]) > 1


def test_the_queue_starts_with_the_least_certain_and_comes_round_to_what_was_skipped(api):
    def confidence(name):
        scores = [concept.score for concept in Extractor(vocabulary=TERMS).extract(*read(f"notes/{name}"))]
        return sum(scores[:5])

    queue = [listing["id"] for listing in api.get("/api/page/queue").json()]
    assert queue == sorted(NOTES, key=confidence)
    for name in queue[1:-1]:
        before = api.get(f"/api/page/document?id={name}").json()["concepts"]
        api.post("/api/decisions", json={"action": "reject", "concept": before[0]["text"], "document": name})
        after = api.get(f"/api/page/document?id={name}").json()["concepts"]
        assert after == [before[0] | {"verdict": "rejected"}, *before[1:]]
    assert [listing["id"] for listing in api.get("/api/page/queue").json()] == [queue[0], queue[-1], *queue[1:-1]]
    for current, following in [(queue[0], queue[-1]), (queue[-1], queue[0])]:
        progress = api.get(f"/api/page/progress?id={current}").json()
        assert (progress["reviewed"], progress["total"], progress["next"]["id"]) == (3, 5, following)


@pytest.mark.parametrize(
    ("marked", "phrase"),
    [
        ("A «“hash table”, »then", "hash table"),
        ("A ha«sh tab»le here", "hash table"),
        ("A «**hash** [table](http://a.b/c).»", "hash table"),
        ("In «(C++),» too", "C++"),
        ("With« .NET.» Then", ".NET"),
        ("So «Hooke's» law", "Hooke"),
        ("Take «poly(lactic acid»).", "poly(lactic acid)"),
        ("使用«哈希表，»然后", "哈希表"),
        ("Well«, - »then", ""),
    ],
)
def test_a_selection_becomes_a_phrase(write, marked, phrase):
    (document,) = read(write("a.md", marked.replace("«", "").replace("»", "")))
    assert selected_phrase(document, marked.index("«"), marked.index("»") - 1) == phrase


def test_texts_that_wait_together_get_their_own_results_and_faults():
    batches, sizes = TextBatches(Uploads(1000)), []

    def extract(documents):
        sizes.append(len(documents))
        if any(each.text == "odd" for each in documents):
            warnings.warn("it is odd", stacklevel=1)
        return [each.text.upper() for each in documents]

    async def ask(*texts):
        return await asyncio.gather(*(batches.result_of(Document(text), 10, extract) for text in texts))

    assert asyncio.run(ask("a", "b", "c")) == ["A", "B", "C"] and sizes == [3]
    with warnings.catch_warnings(action="always"):
        assert asyncio.run(ask("a", "odd")) == [None, None]
