"""Web pages: the main content, without the site around it. A first pass measures the elements, a second reads them."""

from array import array
from typing import IO

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.limits import HEADING_CHARS, check_tags
from keyconcept.readers.archive import without_cdata
from keyconcept.readers.blocks import Assembler, tidy
from keyconcept.readers.files import format_suffix
from keyconcept.readers.markup import BLOCK_TAGS, HEADING_LEVELS, Attributes, BlockReader, Listener, prepared
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.plain import decode

_SITE_TAGS = frozenset({"footer", "form"})
# Words in a class that only ever name a part of the site.
_SITE_WORDS = frozenset(
    "nav navbar navbox navigation sidebar breadcrumb breadcrumbs footer masthead pagination pager toc noprint"
    " printfooter editsection headerlink catlinks hatnote reflist refbegin popup".split()
)
# Words that may name one, but also a subject: `related-posts`, `related-work`.
_DOUBTFUL_WORDS = frozenset(
    "menu banner cookie cookies consent share sharing social related comments ad ads advert adverts advertisement"
    " advertising promo newsletter subscribe skip reference references modal".split()
)
_LAYOUT_WORDS = frozenset(
    "area article articles bar block body bottom box btn button buttons column container content dialog form global"
    " header icon icons info inner item items law left link links list main media message mobile notice outer overlay"
    " page panel popup post posts primary right row secondary section signup site slot stories this top unit widget"
    " wrap wrapper".split()
)
_NAME_WORD = lazy_regex(r"[^\W\d_]++")
# Inside a sentence most site words are the author's: Sphinx calls every link a `reference`.
_SITE_MARKS = lazy_regex(r"(?i)editsection|headerlink|noprint|sr-only|visually-hidden|screen-reader-text|skip-(?:l|to)")
_LISTS = frozenset({"ul", "ol", "div", "table", "section", "header", "aside"})
_SITE_IN_TITLE = lazy_regex(r" [|·•»–—-] .*")
_OWN_PAGE = regex.compile(rb'<meta name="generator" content="keyconcept">|<title>Why these concepts</title>')
_FEWEST_LINKS, _LINK_SHARE, _DOUBTFUL_LINK_SHARE = 3, 0.8, 0.4
_TITLE_CANDIDATES = 5


def parse(data: bytes, name: str, options: ReadOptions) -> Parsed:
    check_tags(data.count(b"<"), options.max_chars, name)
    text = decode(data, name, is_page=True)
    page = prepared(without_cdata(text) if format_suffix(name) == ".xhtml" else text)
    del text
    survey, assembler = _Survey(name), Assembler(name, options)
    survey.read(page)
    BlockReader(name, assembler.add, survey.content, survey.is_site).read(page)
    return assembler.entry(survey.title)


def holds_documents(file: IO[bytes], name: str, options: ReadOptions) -> bool:
    """A report that was written into its own folder is no source."""
    return not _OWN_PAGE.search(file.read(1000))


