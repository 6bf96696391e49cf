import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from keyconcept import progress
from tests.support import EXAMPLE


def concepts(ran):
    return [concept["text"] for concept in ran.records[0]["concepts"]]


def test_json_lines_record(run, write):
    write("sets.md", "# Sets\n## Counting\nAn infinite set never ends. We count infinite sets.")
    exclude = ["--exclude", write("exclude.txt", "counting\nset")]
    (record,) = run("extract", "sets.md", "--format", "jsonl", "--top-n", 1, *exclude).records
    assert 0 < record["concepts"][0].pop("score") <= 1
    assert record == {
        "id": "sets.md",
        "title": "Sets",
        "language": "en",
        "concepts": [
            {
                "text": "infinite set",
                "key": "infinite set",
                "in_title": False,
                "aliases": ["infinite sets"],
                "vocabulary_id": None,
                "mentions": [
                    {"start": 22, "end": 34, "text": "infinite set", "heading": "Counting"},
                    {"start": 56, "end": 69, "text": "infinite sets", "heading": "Counting"},
                ],
            }
        ],
    }


def test_each_option_changes_the_output(run, write):
    def extract(*options):
        return run("extract", EXAMPLE, "--format", "jsonl", *options)

    usual = concepts(extract())
    assert len(usual) == 10
    assert concepts(extract("--top-n", 2)) == usual[:2]
    assert len(concepts(extract("--all"))) > 10
    assert usual[0] not in concepts(extract("--exclude", write("exclude.txt", usual[0].upper())))
    assert extract("--with-text").records[0]["text"] == EXAMPLE.read_bytes().decode()
    assert "limit of 9." in extract("--max-chars", 9).err
    assert "limit of 9 bytes" in extract("--max-file-bytes", 9).err


@pytest.mark.parametrize(
    ("options", "data", "title"),
    [
        ([], b"Tidal power", ""),
        (["--stdin-format", "markdown"], b"# Tidal power", "Tidal power"),
        (["--stdin-format", "jsonl"], b'{"title": "It", "text": "Tidal power"}', "It"),
    ],
)
def test_standard_input(run, options, data, title):
    ran = run("extract", "-", "--format", "jsonl", *options, stdin=data)
    assert (concepts(ran), ran.records[0]["title"]) == (["Tidal power"], title)


def test_bad_inputs_are_named_and_the_rest_is_processed(run, write):
    write("binary.txt", bytes(range(256)))
    write("lines.jsonl", '{"id": "a", "text": "Tidal power"}\n{oops\n')
    write("empty.txt", "")
    ran = run("extract", "missing.txt", "binary.txt", "lines.jsonl", "empty.txt", "--format", "jsonl")
    assert ran.status == 1
    assert [(record["id"], len(record["concepts"])) for record in ran.records] == [("a", 1), ("empty.txt", 0)]
    assert [line.split(": ")[1] for line in ran.err.splitlines()] == [
        "missing.txt",
        "binary.txt",
        "lines.jsonl:2",
        "empty.txt",
    ]


@pytest.mark.parametrize(
    "options",
    [
        ["--all", "--top-n", 3],
        ["--top-n", 0],
        ["--with-text"],
        ["--format", "xml"],
        ["--stdin-format", "jsonl"],
        ["-o", "a.txt"],
    ],
)
def test_wrong_usage_exits_2(run, write, options):
    path = write("a.txt", "Tidal power")
    assert run("extract", "a.txt", *options).status == 2
    assert path.read_text() == "Tidal power"


def test_output_never_replaces_or_joins_the_input(run, write):
    note = write("notes/a.md", "Tidal power")
    assert run("extract", "notes", "-o", "notes/out.jsonl").status == 2
    with note.open() as stdin:
        ran = subprocess.run([sys.executable, "-m", "keyconcept", "extract", "-", "-o", note], stdin=stdin, check=False)
    assert (ran.returncode, note.read_text()) == (2, "Tidal power")


def test_json_lines_read_as_text_get_a_hint(run):
    assert "--stdin-format jsonl" in run("extract", "-", stdin=b'{"text": "Tidal power"}').err


def test_the_output_file_implies_the_format_and_survives_a_failed_run(run):
    assert run("extract", EXAMPLE, "-o", "out.jsonl").out == ""
    assert run("extract", "missing.txt", "-o", "out.jsonl").status == 1
    assert json.loads(Path("out.jsonl").read_text())["title"] == "Hash tables"
    assert [path.name for path in Path().iterdir()] == ["out.jsonl"]
    assert "nowhere/out.csv: cannot be written" in run("extract", EXAMPLE, "-o", "nowhere/out.csv").err


def test_text_stays_text(run, write):
    title = '=cmd|"x",\x1b[31m\u2028\ud800'
    write("a.jsonl", [{"id": "@id", "title": title, "text": "Tidal power"}])
    row = next(row for row in csv.DictReader(io.StringIO(run("extract", "a.jsonl", "--format", "csv").out)))
    assert (row["id"], row["title"][:10]) == ("'@id", '\'=cmd|"x",')
    assert "\x1b" not in run("extract", "a.jsonl").out
    assert run("extract", "a.jsonl", "--format", "jsonl").records[0]["title"] == title


def test_a_closed_pipe_is_no_error_to_report(write):
    path = write("a.jsonl", [{"text": "Tidal power"}] * 5000)
    command = [sys.executable, "-m", "keyconcept", "extract", path, "--format", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"Tidal power" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("on_terminal", [True, False])
def test_progress_shows_on_a_terminal_only(capsys, monkeypatch, on_terminal):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert list(progress.track(range(5), "Counting", 5)) == [0, 1, 2, 3, 4]
    assert ("Counting" in capsys.readouterr().err) == on_terminal
