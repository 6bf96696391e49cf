"""`keyconcept mcp`, through the SDK's own client."""

import asyncio
import shutil

from mcp import Client, StdioServerParameters

from benchmarks.common import command
from keyconcept import Collection
from keyconcept.integrations.mcp import server_for
from tests.collection import write_notes
from tests.support import FIXTURES


def answers(server, calls):
    async def ask():
        async with Client(server) as client:
            return (await client.list_tools()).tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(ask())


def test_a_client_extracts_searches_and_looks_up(write, tmp_path):
    write_notes(write)
    Collection(db := tmp_path / "notes.db").index(tmp_path / "notes")
    program, *arguments = map(str, command("mcp", "--db", db))
    calls = [
        ("extract", {"text": "A **hash table** needs a hash function.", "format": "markdown"}),
        ("search", {"query": "osmosis"}),
        ("concept", {"name": "hash tables"}),
        ("similar", {"id": "net/dht.md", "limit": 1}),
        ("extract", {"text": str(write("secret.md", "A wombat burrow."))}),
        ("concept", {"name": "no such thing"}),
        ("search", {"query": "osmosis", "limit": 0}),
    ]
    tools, results = answers(StdioServerParameters(command=program, args=arguments), calls)
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == {
        "extract",
        "search",
        "concept",
        "similar",
    }
    extracted, found, concept, similar, of_path = (each.structured_content for each in results[:5])
    assert "hash table" in [each["text"] for each in extracted["concepts"]]
    assert found["hits"][0]["id"] == "cells.md" and found["hits"][0]["passage"]["heading"] == "Osmosis"
    assert "stores values" in concept["definition"]["passage"]["text"] and concept["related"]
    assert [each["id"] for each in similar["documents"]] == ["net/kademlia.md"]
    assert "wombat" not in str(of_path)
    assert results[5].is_error and "no such thing" in results[5].content[0].text and results[6].is_error


def test_an_old_collection_is_served_and_left_as_it_is(tmp_path):
    before = shutil.copy(FIXTURES / "collection-v2.db", tmp_path / "old.db").read_bytes()
    _, (result,) = answers(server_for(tmp_path / "old.db"), [("search", {"query": "hash table"})])
    assert result.structured_content["hits"] and (tmp_path / "old.db").read_bytes() == before


def test_a_missing_collection_is_named_at_once(run):
    ran = run("mcp", "--db", "nowhere.db")
    assert ran.status == 1 and "nowhere.db: no such collection" in ran.err
