"""Which program reads a Markdown note, as the files around it show. Each has its own rules for tags."""

import os
import tomllib
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from keyconcept.lazy_regex import lazy_regex

Program = Literal["Hugo", "Jekyll", "Zola", "Hexo", "Eleventy", "mdBook", "Obsidian"]

_HUGO_SIGNS = (
    "hugo.toml",
    "hugo.yaml",
    "hugo.yml",
    "hugo.json",
    "config/_default",
    "archetypes/default.md",
    ".hugo_build.lock",
)
_HUGO_SETTING = lazy_regex(r"""(?im)(?:^|[{,])[ \t]*+["']?(?:baseurl|languagecode)["']?[ \t]*+[:=]""")
_ELEVENTY_SIGNS = (".eleventy.js", "eleventy.config.js", "eleventy.config.cjs", "eleventy.config.mjs")
_JEKYLL_POSTS = {"_posts", "_drafts"}
_MOST_CONFIG_BYTES = 1_000_000


@dataclass(frozen=True)
class Site:
    """How one note is read. `program` is None if nothing shows it."""

    program: Program | None = None
    # False for a Zola section, and for a file that Jekyll copies as it is.
    is_page: bool = True
    # Zola refuses to build a site with a taxonomy that it has not declared for the page's language.
    declares_tags: bool = True

    @property
    def string_is_one_tag(self) -> bool:
        return self.program in ("Hugo", "Hexo", "Eleventy")


UNKNOWN = Site()


class SiteFinder:
    """Looks at each folder once."""

    def __init__(self) -> None:
        self._roots: dict[Path, tuple[Program | None, Path]] = {}
        self._zola_configs: dict[Path, dict[str, Any]] = {}

    def site_of(self, path: Path, syntax: str | None, fields: Container[str]) -> Site:
        """`syntax` and `fields` are of the note's front matter."""
        path = Path(os.path.abspath(path))  # noqa: PTH100  (a note belongs to the site that links to its folder)
        program, root = self._root_of(path.parent)
        is_post = not _JEKYLL_POSTS.isdisjoint(path.parts)
        if program == "Zola":
            is_content = path.is_relative_to(root / "content") or syntax == "toml"
            return zola_site(path, self._zola_configs[root]) if is_content else UNKNOWN
        if program == "Jekyll":
            return Site(program, is_page=is_post or syntax is not None)
        return Site("Jekyll" if not program and (is_post or (syntax == "yaml" and "layout" in fields)) else program)

    def _root_of(self, folder: Path) -> tuple[Program | None, Path]:
        """The nearest site within the repository. A site that is written in Obsidian follows the site's rules."""
        if folder not in self._roots:
            found = self._program_at(folder), folder
            if not found[0] and folder != folder.parent and not _has(folder, ".git"):
                found = self._root_of(folder.parent)
            self._roots[folder] = ("Obsidian", folder) if not found[0] and _has(folder, ".obsidian") else found
        return self._roots[folder]

    def _program_at(self, folder: Path) -> Program | None:
        if config := _zola_config(folder):
            self._zola_configs[folder] = config
            return "Zola"
        configs = (_text_of(folder / f"config.{suffix}") for suffix in ("toml", "yaml", "yml", "json"))
        if _has(folder, *_HUGO_SIGNS) or any(map(_HUGO_SETTING.search, configs)):
            return "Hugo"
        if _has(folder, *_ELEVENTY_SIGNS):
            return "Eleventy"
        # Hexo and Jupyter Book give their settings the name that Jekyll does.
        if _has(folder, "_config.yml", "_config.yaml", "_config.toml") and not _has(folder, "_toc.yml"):
            return "Hexo" if _has(folder, "scaffolds") or '"hexo"' in _text_of(folder / "package.json") else "Jekyll"
        return "mdBook" if _has(folder, "book.toml") else None


def zola_site(path: Path, config: dict[str, Any] | None = None) -> Site:
    """A page's language stands before its suffix, as in `post.fr.md`."""
    is_page = path.name.split(".")[0] != "_index"
    if config is None:
        return Site("Zola", is_page)
    try:
        languages, default = config.get("languages", {}), config.get("default_language", "en")
        language = code if (code := Path(path.stem).suffix[1:]) in languages else default
        # Before Zola 0.14, all stood in the main list, each with its `lang`.
        declared = [each for each in config.get("taxonomies", []) if each.get("lang", default) == language]
        declared += languages.get(language, {}).get("taxonomies", [])
        return Site("Zola", is_page, declares_tags=any(each.get("name") == "tags" for each in declared))
    except (AttributeError, TypeError):
        return Site("Zola", is_page, declares_tags=False)


def _zola_config(folder: Path) -> dict[str, Any] | None:
    for name in ("zola.toml", "config.toml"):
        with suppress(ValueError, RecursionError):
            config = tomllib.loads(_text_of(folder / name))
            if "base_url" in config or isinstance(config.get("taxonomies"), list):
                return config
    return None


def _has(folder: Path, *names: str) -> bool:
    return any(os.path.lexists(folder / name) for name in names)


def _text_of(file: Path) -> str:
    """Empty if it cannot be read."""
    with suppress(OSError):
        if file.is_file() and file.stat().st_size <= _MOST_CONFIG_BYTES:
            return file.read_text("utf-8-sig", errors="replace")
    return ""
