"""Words a second on one core, from text to ranked phrases, as ratios to YAKE; and the cost of a cold command."""

import compileall
import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from timeit import repeat

import numpy as np

import keyconcept
from benchmarks import common, systems
from keyconcept import Document, read
from keyconcept.models import catalog
from keyconcept.text.batch import TokenBatch

TEXTS = {"abstracts": ("kp20k", 999), "full papers": ("semeval2010", 20)}
ROUNDS, COLD_ROUNDS = 7, 21
# These get one round, on a fifth of the text.
SLOW = ("keybert", "accurate", "gacen")
PAGE = Path(__file__).parent.parent / "examples" / "hashing.md"
_YAKE_COMMAND = "import sys, yake; print(yake.KeywordExtractor().extract_keywords(open(sys.argv[1]).read()))"


def unlabelled(corpus: Path, size: int) -> list[Document]:
    """Without their language, which keyconcept has to detect as part of its time."""
    return [replace(document, language=None) for document in islice(read(corpus), size)]


def words_a_second(name: str, spacy_model: str, corpus: Path, size: int) -> float:
    """One pass over unseen text, after a warm-up on one other document: no cache has met the text before."""
    system = systems.choose([name], spacy_model)[name]
    warm_up, *documents = unlabelled(corpus, size + 1)
    system([warm_up])
    began = time.process_time()
    system(documents)
    return sum(len(systems.full_text(document).split()) for document in documents) / (time.process_time() - began)


def network_costs(corpus: Path, size: int) -> tuple[float, float, float]:
    """The network's share of `fast`'s time, the machine's GFLOP/s, and the words a second that these would allow."""
    documents, tagger = unlabelled(corpus, size), catalog.load("fast").detector.tagger
    read_batch, spent, tokens = tagger.read, 0.0, 0

    def timed(batch: TokenBatch) -> object:
        nonlocal spent, tokens
        began = time.process_time()
        reading = read_batch(batch)
        spent, tokens = spent + time.process_time() - began, tokens + len(batch)
        return reading

    tagger.read = timed
    began = time.process_time()
    systems.ours()(documents)
    share = spent / (time.process_time() - began)
    layers, _, width, _ = tagger.arrays["layers"].shape
    rows, weights = np.ones((512, width), np.float32), np.ones((width, width), np.float32)
    rate = 2 * rows.size * width / (min(repeat(lambda: rows @ weights, number=200)) / 200)
    # Two products a token in each layer but the first, which is looked up.
    operations = tokens * 2 * (2 * (layers - 1) * width**2 + tagger.arrays["output"].size)
    return share, rate / 1e9, sum(len(systems.full_text(d).split()) for d in documents) * rate / operations


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument(
        "--systems", nargs="+", default=[*common.SYSTEMS, "accurate", "gacen"], help="peers, bundled models or folders"
    )
    arguments = parser.parse_args()
    os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    corpora = [(arguments.data / "keyphrases" / corpus / "test.jsonl.gz", size) for corpus, size in TEXTS.values()]
    runs: dict[str, list[list[float]]] = {name: [] for name in ["yake", *arguments.systems]}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh_process:
        for turn in range(ROUNDS):  # in turns, since a machine's speed drifts
            for name in (name for name in runs if not turn or name not in SLOW):
                measure = partial(fresh_process.submit, words_a_second, name, arguments.spacy_model)
                runs[name].append(
                    [measure(path, size // (5 if name in SLOW else 1)).result() for path, size in corpora]
                )
        costs = [fresh_process.submit(network_costs, *corpus).result() for corpus in corpora]
    rates = {name: list(map(median, zip(*its, strict=True))) for name, its in runs.items()}
    rows = (
        [name, *(f"{rate / base:.2f} ({rate:,.0f})" for rate, base in zip(row, rates["yake"], strict=True))]
        for name, row in rates.items()
    )
    print(common.markdown_table(["System", *(f"{kind}: times YAKE (words/s)" for kind in TEXTS)], rows))

    cells = (
        [kind, f"{share:.0%}", f"{rate:.0f}", f"{limit:,.0f}"]
        for kind, (share, rate, limit) in zip(TEXTS, costs, strict=True)
    )
    print()
    print(common.markdown_table(["fast", "Time in the network", "GFLOP/s", "Limit of its arithmetic, words/s"], cells))

    compileall.compile_dir(Path(keyconcept.__file__).parent, quiet=1)  # as pip did for YAKE, but not for a clone
    commands = [sys.executable, "-c", _YAKE_COMMAND, PAGE], common.command("extract", PAGE)
    yake, ours = common.median_costs(*commands, rounds=COLD_ROUNDS)
    cells = [
        f"{mine / theirs:.2f} ({mine:.{digits}f})" for mine, theirs, digits in zip(ours, yake, (2, 0), strict=True)
    ]
    print()
    print(common.markdown_table(["Cold command, one page", "times YAKE (s)", "times YAKE (MB)"], [["fast", *cells]]))


if __name__ == "__main__":
    main()
