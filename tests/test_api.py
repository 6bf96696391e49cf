import mimetypes
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis.core.control import SkipTest
from schemathesis.specs.openapi.checks import positive_data_acceptance
from starlette.testclient import TestClient

from keyconcept import Collection
from keyconcept.cli import main
from keyconcept.extractor import Extractor
from keyconcept.web import extraction_routes
from keyconcept.web.app import create_app
from keyconcept.web.guard import Policy
from tests.collection import NOTES, write_notes
from tests.documents import column, pdf
from tests.support import EXAMPLE


def app(db=None, **policy):
    return create_app(Extractor(), db and Collection(db), Policy(**policy))


def client(db=None, **policy):
    return TestClient(app(db, **policy), "http://localhost:8000")


@pytest.fixture
def db(run, write):
    write_notes(write)
    run("index", "notes", "--db", "a.db")
    return Path("a.db").resolve()


@pytest.mark.parametrize(("top_n", "options"), [(3, ["--top-n", 3]), ("all", ["--all"])])
def test_the_api_gives_what_the_command_does(run, write, top_n, options):
    documents = [{"id": name, "title": "Notes", "text": text} for name, text in NOTES.items()]
    expected = run("extract", write("a.jsonl", documents), "--format", "jsonl", *options).records
    api = client()
    with ThreadPoolExecutor(4) as threads:
        singly = threads.map(lambda each: api.post("/api/extract", json=each | {"top_n": top_n}).json(), documents)
        assert list(singly) == expected
    assert api.post("/api/extract/batch", json={"documents": documents, "top_n": top_n}).json()["results"] == expected


def test_uploads():
    files = [("a.pdf", pdf([column(["Tidal power"])])), ("bad.docx", b"no"), (str(EXAMPLE), b"Osmosis")]
    found = client().post("/api/extract/files?with_text=true", files=[("files", file) for file in files]).json()
    assert [result["text"] for result in found["results"]] == ["Tidal power", "Osmosis"]
    assert found["results"][0]["concepts"][0]["mentions"][0]["page"] == 1 and "bad.docx" in found["errors"][0]
    assert client().post("/api/extract/files", files={"files": files[1]}).status_code == 400


def test_queued_extractions_do_not_hold_up_a_search(db, monkeypatch):
    release, queued, selector = threading.Event(), threading.Semaphore(0), extraction_routes.selector_for
    monkeypatch.setattr(extraction_routes, "selector_for", lambda top_n: release.wait() and selector(top_n))
    application = app(db)

    @application.middleware("http")
    async def count_requests(request, forward):
        queued.release()
        return await forward(request)

    with TestClient(application, "http://localhost:8000") as api, ThreadPoolExecutor(51) as threads:
        try:
            waiting = [threads.submit(api.post, "/api/extract", json={"text": "Tides"}) for _ in range(50)]
            assert all(queued.acquire(timeout=60) for _ in waiting)
            assert threads.submit(api.get, "/api/search?q=osmosis").result(timeout=60).json()
        finally:
            release.set()
        assert {each.result().status_code for each in waiting} == {200}


def test_scripts_are_served_as_scripts_whatever_the_system_says():
    mimetypes.add_type("text/plain", ".js")
    assert client().get("/static/app.js").headers["content-type"].startswith("text/javascript")


def test_search_and_review(run, db):
    api = client(db)
    assert api.get("/api/search?q=dht").json() == run("search", "dht", "--db", db, "--format", "jsonl").records
    made = api.post("/api/decisions", json={"action": "rename", "concept": "osmosis", "target": "Flow"})
    assert made.status_code == 201 and api.get("/api/concept?name=osmosis").json()["text"] == "Flow"
    assert "Flow" in api.get("/api/export/vocabulary").text
    assert api.delete(f"/api/decisions/{made.json()['id']}").status_code == 200
    assert api.get("/api/concept?name=flow").status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "127.0.0.1:1"}, 200),
        ({"host": "[::1]"}, 200),
        ({"host": "notes.example"}, 200),
        ({"origin": "http://localhost:8000"}, 200),
        ({"host": "other.example"}, 403),
        ({"host": "localhost.other.example"}, 403),
        ({"host": "other.example@localhost"}, 403),
        ({"host": "192.0.2.1"}, 403),
        ({"origin": "http://localhost:9000"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"origin": "https://proxy.example", "sec-fetch-site": "same-origin"}, 200),
        ({"host": "other.example", "sec-fetch-site": "same-origin"}, 403),
    ],
)
def test_hosts_and_origins(headers, status):
    api = client(names=frozenset({"notes.example"}))
    assert api.post("/api/extract", json={"text": ""}, headers=headers).status_code == status


def test_beyond_loopback_a_token_is_needed(run, db):
    assert run("serve", "--host", "192.0.2.1").status == 2
    api = client(db, token="secret")
    tokens = [{}, {"authorization": "Bearer wrong"}, {"authorization": "Bearer secret"}]
    assert [api.get("/api/documents", headers=headers).status_code for headers in tokens] == [401, 401, 200]
    assert api.get("/api/page/progress").status_code == api.post("/api/page/tags").status_code == 401
    assert api.get("/").status_code == api.get("/api/health").status_code == 200


def test_no_request_reads_a_file(write, db):
    secret, api = write("secret.txt", "Tidal power"), client(db)
    addresses = [
        f"/api/document?id={secret}",
        "/api/document?id=../secret.txt",
        "/static/%2e%2e/app.py",
        f"/static/{secret}",
    ]
    assert {api.get(address).status_code for address in addresses} == {404}
    included = write("chapter.tex", "Tidal power")
    upload = (str(included.with_name("a.tex")), rb"Osmosis \input{chapter}")
    answer = api.post("/api/extract/files?with_text=true", files={"files": upload})
    assert "Osmosis" in answer.text and "Tidal" not in answer.text


def test_the_size_limit_holds_without_a_stated_length():
    api, body = client(max_request_bytes=50), b'{"text": "' + b"x" * 60 + b'"}'
    for content in (body, iter([body[:30], body[30:]])):
        answer = api.post("/api/extract", content=content, headers={"content-type": "application/json"})
        assert answer.status_code == 413 and "limit of 50" in answer.text


@pytest.fixture(scope="module")
def api_schema(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    (folder / "a.md").write_text(NOTES["hashing.md"])
    with pytest.raises(SystemExit):
        main(["index", str(folder), "--db", str(folder / "a.db")])
    return schemathesis.openapi.from_asgi("/openapi.json", app(folder / "a.db", names=frozenset({"testserver"})))


def test_the_api_keeps_to_its_schema(api_schema):
    operations = [found.ok() for found in api_schema.get_all_operations()]
    assert len(operations) == 14
    for operation, mode in product(operations, schemathesis.GenerationMode):

        @given(operation.as_strategy(generation_mode=mode))
        @settings(max_examples=12, suppress_health_check=list(HealthCheck))
        def check(case):
            # A well-formed upload may be no document, and a well-formed decision may make no sense.
            case.call_and_validate(excluded_checks=[positive_data_acceptance])

        with suppress(Unsatisfiable, SkipTest):  # some operations take nothing that could be wrong
            check()
