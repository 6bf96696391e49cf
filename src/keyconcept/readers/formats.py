"""Which module reads which kind of file.

A reader has `parse(data, name, options)` if a file is one document, or `stream(file, name, options)` if it holds many.
With `holds_documents(file, name, options)`, it says which of a folder's files are meant for it. If its format can
include other files, it has an `INCLUDE_MARK` that finds where one may, and its `parse` also takes the `Includes`.
"""

from importlib import import_module
from types import ModuleType

from keyconcept.errors import InputError
from keyconcept.readers.files import format_suffix
from keyconcept.readers.parsed import ReadOptions

_SUFFIXES = {
    "plain": ".txt .text",
    "markdown": ".md .markdown .mdx .qmd .rmd",
    "jsonl": ".jsonl .ndjson",
    "latex": ".tex .ltx .latex",
    "rst": ".rst",
    "asciidoc": ".adoc .asciidoc .asc",
    "org": ".org",
    "notebook": ".ipynb",
    "pdf": ".pdf",
    "docx": ".docx",
    "pptx": ".pptx",
    "epub": ".epub",
    "html": ".html .htm .xhtml",
    "mail": ".eml",
    "mbox": ".mbox",
    "captions": ".srt .vtt .sbv",
    "table": ".csv .tsv",
    "parquet": ".parquet",
}
READERS = {suffix: module for module, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# These would take anything that we write for a document.
TEXT_READERS = frozenset({"plain", "markdown", "jsonl", "latex", "rst", "asciidoc", "org"})
INCLUDING_READERS = frozenset({"latex", "rst", "asciidoc", "org"})
STDIN_FORMATS = {"text": "plain", "markdown": "markdown", "jsonl": "jsonl", "html": "html", "pdf": "pdf"}
# Read when named, but not from a folder, where most XML is something else.
_NAMED_ONLY = {".xml": "mediawiki"}
# Read as plain text, these would give concepts made of their markup.
_NOT_PLAIN_TEXT = frozenset(".doc .odt .rtf .json .xlsx .ppt .odp .msg .ann .conll .iob .iob2 .bio".split())


def reader_of(name: str, options: ReadOptions) -> ModuleType:
    if (suffix := format_suffix(name)) in _NOT_PLAIN_TEXT:
        raise InputError(f"{name}: {suffix} files are not supported. Convert it to one of: {', '.join(READERS)}")
    module = STDIN_FORMATS[options.stdin_format] if name == "-" else READERS.get(suffix) or _NAMED_ONLY.get(suffix)
    return import_module(f"{__package__}.{module or 'plain'}")
