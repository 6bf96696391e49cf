"""LaTeX's conditions, glossaries and shorthands give what would be typeset."""

import pytest

import keyconcept
from keyconcept import readers
from keyconcept.readers.parsed import ReadOptions
from tests.documents import marked, prose


@pytest.fixture
def typeset(write):
    def read(preamble, body, document_class="{article}"):
        source = f"\\documentclass{document_class}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"
        return next(keyconcept.read(write("a.tex", source)))

    return read


ANSWER = r"Sand \begin{answer}Secret\end{answer} drifts"


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("", r"Sand \iffalse Secret \fi drifts \iffalse Secret\fi"),
        ("", "\\iffalse \\ifx a b Secret\\else Secret\\fi % \\fi\n $a \\iff b$ \\figure\\else Sand\\fi\\ drifts"),
        ("", r"\iftrue Sand \else Secret \fi \if0 Secret \fi drifts"),
        ("", r"Sand \ifsolutions{\bf Secret} Secret\fi drifts"),
        ("", r"Sand \iffalse drifts"),
        (r"\newif\ifkey\keytrue\keyfalse", r"\ifkey Secret\else Sand\fi \unless\ifkey{} drifts\fi"),
        (r"\iftrue\newif\ifkey\keytrue\else\fi", r"\ifkey Sand drifts\else Secret\fi"),
        (r"\let\ifkey=\iffalse\let\ifseen\iftrue", r"\ifkey Secret\fi \ifseen Sand drifts\fi"),
        (r"\newif\if@key\newcommand{\answer}[1]{\if@key\emph{#1}\fi}", r"Sand \answer{Secret} drifts"),
        (r"\ifkey\newcommand\answer[1]{#1}\else\newcommand\answer[1]{}\fi", r"Sand \answer{Secret} drifts"),
        (r"\let\answer\@gobble\NewDocumentCommand{\hint}{o +m}{}", r"Sand \answer{Secret}\hint[a]{Secret} drifts"),
        (r"\def\key{0}\providecommand{\key}{1}", r"\ifnum\key=1 Secret\fi \ifnum\key<1 Sand\fi \if0\key{} drifts\fi"),
        (
            r"\setcounter{key}{2}",
            r"\ifcase\value{key} Secret\or Secret\or Sand\else Secret\fi \ifcase 5 a\or b\fi drifts",
        ),
        (
            r"\def\seen{}",
            r"\ifdefined\key Secret\fi \ifdefined\seen Sand\fi \ifx\key\undefined{} drifts\else Secret\fi",
        ),
        (
            r"\newtoggle{key}\newbool{seen}\booltrue{seen}",
            r"\iftoggle{key}{Secret}{Sand} \ifbool{seen}{drifts}{Secret}",
        ),
        (r"\settoggle{key}{true}", r"\nottoggle{key}{Secret}{Sand} \ifboolexpr{togl {key} and not bool {a}}{drifts}{}"),
        (r"\setboolean{key}{false}", r"Sand \ifthenelse{\boolean{key}}{Secret}{drifts}"),
        (
            r"\def\who{pupil}",
            r"\ifthenelse{\equal{\who}{pupil} \AND \NOT\(1>2 \OR \isundefined{\who}\)}{Sand drifts}{Secret}",
        ),
        ("", r"Sand \only<0>{Secret} \begin{frame}<presentation:0>{Secret}\end{frame}\only<handout:0>{drifts}"),
        (r"\excludecomment{answer}", ANSWER),
        (r"\includecomment{answer}\ifkey\else\excludeversion{answer}\fi", ANSWER),
        (r"\excludecomment{answer}\includecomment{answer}", r"\begin{answer}Sand\end{answer}drifts"),
        (r"\NewEnviron{answer}{\ifkey\BODY\fi}", ANSWER),
        (r"\NewDocumentEnvironment{answer}{+b}{\iftoggle{key}{#1}{}}{}", ANSWER),
        (r"\newenvironment{answer}{\ifkey\else\expandafter\comment\fi}{\ifkey\else\expandafter\endcomment\fi}", ANSWER),
        (r"\newenvironment{answer}{\setbox0\vbox\bgroup}{\egroup}", ANSWER),
        (r"\keytrue\newenvironment{answer}{\ifkey\else\comment\fi}{}", r"\begin{answer}Sand\end{answer}drifts"),
        (r"\let\answer\comment\let\endanswer\endcomment", ANSWER),
    ],
)
def test_only_the_branch_that_holds_is_read(typeset, preamble, body):
    assert typeset(preamble, body).text.split() == ["Sand", "drifts"]


def test_an_exam_shows_its_solutions_only_on_request(typeset):
    body = r"Sand \begin{solution}[2in]Silt\end{solution}"
    assert typeset("", body, "{exam}").text == "Sand"
    assert typeset("", body, "[12pt, answers]{exam}").text == typeset(r"\printanswers", body, "{exam}").text
    assert typeset("", body, "[answers]{exam}").text == typeset("", body).text == "Sand\n\nSilt"