class _Survey(Listener):
    """The characters and links below each element, and from them which elements are the content."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.content = 0
        self._chars, self._linked, self._links = array("q"), array("q"), array("q")
        self._open: list[tuple[int, str]] = []
        # For each `main` and `article`, the number after that of its last descendant.
        self._mains: dict[int, int] = {}
        self._articles: dict[int, int] = {}
        self._open_sections = 0
        self._loose_parts: set[int] = set()
        self._heading: list[str] | None = None
        self._heading_names: set[str] = set()
        self._titles: dict[str, list[str]] = {"title": [], "h1": []}

    def opened(self, number: int, tag: str, attributes: Attributes) -> None:
        self._open.append((number, tag))
        self._chars.append(0)
        self._linked.append(0)
        self._links.append(tag == "a" and bool(attributes.get("href")))
        if tag == "main" or attributes.get("role") == "main":
            self._mains[number] = number
        if tag in ("article", "section"):
            self._open_sections += 1
        elif tag in ("header", "aside") and not self._open_sections:
            self._loose_parts.add(number)
        elif tag in HEADING_LEVELS or (tag == "title" and self._open[-2][1] == "head"):
            self._heading = []

    def data(self, text: str) -> None:
        if self._open and self._open[-1][1] not in ("script", "style"):
            self._chars[self._open[-1][0]] += len(text.strip())
            if self._heading is not None:
                self._heading.append(text)

    def closed(self, tag: str) -> None:
        number, _ = self._open.pop()
        if tag == "a" and self._links[number]:
            self._linked[number] = self._chars[number]
        if self._open:
            for sizes in (self._chars, self._linked, self._links):
                sizes[self._open[-1][0]] += sizes[number]
        if number in self._mains:
            self._mains[number] = len(self._chars)
        if tag == "article":
            self._articles[number] = len(self._chars)
        self._open_sections -= tag in ("article", "section")
        if self._heading is not None and (tag in HEADING_LEVELS or tag == "title"):
            words, self._heading = tidy("".join(self._heading)).strip(" ¶#"), None
            self._titles.get(tag, []).append(words)
            self._heading_names.add(" ".join(_words(words[:HEADING_CHARS])))

    def close(self) -> None:
        if not self._chars:
            return
        main = max(self._mains, key=self._prose, default=0)
        main, end = (main, self._mains[main]) if main and self._prose(main) else (0, len(self._chars))
        article = max((number for number in self._articles if main <= number < end), key=self._prose, default=main)
        self.content = article if self._prose(article) > 0.8 * self._prose(main) else main

    @property
    def title(self) -> str:
        """A heading that the page's title repeats is that title without the site's name."""
        stated, headings = next(iter(self._titles["title"]), ""), self._titles["h1"][:_TITLE_CANDIDATES]
        opening = next((heading for heading in headings if heading and stated.startswith(heading)), "")
        return max(opening, _SITE_IN_TITLE.sub("", stated), key=len) or next(filter(None, headings), "")

    def is_site(self, number: int, tag: str, attributes: Attributes) -> bool:
        if self._prose(number) > self._prose(self.content) / 2:  # a wrapper with a class such as `has-sidebar`
            return False
        classes = attributes.get("class", "")
        if classes and _SITE_MARKS.search(classes):
            return True
        if (tag in BLOCK_TAGS or tag == "sup") and any(self._is_site_class(number, name) for name in classes.split()):
            return True
        if tag not in BLOCK_TAGS or _is_part_of_text(tag, classes):
            return False
        return (
            tag in _SITE_TAGS
            or (not self.content and number in self._loose_parts)
            or self._is_site_id(number, attributes.get("id", ""))
            or (tag in _LISTS and self._links[number] >= _FEWEST_LINKS and self._link_share(number) > _LINK_SHARE)
        )

    def _is_site_class(self, number: int, name: str) -> bool:
        words = _words(name)
        return not _SITE_WORDS.isdisjoint(words) or self._is_site_name(number, words)

    def _is_site_id(self, number: int, name: str) -> bool:
        """An id is often made of a heading: a section on cookies has the id `cookies`."""
        words = _words(name)
        return (words == ["comments"] or " ".join(words) not in self._heading_names) and self._is_site_name(
            number, words
        )

    def _is_site_name(self, number: int, words: list[str]) -> bool:
        """Its other words must speak of layout or be a theme's prefix, unless the element is full of links."""
        others = [word for word in words if word not in _DOUBTFUL_WORDS and word not in _SITE_WORDS]
        is_layout = all(word in _LAYOUT_WORDS or len(word) <= 2 for word in others)
        return len(others) < len(words) and (is_layout or self._link_share(number) > _DOUBTFUL_LINK_SHARE)

    def _prose(self, number: int) -> int:
        return self._chars[number] - self._linked[number]

    def _link_share(self, number: int) -> float:
        return self._linked[number] / max(self._chars[number], 1)


def _words(name: str) -> list[str]:
    return _NAME_WORD.findall(name.lower()) if name else []


def _is_part_of_text(tag: str, classes: str) -> bool:
    return tag in ("section", "p", "dt", "dd", "li") or tag in HEADING_LEVELS or "section" in classes.split()
