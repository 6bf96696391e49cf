"""Files as they are found in the wild lose no text, and their machinery yields no concepts."""

import gzip
import io

import docx
import pytest

import keyconcept
from keyconcept import InputError
from keyconcept.readers.vocabulary import read_vocabulary
from tests.documents import FILLER, column, marked, pdf, word_xml
from tests.support import eligible


@pytest.fixture
def read(write):
    return lambda name, data, **options: next(keyconcept.read(write(name, data), **options))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["The reaction A→B follows Michaelis–Menten kinetics.", "plain " * 50_000 + "café"])
def test_utf8_with_few_rare_characters(read, text):
    assert read("a.txt", text).text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Öğrenciler ışığın kırılmasını İstanbul'da öğrendi.", "cp1254"),
        ("Хеш-таблица хранит значения по ключам.", "cp1251"),
        ("Хеш-таблица хранит значения по ключам.", "koi8-r"),
        ("ハッシュテーブルはキーで値を格納する。", "cp932"),
        ("ハッシュテーブルはキーで値を格納する。", "euc-jp"),
    ],
)
def test_code_pages_are_read_and_the_guess_is_reported(read, text, encoding):
    with pytest.warns(UserWarning, match=r"a.txt:2: byte \d+ \(0x..\) is not UTF-8, so the file is read as"):
        assert read("a.txt", f"1\n{text}".encode(encoding)).text == f"1\n{text}"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("text", "encoding"), [("gęś", "iso-8859-2"), ("東京", "shift_jis"), ("été", "iso-8859-1")])
def test_a_page_is_read_as_it_declares(read, text, encoding):
    assert read("a.html", f'<meta charset="{encoding}"><p>{text}'.encode(encoding)).text == text


def test_an_undecodable_byte_is_reported_with_its_place(write, read):
    with pytest.raises(InputError, match=r"a.txt:2: byte 9 \(0xC3\) is not valid utf-8"):
        read("a.txt", "café\nolé".encode()[:-1])
    table = b"text\n" + (b"word " * 2000 + b"\n") * 120 + b"caf\xe9 au lait\n"
    with pytest.raises(InputError, match=r"a.csv:122: the byte 0xE9 in column 4"):
        list(keyconcept.read(write("a.csv", table)))


@pytest.mark.parametrize("depth", [12, 100])
@pytest.mark.parametrize("nested", [lambda n: "\t" * n + "- point", lambda n: ">" * (n + 1) + " point\n"])
def test_deep_nesting_loses_nothing(read, depth, nested):
    source = "\n".join(map(nested, range(depth))) + ", deepest\n\nmeadow"
    assert {"deepest", "meadow"} <= eligible(read("a.md", source))


