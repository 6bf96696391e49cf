"""`tag` on a large folder with many tags, beside plain extraction."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from benchmarks import common
from benchmarks.collection.notes import save_note
from keyconcept import read
from keyconcept.corpus.words import words_of

NOTES, TAGS, TAGS_A_NOTE = 20_000, 2000, 3


def save_tagged_notes(data: Path, folder: Path, count: int = NOTES) -> None:
    """Wikipedia's articles. Four in five are tagged, with the rarest of their words that are among the tags."""
    files = (data / "wikipedia" / f"articles.en.{part}.jsonl.gz" for part in ("02", "03"))
    articles = list(islice(chain.from_iterable(map(read, files)), count))
    words = [
        {word for word in words_of(article.text[:500]) if len(word) > 4 and word.isalpha()} for article in articles
    ]
    uses = Counter(word for its_words in words for word in sorted(its_words))
    ranks = {word: rank for rank, (word, _) in enumerate(uses.most_common(TAGS + 100)[100:])}
    for number, (article, its_words) in enumerate(zip(articles, words, strict=True)):
        tags = sorted(its_words & ranks.keys(), key=ranks.__getitem__)[-TAGS_A_NOTE:] if number % 5 else []
        save_note(folder / str(number % 50) / f"{number}.md", article.title, article.text, tags)


def measure(data: Path, work: Path) -> Iterator[tuple[str, str]]:
    save_tagged_notes(data, work)
    plain, _ = common.cost_of(common.command("extract", work, "--format", "jsonl"))
    seconds, megabytes = common.cost_of(common.command("tag", work))
    yield "Time of `tag`, as a multiple of extraction's", f"{seconds / plain:.2f} ({seconds:.0f} s and {plain:.0f} s)"
    yield "Peak memory", f"{megabytes:.0f} MB"
