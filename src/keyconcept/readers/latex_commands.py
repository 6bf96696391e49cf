"""What the commands and environments of LaTeX and its common packages do to the text."""

from typing import Any

from keyconcept.lazy_regex import lazy_regex


def _each(names: str, value: Any) -> dict[str, Any]:
    return dict.fromkeys(names.split(), value)


_UPRIGHT = {"bold": False, "italic": False, "code": False}
# These style their argument. Authors define `\term` and its like in packages, whose styles are not read.
STYLES: dict[str, dict[str, bool]] = (
    _each("emph textit textsl term define defn dfn keyword newterm", {"italic": True})
    | _each("textbf alert", {"bold": True})
    | _each("texttt code ensuremath", {"code": True})
    | _each("textup textnormal", _UPRIGHT)
    | _each(
        """textsc textsf textrm textmd text underline uline ul hl mbox hbox fbox textsubscript textsuperscript
        MakeUppercase MakeLowercase uppercase lowercase""",
        {},
    )
)
# These style the rest of their group.
SWITCHES: dict[str, dict[str, bool]] = (
    _each("em it itshape sl slshape", {"italic": True})
    | _each("bf bfseries", {"bold": True})
    | _each("tt ttfamily", {"code": True})
    | _each("rm normalfont upshape", _UPRIGHT)
)
HEADING_LEVELS = {"part": 1, "chapter": 1, "addchap": 1, "section": 2, "subsection": 3, "subsubsection": 4}
HEADING_LEVELS |= {"frametitle": 4, "paragraph": 5, "subparagraph": 6}
# Their argument is a paragraph of its own, read after the one that it stands in.
NOTES = frozenset("footnote footnotetext endnote sidenote marginnote marginpar caption note framesubtitle".split())
REFERENCE = lazy_regex(r"(?i)\w*cite\w*|(?:auto|c|cpage|eq|name|page|v|sub|fig|sec|chap|thm|lem|tab|eqn)?ref")
INCLUDES = frozenset("input include subfile subfileinclude includestandalone loadglsentries".split())
IMPORTS = frozenset("import subimport inputfrom subinputfrom includefrom subincludefrom".split())
# Quantities and chemical formulas, with the number of their arguments.
FORMULAS = _each("si unit num ang ce", 1) | _each("SI qty numrange", 2) | _each("SIrange qtyrange", 3)
# An unknown command with such a name marks the word before it, and prints nothing.
INDEX_MARK = lazy_regex(r"(?i)index|idx|label")
VERBATIM = frozenset("verb Verb lstinline mintinline url path nolinkurl".split())

# How many arguments hold no prose. Any further one does, as the second of `\textcolor{red}{words}`.
DROPPED_ARGUMENTS: dict[str, int] = (
    _each(
        """label index glossary includegraphics includepdf includeonly includesvg vspace hspace bibliography
        bibliographystyle addbibresource nocite pagestyle thispagestyle pagenumbering color textcolor colorbox
        rowcolor cellcolor pagecolor author date thanks affiliation institute address email lstset lstinputlisting
        verbatiminput VerbatimInput tikzset hypersetup captionsetup graphicspath usetheme usetikzlibrary stepcounter
        refstepcounter newcounter newlength cline cmidrule markright parbox raisebox scalebox rotatebox hyperlink
        hypertarget foreignlanguage hyphenation phantom todo comment enlargethispage linespread theoremstyle geometry
        setlist fontfamily keywords newif newtoggle providetoggle newbool providebool newboolean provideboolean
        fancyhead fancyfoot fancyhf lhead chead rhead lfoot cfoot rfoot sindex arabic roman Roman alph Alph
        setacronymstyle setglossarystyle""",
        1,
    )
    | _each(
        """setlength addtolength addtocounter rule multicolumn multirow resizebox fontsize markboth
        PassOptionsToPackage PassOptionsToClass DeclareOption nomenclature pdfbookmark currentpdfbookmark
        addtocontents newtheorem DeclareMathOperator inputminted fcolorbox numberwithin""",
        2,
    )
    | _each("addcontentsline definecolor specialcomment", 3)
)
WORDS = (
    {"LaTeX": "LaTeX", "LaTeXe": "LaTeX2e", "TeX": "TeX", "BibTeX": "BibTeX", "textbackslash": "\\", "slash": "/"}
    | {"ss": "ß", "o": "ø", "O": "Ø", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "aa": "å", "AA": "Å", "l": "ł"}
    | {"L": "Ł", "i": "ı", "j": "ȷ", "S": "§", "P": "¶", "pounds": "£", "euro": "€", "copyright": "©"}
    | {"textendash": "–", "textemdash": "—", "textdegree": "°", "textunderscore": "_", "hyp": "-"}
    | {"glqq": "„", "grqq": "“", "glq": "‚", "grq": "‘", "flqq": "«", "frqq": "»", "og": "«", "fg": "»", "dq": '"'}
    | _each("dots ldots textellipsis", "…")
    | _each("- / @ ! xspace protect relax allowbreak expandafter", "")
    | {mark: mark for mark in "%&$#_{}"}
)
ACCENTS = dict(
    zip(
        "`'^~=.\"uvHcdbkr",
        "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u0306\u030c\u030b\u0327\u0323\u0331\u0328\u030a",
        strict=True,
    )
)
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "~": " "}

# Environments, named without their star.
MATHS = frozenset("equation align alignat flalign eqnarray gather multline displaymath math dmath IEEEeqnarray".split())
CODE = lazy_regex(r"(?i).*(?:verbatim|code|lstlisting).*|minted|alltt|algorithmic|S(?:in|out)put")
DROPPED = frozenset(
    "comment tikzpicture pgfpicture picture pspicture thebibliography theindex filecontents CCSXML".split()
)
LISTS = lazy_regex(r"(?:compact|in)?(?:item|enum|desc)\w*|list|labeling")
ENVIRONMENT_ARGUMENTS: dict[str, int] = _each(
    "tabular longtable array minipage subfigure multicols column spacing otherlanguage labeling", 1
) | _each("tabularx tabulary wrapfigure wraptable list adjustwidth", 2)
