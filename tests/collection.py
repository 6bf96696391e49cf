"""A small folder of notes, and what a collection of it shows."""

import re
import subprocess
from contextlib import contextmanager
from dataclasses import asdict

from benchmarks.common import command
from keyconcept import Collection

FOOTER = "\n\nExported from Zorbex Notebook.\n"
NOTES = {
    "hashing.md": "# Hash tables\nA hash table is a data structure that stores values under keys. "
    "Hash tables need a hash function.",
    "net/dht.md": "# Networks\n## Lookup\nA distributed hash table (DHT) spreads a hash table "
    "over a peer-to-peer network.",
    "net/kademlia.md": "# Kademlia\nKademlia is a DHT for a peer-to-peer network. The DHT finds a node in few steps.",
    "maps.md": "# Hash maps\nA hash map gives constant time. Each hash map has a hash function and a wobbly café.",
    "cells.md": "# Osmosis\nOsmosis is the movement of water across a cell membrane. The cell membrane is thin.",
}


def write_notes(write, folder="notes"):
    return {name: write(f"{folder}/{name}", text + FOOTER) for name, text in NOTES.items()}


def state(db):
    """All that a user can see of a collection."""
    collection = Collection(db)
    with collection.reading() as store:
        assert store.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
    return {
        "documents": [asdict(collection.document(each.id, top_n=None)) for each in collection.documents(limit=10**6)],
        "concepts": collection.concepts(limit=10**6),
        "decisions": collection.decisions(),
    }


@contextmanager
def served(*arguments, environment=None):
    """The address of a real server on loopback."""
    serve = command("serve", "--port", 0, *arguments)
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            yield re.search(r"http://\S+(?=/)", server.stderr.readline())[0]
        finally:
            server.terminate()