@pytest.mark.parametrize(
    ("source", "phrases"),
    [
        ("> [!note]- Key\n> enzyme", {"Key", "enzyme"}),
        ('!!! note "Key"\n    enzyme\n\n    meadow', {"Key", "enzyme", "meadow"}),
        (":::tip Key\nenzyme\n:::\n\n::: {.callout-note}\nmeadow\n:::", {"Key", "enzyme", "meadow"}),
        ("````{note}\nenzyme\n```python\ncode\n```\n````\n\nmeadow", {"enzyme", "meadow"}),
        ("osmosis ^k7f3qz\n\n- [x] diffusion ^def-1\n\n^alone", {"osmosis", "diffusion"}),
        ("<%*\nconst title\n\n# let x\n-%>\n---\nauthor: someone\n---\nprose <% tp.file.cursor() %>", {"prose"}),
        ("```\n<%\n```\nprose\n\n```\n%>\n```", {"prose"}),
        ("<!-- " + "remark " * 1000 + "\n\nmore --> prose", {"prose"}),
        ("left $$\nx\n$$\n\nright\n\n$$\ny\n$$", {"left", "right"}),
        ("tags:: a, b\n\n- type:: [[book]]\n  id:: 64f1\n\t- enzyme\n\t  background-color:: red", {"enzyme"}),
        ("**Due Date**:: May\nRating::5\n\nenzyme [mood:: calm], (kind:: meadow)", {"enzyme", "meadow"}),
        ("summary:: it is to be an enzyme\n\nstd::vector", {"enzyme", "std", "vector"}),
        ("- DONE [#A] enzyme\n  SCHEDULED: <2024-03-02 Sat>\n  :LOGBOOK:\n  CLOCK: [Sat]\n  :END:", {"enzyme"}),
        ("- #+BEGIN_QUERY\n  {:title x}\n\n  query\n  #+END_QUERY\n- #+BEGIN_TIP\n  enzyme\n  #+END_TIP", {"enzyme"}),
        ("r[items.fn]\n# enzyme\n\n> r[items.fn-body]\n> meadow :numref:`sec`", {"enzyme", "meadow"}),
        (r"\noindent red\index{a!b@\emph{c}} \textcolor{blue}{fox}, \citep[p.~2]{key}", {"red", "fox", "red fox"}),
        (r"enzyme \@ref(fig:plot) [@knuth; @lamport] (ref:caption) @fig-map \LaTeX", {"enzyme"}),
        ("\\begin{align*}\nrate\n\n- sum\n\\end{align*}\n\n\\begin{center}\nenzyme\n\\end{center}", {"enzyme"}),
        ("```{lemma, name='Own {x}'}\nenzyme\n```\n\n```{solution, echo=FALSE}\nkey\n```\n```{r}\nx\n```", {"enzyme"}),
        (
            "import Tabs from 'tabs'\nexport const a = {\n\n  key: `}\n\ntext`,\n}\n\nenzyme\nexport",
            {"enzyme", "export", "enzyme export"},
        ),
        ("<ruby>enzyme<rp>(</rp><rt>reading</rt><rp>)</rp></ruby>", {"enzyme"}),
        ("enzyme, %% 50% secret %% %%secret\n\nsecret%%\n\nmeadow <!-- secret\n\nsecret -->", {"enzyme", "meadow"}),
        ("`<!--` enzyme, 5%% of `%%`\n\nmeadow `-->`\n\n% secret\n\n<!-- secret\n\nsecret", {"enzyme", "meadow"}),
        (
            "enzyme {%- comment -%}secret{% endcomment %}{% if false %}secret{% else %}meadow{% endif %}",
            {"enzyme", "meadow"},
        ),
        ('<div hidden>\n<div>secret</div>\n\nsecret</div>\n\n<p title="a hidden b">enzyme</p>', {"enzyme"}),
        ('enzyme <span style="display: none">secret</span><template>secret</template>', {"enzyme"}),
        ("::: {.content-hidden}\n::: note\nsecret\n:::\nsecret\n:::\n\nenzyme", {"enzyme"}),
        ('::: {.content-hidden when-format="pdf"}\nenzyme\n:::', {"enzyme"}),
        ("设$\\alpha + \\mathbf{beta}$", set()),
        ("rate \\(\\alpha\\), \\(aside\\)", {"rate", "aside"}),
        (
            "---\nexcalidraw-plugin: parsed\n---\n==⚠ Switch to VIEW ⚠== Decompress\n\n# Excalidraw Data\n\n"
            "## Text Elements\nrain ^Xk29fLq1\n\n## Embedded Files\nab12: [[photo.png]]\n",
            {"rain"},
        ),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_machinery_of_notes_yields_nothing(read, source, phrases, line_end):
    assert eligible(read("a.md", source.replace("\n", line_end))) == phrases


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("comment", ["<!-- a\nb -->", "<!-- a\n\nb\n\n  c -->", "<span hidden>a\n\nb</span>"])
def test_a_comment_over_several_lines_is_one_stretch(read, comment, line_end):
    comment = comment.replace("\n", line_end)
    assert marked(read("a.md", f"enzyme {comment} meadow"), "skipped") == [comment]


def test_template_code_is_no_title(read):
    assert read("a.md", "---\ntitle: <% tp.file.title %>\n---\n# {{title}}\n\nprose").title == ""


@pytest.mark.parametrize(
    "long_block",
    [
        "```\n" + "code\n\n" * 1200 + "```\n",
        "```\n" + "code\n" * 998 + "```\n",
        "- prose\n\n  ```\n" + "  code\n" * 1200 + "  ```\n",
        "- prose\n" + "\n    prose\n" * 1200 + "\n    forest\n",
        "prose.\n\n" * 499 + "```\ncode\n\ncode\n```\n",
        "<script>\n" + "code\n" * 1200 + "</script>\n",
    ],
    ids=range(6),
)
def test_markdown_is_the_same_wherever_a_window_ends(read, long_block):
    phrases = eligible(read("a.md", f"{long_block}\nmeadow"))
    assert phrases - {"prose"} == {"meadow"} | ({"forest"} if "forest" in long_block else set())


@pytest.mark.parametrize(
    ("markup", "paragraphs"),
    [
        ('<div aria-hidden="true">Seen <i class="material-icons" aria-hidden="true">menu</i></div>', ["Seen"]),
        ('<div id="related-work">Ours</div><div class="social-capital">Ties</div>', ["Ours", "Ties"]),
        ('<div id="cookies"><h2>Cookies</h2>Tokens</div>', ["Cookies", "Tokens"]),
        ('<div id="related-posts">More</div><div class="sd-social">Like</div><div id="comments">First</div>', []),
        ("<h2><button>Osmosis</button></h2><button><h3>Tides</h3></button><button>Copy</button>", ["Osmosis", "Tides"]),
        ("<p>A <button>delta</button> grows.</p><h2>Lakes <a class=headerlink>#</a></h2>", ["A delta grows.", "Lakes"]),
    ],
)
def test_a_page_keeps_its_text_and_drops_its_controls(read, markup, paragraphs):
    assert read("a.html", f"<p>{FILLER}</p>{markup}").text.split("\n\n") == [FILLER, *paragraphs]


def test_mathjax_source_is_no_prose(read):
    page = r"<p>rate \(\alpha\), $\beta$; $$gamma<br>x$$ \begin{align}delta\end{align} <span class=math>eta</span>"
    assert eligible(read("a.html", page + "<p>$5, price, $6")) == {"rate", "price"}


def test_word_ruby_symbols_and_outline_levels(read):
    heading = '<w:p><w:pPr><w:outlineLvl w:val="1"/></w:pPr><w:r><w:t>Proteins</w:t></w:r></w:p>'
    symbol = '<w:r><w:sym w:font="Symbol" w:char="F061"/><w:t>-helix</w:t><w:sym w:font="Wingdings" w:char="F0E0"/>'
    ruby = (
        "<w:ruby><w:rt><w:r><w:t>かんじ</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>漢字</w:t></w:r></w:rubyBase></w:ruby>"
    )
    document = read("a.docx", word_xml(f"{heading}<w:p>{symbol}</w:r><w:r>{ruby}</w:r></w:p>"))
    assert (document.text, marked(document, "headings")) == ("Proteins\n\nα-helix•漢字", ["Proteins"])


def test_word_styles_are_inherited(read):
    made, data = docx.Document(), io.BytesIO()
    made.styles.add_style("Chapter", 1).base_style = made.styles["Heading 1"]
    made.styles.add_style("Term", 2).base_style = made.styles["Emphasis"]
    made.add_paragraph("Rivers", "Chapter")
    paragraph = made.add_paragraph("A ", "List Bullet")
    paragraph.add_run("delta", "Term")
    paragraph.add_run(" or ")
    paragraph.add_run("fan").italic = True
    made.save(data)
    document = read("a.docx", data.getvalue())
    found = [marked(document, kind) for kind in ("headings", "italic", "list_items")]
    assert found == [["Rivers"], ["delta", "fan"], ["A delta or fan"]]


@pytest.mark.parametrize("stated", ["Intro to Node.js", "ASP.NET", "The malloc_trim call", "Microsoft Azure"])
def test_a_pdf_title_is_not_taken_for_a_file_name(read, stated):
    assert read("a.pdf", pdf([column([FILLER])], title=stated)).title == stated


@pytest.mark.parametrize("stated", ["paper.dvi", "Microsoft Word - Draft", "final_v2", "My thesis.docx"])
def test_a_file_name_is_no_pdf_title(read, stated):
    assert read("a.pdf", pdf([[(50, 50, "Rivers", 20), *column([FILLER])]], title=stated)).title == "Rivers"


def test_speakers_of_a_meeting_are_left_out(read):
    lines = ["Ada Example: the hash", "Ada Example: table grows", "Kim, Bo (they/them): why", "Ada Example: it fills"]
    cues = "".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{line}\n\n" for n, line in enumerate(lines))
    assert read("a.vtt", f"WEBVTT\n\n{cues}").text == "the hash table grows\n\nwhy\n\nit fills"


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", " \n"), ("a.md", "---\na: b\n---\n```\ncode\n```"), ("a.html", "<title>App</title>"), ("a.csv", "text")],
)
def test_a_file_with_no_text_is_reported(run, write, name, content):
    write(name, content)
    ran = run("extract", name)
    assert (ran.status, ran.err) == (0, f"warning: {name}: holds no text to find concepts in\n")


def test_the_limit_applies_before_markdown_is_parsed(read, monkeypatch):
    monkeypatch.delattr("keyconcept.readers.markdown.layout_of")
    with pytest.raises(InputError, match="4,000 characters is over the limit of 1,000"):
        read("a.md.gz", gzip.compress(b"- a\n" * 1000), max_chars=1000)


@pytest.mark.parametrize(
    ("row", "cause"),
    [("a" * 1_100_000, "over the limit"), ('"' + "\n" * 200_000, "over the limit"), ("a," * 100_001, "100,002 cells")],
    ids=range(3),
)
def test_an_endless_row_is_refused(read, monkeypatch, row, cause):
    monkeypatch.setattr("keyconcept.readers.rows.MAX_CHARS", 1000)
    with pytest.raises(InputError, match=f"a.csv:2: this row.*{cause}"):
        read("a.csv", f"id,text\n{row}", max_chars=1000)


def test_a_term_with_many_rows(write):
    (term,) = read_vocabulary(write("v.csv", "id,label\n" + "".join(f"1,name {n}\n" for n in range(5000))))
    assert (term.label, len(term.aliases), term.aliases[-1]) == ("name 0", 4999, "name 4999")


def test_control_characters_do_not_reach_the_terminal_through_csv(run, write):
    record = {"id": "a\x1b]0;x\x07", "title": "Tides\x9b2J", "text": "A tide is a rise \x1b[2J of the sea. Tides turn."}
    out = run("extract", write("a.jsonl", [record]), "--format", "csv").out
    assert "Tides\ufffd2J" in out
    assert not set(out) & set("\x1b\x07\x9b")