def test_the_authors_own_package_may_hide_text(typeset, write):
    write("course.sty", r"\excludecomment{answer}\newcommand{\hint}[1]{\ifkey #1\fi}\newcommand{\term}[1]{\textsf{#1}}")
    document = typeset(r"\usepackage{amsmath,course}", ANSWER + r" \hint{Secret}\term{far}")
    assert (document.text.split(), marked(document, "italic")) == (["Sand", "drifts", "far"], ["far"])


TERMS = r"""\newacronym[longplural={loci of control}]{lc}{LC}{locus of control}
\newglossaryentry{fp}{name={flood plain}, % a remark, with a comma
  description={Flat land, beside a \gls{st}.}}
\longnewglossaryentry{st}{name=stratum,plural=strata}{A layer.}
\newglossaryentry{unused}{name={levee},description={A bank.}}
\acrodef{ir}[IR]{infrared lamp}\DeclareAcronym{uv}{short = UV, long = ultraviolet}"""


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            r"\Gls{fp}, \glspl{fp}, \gls*[hyper=false]{fp}'s \Glspl{st}",
            "Flood plain, flood plains, flood plain's Strata",
        ),
        (r"\gls{lc}, \glspl{lc}, \glsreset{lc}\glspl{lc}", "locus of control (LC), LCs, loci of control (LCs)"),
        (r"\acrshort{lc}, \Acrlong{lc}, \glsxtrfull{lc}", "LC, Locus of control, locus of control (LC)"),
        (r"\glsentrytext{fp}\glsadd{st}, \glslink{fp}{meadow}, \glsdesc{st}", "flood plain, meadow, A layer."),
        (
            r"\Iac{ir}, \acp{ir}, \aclp{ir}, \acf{uv}, \acs{uv}",
            "An infrared lamp (IR), IRs, infrared lamps, ultraviolet (UV), UV",
        ),
        (r"\ac{GPS}, \gls{delta}, \gls{acr:x}", "GPS, delta,"),
        (r"\begin{acronym}[TDMA]\acro{pH}{acidity}\end{acronym}\acl{pH}", "pH acidity acidity"),
    ],
)
def test_a_key_gives_its_words(typeset, body, text):
    assert prose(typeset(TERMS, body)) == text


def test_a_printed_glossary_lists_the_terms_that_were_used(typeset, write):
    document = typeset(TERMS, r"\printglossary A \gls{fp} and \gls{lc}.")
    assert marked(document, "terms") == ["flood plain", "stratum"]
    assert marked(document, "descriptions") == ["Flat land, beside a stratum.", "A layer."]
    assert "levee" in marked(next(keyconcept.read(write("terms.tex", TERMS))), "terms")


def test_a_preamble_is_included_even_where_files_are_read_apart(write):
    write("terms.tex", TERMS)
    main = write("a.tex", r"\documentclass{book}\input{terms}\begin{document}\gls{fp}\end{document}")
    assert [entry.document.text for entry in readers.folder_file_entries(str(main), ReadOptions())] == ["flood plain"]


@pytest.mark.parametrize(
    ("preamble", "body", "text"),
    [
        (r"\usepackage[ngerman]{babel}", """"Ubel "`Stra"se"' Zu"cker Auf"|lage""", "Übel „Straße“ Zucker Auflage"),
        (
            r"\usepackage{ngerman}",
            'A"~Dur, bergauf""ab, ein"/aus, Wasser"-kraft',
            "A-Dur, bergaufab, ein/aus, Wasserkraft",
        ),
        (r"\usepackage[main=dutch,english]{babel}", 'co"ordinaat, ru"ine', "coördinaat, ruïne"),
        (r"\usepackage[english,russian]{babel}", 'Бизнес"=план "--- "abc"', 'Бизнес-план — "abc"'),
        (r"\usepackage[ngerman,english]{babel}", r'"a cat"-like \selectlanguage{ngerman}"Ol', '"a cat"-like Öl'),
        ("", 'W"arme und "Ol', "Wärme und Öl"),
        ("", '"a cat" and "sand"-like', '"a cat" and "sand"-like'),
    ],
)
def test_babels_shorthands(typeset, preamble, body, text):
    assert typeset(preamble, body).text == text


@pytest.mark.parametrize(
    ("preamble", "body", "text"),
    [
        ("", r"A \define{delta}\indexdef{river!delta} or \own{fan}\margin{Fan} grows", "A delta or fan grows"),
        ("", r"A \textbf{delta}\nomenclature{D}{fan}\aside{see map} grows", "A delta, see map grows"),
        ("", r"\own{delta}\emph{fan}", "delta, fan"),
        ("", r"\textsc{H}ash \emph{un}\underline{even} CO\textsubscript{2}", "Hash uneven CO2"),
        (r"\newcommand{\loud}[1]{{\bf#1}}", r"\loud{sand} of \SI{5}{\meter} height", "sand of height"),
    ],
)
def test_macros_side_by_side_garble_no_word(typeset, preamble, body, text):
    assert prose(typeset(preamble, body)) == text
