"""The whole command on one core, without its start-up: beside yake-rust, and in other languages beside English."""

import json
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import common, systems
from benchmarks.collection.notes import records
from keyconcept import Document

ROUNDS = 5
OTHER_LANGUAGES = ("de", "fr", "zh")
CHARS = 1_500_000


def seconds_of_command(texts: list[Document], work: Path) -> float:
    """Less those of a run on the first text alone."""
    costs = []
    for part in (texts, texts[:1]):
        lines = (json.dumps({"title": each.title, "text": each.text}) + "\n" for each in part)
        (file := work / "texts.jsonl").write_text("".join(lines), "utf-8")
        (cost,) = common.median_costs(common.command("extract", file, "--format", "jsonl"), rounds=1)
        costs.append(cost[0])
    return costs[0] - costs[1]


def times_yake_rust(texts: list[Document], work: Path) -> float:
    peer, began = systems.yake_rust(), time.process_time()
    peer(texts)
    return (time.process_time() - began) / seconds_of_command(texts, work)


def articles(file: Path) -> list[Document]:
    found, size = [], 0
    for record in records(file):
        if (size := size + len(text := record["text"][:3000])) <= CHARS:
            found.append(Document(text, title=record["title"]))
    return found


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    abstracts = [Document(it["text"], title=it["title"]) for it in records(data / "keyphrases/kdd/test.jsonl.gz")]
    with tempfile.TemporaryDirectory() as work:
        rows = [
            ["kdd, times yake-rust", f"{median(times_yake_rust(abstracts, Path(work)) for _ in range(ROUNDS)):.2f}"]
        ]

        def chars_a_second(name: str) -> float:
            texts = articles(data / "wikipedia" / f"articles.{name}.jsonl.gz")
            return sum(len(each.text) for each in texts) / seconds_of_command(texts, Path(work))

        english = chars_a_second("en.02")
        rows += [[f"{it}, times English", f"{chars_a_second(f'{it}.00') / english:.2f}"] for it in OTHER_LANGUAGES]
    print(common.markdown_table(["Speed", ""], rows))


if __name__ == "__main__":
    main()
