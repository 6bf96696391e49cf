import gc
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import pyarrow.parquet
import pytest
from distributed import Client
from threadpoolctl import threadpool_info, threadpool_limits

import keyconcept
from keyconcept import Document, Extractor, InputError
from keyconcept.batch_mode import batch_mode
from keyconcept.extractor import map_batches
from keyconcept.integrations.dask import extract_partitions
from keyconcept.parallel import Overflow
from tests.collection import NOTES

TEXTS = [*NOTES.values(), "L'énergie solaire vient du soleil et de la lumière."]


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("keyconcept.text.batch._BATCH_CHARS", 300)


def test_jobs_give_the_same_results_in_order(run, write, small_batches):
    write("a.jsonl", [{"text": text} for text in TEXTS * 4])
    one, two = (run("extract", "a.jsonl", "--format", "jsonl", "--model", "cnn", "--jobs", jobs) for jobs in (1, 2))
    assert one.out == two.out and len(two.records) == 24 and "expect poor concepts in 'fr'" in two.err


HAS_BEGUN, MAY_END = threading.Event(), threading.Event()


def process_of(task):
    if task == "wait":
        HAS_BEGUN.set()
        MAY_END.wait(60)
    elif task == "fail":
        raise InputError("no such tag")
    return os.getpid()


@pytest.fixture
def busy_overflow():
    """A thread works in this process until `MAY_END` is set."""
    overflow = Overflow(process_of, jobs=2)
    HAS_BEGUN.clear()
    MAY_END.clear()
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(overflow, "wait")
        HAS_BEGUN.wait(60)
        yield overflow
        MAY_END.set()
        assert waiting.result() == os.getpid()
    assert overflow("alone") == os.getpid()
    overflow.close()


def test_work_that_overlaps_goes_to_another_process_and_its_errors_come_back(busy_overflow):
    assert busy_overflow("beside") != os.getpid()
    with pytest.raises(InputError, match="no such tag"):
        busy_overflow("fail")


def test_work_is_still_done_when_its_process_has_died(busy_overflow):
    os.kill(dead := busy_overflow("beside"), signal.SIGTERM)
    threading.Timer(1, MAY_END.set).start()
    assert busy_overflow("beside") != dead


def test_jobs_are_lazy_and_a_failing_source_costs_no_earlier_result(small_batches):
    endless = (Document(TEXTS[0], id=str(number)) for number in count())
    assert [result.id for result in islice(Extractor().extract_many(endless, jobs=2), 9)] == list("012345678")
    results = Extractor(max_chars=200).extract_many([*TEXTS, "x" * 201], jobs=2)
    assert [result.text for result in islice(results, len(TEXTS))] == TEXTS
    with pytest.raises(InputError):
        next(results)


def blas_threads():
    """NumPy's. Other tests load other packages' copies, some of which are built for one thread."""
    libraries = [library for library in threadpool_info() if library["user_api"] == "blas"]
    return min(libraries, key=lambda library: "numpy" not in library["filepath"])["num_threads"]


@pytest.fixture
def two_blas_threads():
    """Set by a thread that then ends, since threadpoolctl lets only one living thread change the number."""
    if not threadpool_info():
        pytest.skip("this BLAS has no setting for its threads")
    with ThreadPoolExecutor(1) as thread:
        limits = thread.submit(threadpool_limits, 2, "blas").result()
    yield
    with ThreadPoolExecutor(1) as thread:
        thread.submit(limits.restore_original_limits).result()


def test_extraction_takes_one_blas_thread_and_gives_the_others_back(two_blas_threads):
    seen = map_batches(Extractor(), [Document(TEXTS[0])] * 2, lambda _, batch: (blas_threads() for _ in "ab"))
    assert (next(seen), blas_threads()) == (1, 2)


@pytest.mark.parametrize("leaving", [(0, 1), (1, 0)])
def test_threads_that_overlap_leave_the_process_as_it_was(two_blas_threads, leaving):
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        threads, modes = (first, second), (batch_mode(), batch_mode())
        for thread, mode in zip(threads, modes, strict=True):
            thread.submit(mode.__enter__).result()
        assert (blas_threads(), gc.isenabled()) == (1, False)
        for number in leaving:
            threads[number].submit(modes[number].__exit__, None, None, None).result()
        assert (blas_threads(), gc.isenabled()) == (2, True)


