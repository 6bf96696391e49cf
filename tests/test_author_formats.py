"""Slides, LaTeX, reStructuredText, AsciiDoc, Org, MDX, notebooks and SBV captions."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keyconcept
from keyconcept import InputError, readers
from keyconcept.readers.parsed import ReadOptions
from tests.documents import marked, presentation, slide_shape
from tests.support import eligible

RANGE_KINDS = ("skipped", "markup", "headings", "bold", "italic", "links", "list_items", "terms", "descriptions")


@pytest.fixture
def read(write):
    return lambda name, data, **options: next(keyconcept.read(write(name, data), **options))


SAME_DOCUMENT = {
    "a.tex": r"""\documentclass{book}\usepackage[utf8]{inputenc}
\newcommand{\Term}[1]{\emph{#1}\index{#1}}
\title{Rivers}\author{Ada}
\begin{document}\maketitle
\chapter{Rivers}\label{ch:rivers}
\section*[Short]{Deltas}
A \Term{flood plain} is % a remark
{\bfseries flat}, says \href{http://example.org/a%20b}{the atlas} of \verb|maps|.
\begin{itemize}[noitemsep]\item Sand\end{itemize}
\begin{description}\item[Levee] A bank.\end{description}
\begin{verbatim}
run()
\end{verbatim}
\end{document}
Scraps""",
    "a.rst": """.. _rivers:

======
Rivers
======

:Author: Ada

Deltas
------

.. index:: single: delta

A :dfn:`flood plain` is
**flat**, says `the atlas <http://example.org>`_ of :func:`~maps`.

.. a remark
   on two lines

- Sand

Levee : noun
    A bank.

.. code-block:: python
   :linenos:

   run()
""",
    "a.org": """:PROPERTIES:
:ID: 64f1a2b3
:END:
#+author: Ada
* Rivers                                    :water:
** TODO [#A] Deltas [1/2]
SCHEDULED: <2024-03-02 Sat>
# a remark
A /flood plain/ is
*flat*, says [[https://example.org][the atlas]] of ~maps~.

- [ ] Sand
- Levee :: A bank.

#+begin_src python :results output
run()
#+end_src
** Scraps :noexport:
*** More scraps
* COMMENT Scraps
""",
    "a.adoc": """= Rivers
Ada Example <ada@example.org>
:book: the atlas

[[deltas]]
== Deltas

// a remark
A _flood plain_(((plain))) is
*flat*, says https://example.org[{book}] of `maps`.

ifdef::draft[]
Scraps
endif::[]

* Sand

Levee:: A bank.

[source,python]
----
run()
----
""",
}


@pytest.mark.parametrize("name", SAME_DOCUMENT)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_one_document_in_four_formats(read, name, line_end):
    document = read(name, SAME_DOCUMENT[name].replace("\n", line_end))
    sentence = "A flood plain is flat, says the atlas of maps."
    assert document.title == "Rivers"
    assert document.text.split("\n\n") == ["Rivers", "Deltas", sentence, "Sand", "Levee", "A bank.", "run()"]
    assert {kind: marked(document, kind) for kind in RANGE_KINDS} == {
        **{"skipped": ["maps", "run()"], "markup": [], "headings": ["Rivers", "Deltas"]},
        **{"bold": ["flat"], "italic": ["flood plain"], "links": ["the atlas"]},
        **{"list_items": ["Sand"], "terms": ["Levee"], "descriptions": ["A bank."]},
    }


@pytest.mark.parametrize(
    ("name", "source", "paragraphs"),
    [
        ("a.tex", r"G\"{o}del's na\"{\i}ve Stra\ss e---``5\%''~off", ["Gödel's naïve Straße—“5%” off"]),
        ("a.tex", r"A hash\footnote{Or \emph{map}.} table.", ["A hash table.", "Or map."]),
        ("a.tex", r"If $G$ is \[x\] see \cite[p.~3]{knuth}", ["If $G$ is $$x$$ see [knuth]"]),
        ("a.tex", r"\begin{tabular}{ll}sand & silt \\ clay\end{tabular}", ["sand", "silt", "clay"]),
        ("a.tex", r"\begin{frame}<2>[t]{Tides}\only<1>{Ebb}\end{frame}", ["Tides", "Ebb"]),
        ("a.tex", r"\textcolor{red}{Sand} \unknown[a=b]{silt}\iffalse no\fi", ["Sand silt"]),
        ("a.tex", r"\def\loop{\loop\loop}\loop Sand \label{never closed", ["Sand never closed"]),
        ("a.tex", "\\[5\\% % Secret\n\\]", ["$$5\\% $$"]),
        ("a.rst", ".. math::\n\n   x % Secret", ["x"]),
        ("a.tex", "It costs $5.\n\nSand $x$", ["It costs 5.", "Sand $x$"]),
        ("a.rst", ".. note:: Sand\n   drifts.\n\n.. own-directive::\n   :flag:\n\n   Silt", ["Sand drifts.", "Silt"]),
        (
            "a.rst",
            "The |sea| [#]_ tide_::\n\n  run()\n\n.. |sea| replace:: *North* Sea",
            ["The North Sea tide:", "run()"],
        ),
        ("a.rst", "+----+----+\n| a  | c  |\n| b  |    |\n+----+----+", ["a b", "c"]),
        ("a.rst", "==== ====\nsand silt\n==== ====", ["sand", "silt"]),
        ("a.adoc", "NOTE: A <<d,delta>>footnote:[Or fan.] grows.\n\nimage::a.png[Map]", ["A delta grows.", "Or fan."]),
        (
            "a.adoc",
            '.Soils\n[cols="1,1"]\n|===\n|sand a|silt\n|===\n\n====\nClay\n====',
            ["Soils", "sand", "silt", "Clay"],
        ),
        ("a.adoc", 'A ((("tides (sea)", "1) neap")))((("a_b", id="x_1")))((tide (sea))) turns', ["A tide (sea) turns"]),
        ("a.adoc", "indexterm:[a, b]A (((x,\ny)))((*neap* tide)) is (very (low))", ["A neap tide is (very (low))"]),
        (
            "a.org",
            "#+TODO: IDEA(i) | GONE\n* IDEA Sand\n:LOGBOOK:\n- Note\n:END:\n:OWN:\nSilt\n:END:",
            ["Sand", "Silt"],
        ),
        (
            "a.org",
            "#+begin_quote\nSand[fn:: Or /grit/.] drifts[fn:1]\n#+end_quote\n[fn:1] Far",
            ["Sand drifts", "Or grit.", "Far"],
        ),
        ("a.org", "#+CAPTION: Soils\n| sand | silt |\n|---+---|\n#+TBLFM: $1=2", ["Soils", "sand", "silt"]),
        ("a.org", "#+BEGIN_SRC c\nSand\n* Silt\n#+END_SRC", ["Sand", "Silt"]),
        ("a.org", r"Caf\eacute{} and/or a/b, 2*3*4 <<here>>in [[Deltas]]", ["Café and/or a/b, 2*3*4 in Deltas"]),
        ("a.html", "<p>葉の<ruby>光<rp>(<rt>こう<rp>)<rb>合<rt>ごう</rt>\n  成<rtc><rt>sei</ruby>は", ["葉の光合成は"]),
        ("a.adoc", "C++ and C++, snake_case_name, std::map", ["C++ and C++, snake_case_name, std::map"]),
    ],
)
def test_markup_becomes_what_a_reader_sees(read, name, source, paragraphs):
    assert read(name, source).text.split("\n\n") == paragraphs


@pytest.mark.parametrize(
    ("name", "source"),
    [
        (
            "a.adoc",
            'ifeval::["{who}" == "teacher"]\nSecret\nendif::[]\nifeval::["{who}" != "teacher"]\nSand\nendif::[]',
        ),
        ("a.adoc", ":level: 2\nifeval::[{level} > 10]\nSecret\nendif::[]\nifeval::[{level} <= 2]\nSand\nendif::[]"),
        ("a.adoc", "ifeval::[{unset} > 1]\nifdef::sp[]\nSecret\nendif::[]\nSecret\nendif::[]\nSand"),
        ("a.adoc", ":key: false\nifeval::[{key} == true]\nSecret\nendif::[]\nifdef::backend-html5[Sand]"),
        ("a.adoc", ":key:\n:key!:\n----\nifdef::key[]\nSecret\nendif::[]\nSand\n----"),
        ("a.rst", ".. only:: html and solutions\n\n   Secret\n\n.. only:: not (draft or key)\n\n   Sand"),
        ("a.rst", ".. ifconfig:: answers\n\n   Secret\n\n.. todo:: Secret\n\n.. only:: latex\n\n   Sand"),
        ("a.org", "#+EXCLUDE_TAGS: key\nSand\n#+begin_comment\nSecret\n#+end_comment\n* Secret :key:\nSecret"),
        ("a.org", "Sand\n#+begin_src sh :exports none\nSecret\n#+end_src\n#+begin_export html\nSecret\n#+end_export"),
    ],
)
def test_what_would_not_be_published_is_left_out(read, name, source):
    assert read(name, source).text == "Sand"


def test_a_sphinx_glossary(read):
    document = read("a.rst", ".. glossary::\n   :sorted:\n\n   delta\n   fan\n      Land.\n\n      It grows.\n\nEnd.")
    assert (marked(document, "terms"), marked(document, "descriptions")) == (["delta", "fan"], ["Land.", "It grows."])


INCLUDES = {".tex": "\\input{%s}\n\n", ".rst": ".. include:: %s\n\n", ".adoc": "include::%s[]\n\n"}
INCLUDES |= {".asc": INCLUDES[".adoc"], ".org": '#+INCLUDE: "%s"\n\n'}


@pytest.mark.parametrize("suffix", INCLUDES)
def test_an_include_never_leaves_the_folder(write, tmp_path, suffix):
    secret = write(f"secret{suffix}", "Secret")
    write(f"book/parts/one{suffix}", "Sand\n")
    write("book/.env", "Secret")
    (tmp_path / f"book/link{suffix}").symlink_to(secret)
    refused = [f"../secret{suffix}", secret, f"link{suffix}", ".env", f"main{suffix}", f"missing{suffix}"]
    main = write(f"book/main{suffix}", "".join(INCLUDES[suffix] % name for name in [f"parts/one{suffix}", *refused]))
    with pytest.warns(UserWarning) as caught:
        assert [document.text for document in keyconcept.read(main)] == ["Sand"]
    causes = ["outside"] * 3 + ["hidden", "includes itself", "no such file"]
    assert all(cause in str(warning.message) for cause, warning in zip(causes, caught, strict=True))


@pytest.mark.parametrize("suffix", INCLUDES)
def test_only_sources_of_the_same_format_are_included(write, tmp_path, suffix):
    refused = ["diary.txt", "logins", "notes.md", "other.rst" if suffix != ".rst" else "other.tex"]
    for name in refused:
        write(name, "Secret")
    (tmp_path / f"link{suffix}").symlink_to("diary.txt")
    main = write(f"main{suffix}", "Sand\n\n" + "".join(INCLUDES[suffix] % name for name in [*refused, f"link{suffix}"]))
    with pytest.warns(UserWarning, match="only source files of the same format") as caught:
        assert [document.text for document in keyconcept.read(main)] == ["Sand"]
    assert len(caught) == 5


@pytest.mark.filterwarnings("ignore:.*does not include")
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.tex", r"\input diary.txt \include{diary.txt}\subfile{diary.txt}\import{./}{diary.txt}"),
        ("a.tex", r"\def\file#1{\input{#1.txt}}\file{diary}\loadglsentries{diary.txt}"),
        ("a.tex", r"\lstinputlisting[firstline=1]{diary.txt}\verbatiminput{diary.txt}\inputminted{text}{diary.txt}"),
        ("a.rst", ".. literalinclude:: diary.txt\n\n.. include:: diary.txt\n   :literal:"),
        ("a.rst", ".. raw:: html\n   :file: diary.txt\n\n.. csv-table::\n   :file: diary.txt"),
        (
            "a.adoc",
            ":kind: txt\ninclude::diary.{kind}[lines=1]\n\n----\ninclude::diary.txt[]\n----\ninclude::key.asc[]",
        ),
        ("a.org", '#+INCLUDE: "diary.txt" example\n#+SETUPFILE: diary.txt\n#+INCLUDE: "diary.txt::*Secret"'),
    ],
)
def test_no_way_of_including_reaches_another_file(read, write, name, source):
    write("diary.txt", "* Secret")
    write("key.asc", "-----BEGIN PGP PRIVATE KEY BLOCK-----\n\nSecret")
    text = read(name, f"Sand\n\n{source}").text
    assert text.startswith("Sand") and "Secret" not in text


def test_pgp_armour_is_no_asciidoc(write, tmp_path):
    key = write("key.asc", "pub rsa3072\n\n-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nmQGNBF")
    write("book.asc", "= Sand")
    assert [document.title for document in keyconcept.read(tmp_path)] == ["Sand"]
    with pytest.raises(InputError, match="PGP key"):
        list(keyconcept.read(key))


@pytest.mark.parametrize("suffix", INCLUDES)
def test_in_a_folder_an_included_file_counts_once(write, tmp_path, suffix):
    write(f"a-part{suffix}", "Sand\n")
    write(f"other{suffix}", "Clay\n")
    main = write(f"sub/main{suffix}", "Silt\n\n" + INCLUDES[suffix] % f"../a-part{suffix}")
    assert [document.text for document in keyconcept.read(tmp_path)] == ["Clay", "Silt\n\nSand"]
    assert [entry.document.text for entry in readers.folder_file_entries(str(main), ReadOptions())] == ["Silt"]


def test_an_upload_includes_nothing(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("secret.tex", "Secret")
    with pytest.warns(UserWarning, match="only a file in a folder"):
        (entry,) = readers.open_file_entries(io.BytesIO(rb"Sand \input{secret}"), "a.tex", ReadOptions())
    assert entry.document.text == "Sand"


def test_includes_count_towards_the_limit(read, write):
    write("part.tex", "%" * 400)
    with pytest.raises(InputError, match="with its includes: 1,200 characters is over the limit"):
        read("a.tex", r"\input{part}" * 3, max_chars=1000)


def test_an_include_may_take_part_of_a_file(read, write):
    for suffix in (".adoc", ".rst"):
        write(f"part{suffix}", "Sand\n// tag::b[]\nSilt\n// end::b[]\nClay\n")
    assert read("a.adoc", "include::part.adoc[tag=b]\n\ninclude::part.adoc[lines=5..]").text == "Silt\n\nClay"
    assert (
        read("a.adoc", "include::part.adoc[tags=**;!b]\n\ninclude::part.adoc[tag=!*]").text == "Sand Clay\n\nSand Clay"
    )
    assert read("a.adoc", "include::part.adoc[tag=*]").text == "Silt"
    assert read("a.rst", ".. include:: part.rst\n   :start-after: end::b[]\n").text == "Clay"
    write("part.org", "* Sand\n** Silt\n:PROPERTIES:\n:CUSTOM_ID: b\n:END:\n* Clay\n")
    assert read("a.org", '#+INCLUDE: "part.org::*Sand"\n#+include: part.org::#b').text == "Sand\n\nSilt\n\nSilt"
    assert read("a.org", '#+INCLUDE: "part.org" :lines "6-"').text == "Clay"


def test_slides_with_numbers_and_notes(read):
    styled = '<a:r><a:t>A </a:t></a:r><a:r><a:rPr i="1"/><a:t>delta</a:t></a:r>'
    second = slide_shape("body", styled, "Sand") + slide_shape("title", "Mouths") + slide_shape("ftr", "Acme")
    notes = slide_shape("body", "Silt settles.") + slide_shape("sldNum", "2")
    document = read("a.pptx", presentation([(slide_shape("ctrTitle", "Rivers"), ""), (second, notes)], first_number=0))
    assert (document.title, document.text) == ("Rivers", "Rivers\n\nMouths\n\nA delta\n\nSand\n\nSilt settles.")
    assert (marked(document, "italic"), marked(document, "list_items")) == (["delta"], ["A delta", "Sand"])
    place = document.layout.landmark_at(document.text.index("Silt"))
    assert (place.heading, place.page, place.page_label) == ("Mouths", 2, "1")


def test_mdx(read):
    source = """import {
  Tabs } from '@theme/Tabs';

<Tabs label="a > b" onPick={(item) => {
  choose(item)

}}>
    sand {props.count} {/* remark */}
</Tabs>

`{` silt

```js
<Unclosed {
```

clay"""
    assert eligible(read("a.mdx", source)) == {"sand", "silt", "clay"}


def test_a_notebook(read):
    cells = [
        {"cell_type": "markdown", "source": ["# Rivers\n", "A *delta*.\n", "```\n", "unclosed"]},
        {"cell_type": "code", "source": "# remark\nplot(site)", "outputs": [{"text": "printed"}]},
        {"cell_type": "markdown", "source": "sand"},
        {"cell_type": "markdown", "source": "secret", "metadata": {"tags": ["remove-cell"]}},
    ]
    document = read("a.ipynb", json.dumps({"cells": cells}))
    assert (document.title, marked(document, "italic")) == ("Rivers", ["delta"])
    assert eligible(document) == {"Rivers", "delta", "sand"}
    assert "printed" not in document.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ipynb", "{\n", "a.ipynb:2: not a notebook"),
        ("a.ipynb", '{"cells": [5]}', "not a notebook"),
        ("a.pptx", "Not what it claims to be.", "not a PowerPoint file"),
        ("a.eml", "Just words", "not an e-mail message"),
    ],
)
def test_damaged_files_say_so(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_sbv_captions(read):
    document = read(
        "a.sbv", "0:00:01.500,0:00:03.000\nthe <i>flood[br]plain</i>\n\n0:01:00.000,0:01:02.000\n>> Deltas\n"
    )
    assert (document.text, marked(document, "italic")) == ("the flood plain\n\nDeltas", ["flood plain"])
    assert [landmark.time for landmark in document.layout.landmarks] == [1.5, 60]


PIECES = [*"\\{}[]$%&*_`|:<>#+ \n", "\n\n", "word", "- ", "::", "----\n", "====\n", ".. note:: ", "<b>", "</b>", "<li>"]
PIECES += [r"\emph{", r"\item[", r"\begin{description}", r"\end{description}", r"\footnote{", r"\section{", r"\def\a"]
PIECES += [r"\iffalse ", r"\else ", r"\fi ", r"\gls{", r"\index{", "(((", ")))", "key:: ", "<!--", "%%", "> ", "Hi,\n"]


@pytest.mark.parametrize("suffix", [".tex", ".rst", ".adoc", ".org", ".mdx", ".md", ".html", ".vtt", ".eml"])
@given(pieces=st.lists(st.sampled_from(PIECES), min_size=10, max_size=60))
def test_any_source_gives_ranges_in_order_and_apart(suffix, pieces):
    opening = {".vtt": "00:01.0 --> 00:02.0\n", ".eml": "Subject: a\n\n"}.get(suffix, "")
    source = io.BytesIO(f"{opening}word {''.join(pieces)}".encode())
    (entry,) = readers.open_file_entries(source, f"a{suffix}", ReadOptions())
    layout = entry.document.layout
    for ranges in [*(getattr(layout, kind) for kind in RANGE_KINDS), sorted(layout.skipped + layout.markup)]:
        offsets = [0, *(offset for span in ranges for offset in span), len(entry.document.text)]
        assert offsets == sorted(offsets)
