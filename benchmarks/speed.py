"""Words a second on one core, from text to ranked phrases, as ratios to YAKE; and the cost of a cold command."""

import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks import common, systems
from keyconcept import read

TEXTS = {"abstracts": ("kp20k", 400), "full papers": ("semeval2010", 8)}
PAGE = Path(__file__).parent.parent / "examples" / "hashing.md"
_YAKE_COMMAND = "import sys, yake; print(yake.KeywordExtractor().extract_keywords(open(sys.argv[1]).read()))"


def words_a_second(name: str, spacy_model: str, corpus: Path, size: int) -> float:
    """One pass over unseen text, after a warm-up on one other document: no cache has met the text before."""
    system = systems.choose([name], spacy_model)[name]
    warm_up, *documents = islice(read(corpus), size + 1)
    system([warm_up])
    began = time.process_time()
    system(documents)
    return sum(len(systems.full_text(document).split()) for document in documents) / (time.process_time() - began)


def cold_start(command: list[str]) -> tuple[float, float]:
    """Median seconds and peak megabytes of five runs."""
    seconds, megabytes = zip(*(common.cost_of(command) for _ in range(5)), strict=True)
    return median(seconds), median(megabytes)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument(
        "--systems", nargs="+", default=[*common.SYSTEMS, "gacen"], help="peers, bundled models or folders"
    )
    arguments = parser.parse_args()
    os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    rates = {}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh_process:
        for name in dict.fromkeys(["yake", *arguments.systems]):
            corpora = (
                (arguments.data / "keyphrases" / corpus / "test.jsonl.gz", size) for corpus, size in TEXTS.values()
            )
            rates[name] = [
                fresh_process.submit(words_a_second, name, arguments.spacy_model, *c).result() for c in corpora
            ]
    rows = (
        [name, *(f"{rate / base:.2f} ({rate:,.0f})" for rate, base in zip(row, rates["yake"], strict=True))]
        for name, row in rates.items()
    )
    print(common.markdown_table(["System", *(f"{kind}: times YAKE (words/s)" for kind in TEXTS)], rows))

    yake = cold_start([sys.executable, "-c", _YAKE_COMMAND, str(PAGE)])
    ours = cold_start([sys.executable, "-m", "keyconcept", "extract", str(PAGE)])
    cells = [
        f"{mine / theirs:.2f} ({mine:.{digits}f})" for mine, theirs, digits in zip(ours, yake, (2, 0), strict=True)
    ]
    print()
    print(common.markdown_table(["Cold command, one page", "times YAKE (s)", "times YAKE (MB)"], [["fast", *cells]]))


if __name__ == "__main__":
    main()