@pytest.mark.parametrize("was_enabled", [True, False])
def test_the_cycle_collector_waits_for_a_batch_and_is_then_as_it_was(was_enabled):
    (gc.enable if was_enabled else gc.disable)()
    try:
        with pytest.raises(ZeroDivisionError):
            next(map_batches(Extractor(), [Document(TEXTS[0])], lambda *_: [1 / gc.isenabled()]))
        assert gc.isenabled() == was_enabled
    finally:
        gc.enable()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A real scheduler and two worker processes on loopback."""
    folder = tmp_path_factory.mktemp("cluster")
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", str(folder / "scheduler.json")]

    def start(*arguments):
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *quiet], cwd=folder, stderr=subprocess.DEVNULL
        )

    scheduler = start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
    workers = [start("worker", "--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0") for _ in range(2)]
    try:
        with Client(scheduler_file=folder / "scheduler.json", set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, workers
    finally:
        for process in (*workers, scheduler):
            process.kill()
            process.wait()


@pytest.fixture
def corpus(write):
    for part in range(3):
        write(f"in/{part}.jsonl", [{"text": text} for text in TEXTS[part:]])


def joined(folder):
    return "".join(file.read_text() for file in sorted(Path(folder).glob("part-*")))


@pytest.mark.parametrize("options", [[], ["--corpus-frequencies"]])
def test_a_cluster_gives_what_one_machine_does_and_skips_what_is_finished(run, write, cluster, corpus, options):
    def on_cluster(*more):
        ran = run("extract", "in", "-o", "out", "--scheduler", cluster[0].scheduler.address, *options, *more)
        assert joined("out") == run("extract", "in", "--format", "jsonl", *options, *more).out != ""
        return ran

    assert "0 were already" in on_cluster().err
    Path("out/part-000001.jsonl").unlink()
    assert "2 were already" in on_cluster().err
    write("in/1.jsonl", '{"text": "Tidal power"}\n{oops')
    Path("in/2.jsonl").unlink()
    assert f"{0 if options else 1} were already" in on_cluster().err
    assert "1.jsonl:2: not valid JSON" in on_cluster().err
    assert "0 were already" in on_cluster("--top-n", 2).err


def test_corpus_frequencies_are_those_of_the_frequencies_command(run, corpus):
    run("frequencies", "in", "--model", "fast", "-o", "counts.jsonl")
    counted, plain = run("extract", "in", "--corpus-frequencies").out, run("extract", "in").out
    assert plain != counted == run("extract", "in", "--frequencies", "counts.jsonl").out


def test_parquet_in_and_out(run, write, cluster, tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"body": TEXTS}), tmp_path / "in.parquet")
    extract_partitions("in.parquet", "out", scheduler=cluster[0], format="parquet", extractor=Extractor(top_n=1))
    tags = [row["concepts"][0]["text"] for row in pyarrow.parquet.read_table("out").to_pylist()]
    assert tags == [keyconcept.extract(text)[0].text for text in TEXTS]
    with pytest.raises(InputError, match="not empty"):
        extract_partitions("in.parquet", write("mine/a.txt", "").parent, scheduler=cluster[0])


def test_a_worker_is_killed_midway(run, write, cluster):
    client, workers = cluster
    for part in range(12):
        write(f"in/{part:02}.jsonl", [{"text": text} for text in TEXTS[:5] * 40])
    arguments = ["extract", "in", "-o", "out", "--scheduler", client.scheduler.address]
    with subprocess.Popen([sys.executable, "-m", "keyconcept", *arguments]) as extraction:
        while not list(Path("out").glob("part-*")) and extraction.poll() is None:
            time.sleep(0.01)
        workers[0].kill()
        assert len(list(Path("out").glob("part-*"))) < 12
    assert extraction.returncode == 0 and joined("out") == run("extract", "in", "--format", "jsonl").out
