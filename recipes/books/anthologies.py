"""Books made of Wikipedia's articles on one subject, since none of the training books is a history or an essay."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from keyconcept.records import Document
from recipes.books.labelled import json_lines, markdown_document

_ARTICLES = 14
# Each book has one of these articles, and those whose links are most like its own.
_FIRST_ARTICLES = {
    "plantagenets": "House of Plantagenet",
    "civil-war": "Jefferson Davis",
    "revolution": "Patrick Henry",
    "anglo-saxons": "Stigand",
    "diplomacy": "League of Nations",
    "antiquity": "Slavery in ancient Greece",
    "egypt": "Osiris myth",
    "theology": "Augustinian theodicy",
    "biochemistry": "Enzyme",
    "music": "Choral symphony",
    "painting": "The Garden of Earthly Delights",
    "law": "Voting Rights Act of 1965",
    "literature": "The Country Wife",
    "mathematics": "1 − 2 + 3 − 4 + ⋯",
}


def anthologies(data: Path) -> Iterator[tuple[str, list[Document]]]:
    """Each by its name. No article is in two."""
    articles = list(json_lines(data / "wikipedia" / "articles.en.00.jsonl.gz"))
    links = TfidfVectorizer(analyzer=list).fit_transform(article["concepts"] for article in articles)
    titles, is_taken = [article["title"] for article in articles], np.zeros(len(articles), bool)
    for name, title in _FIRST_ARTICLES.items():
        likeness = (links @ links[titles.index(title)].T).toarray().ravel()
        rows = np.argsort(is_taken - likeness, kind="stable")[:_ARTICLES]
        is_taken[rows] = True
        chapters = (articles[row] for row in rows)
        yield (
            f"anthologies/{name}",
            [markdown_document(f"# {it['title']}\n\n{it['text']}", it["id"]) for it in chapters],
        )
