"""Extraction on a Dask cluster. Each input file is a partition, and all machines see the same paths."""

import hashlib
import json
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from keyconcept import readers, writers
from keyconcept.errors import InputError, KeyconceptError, require
from keyconcept.extractor import Extractor, count_phrases, fingerprint, with_options
from keyconcept.frequencies import DocumentCounts, read_counts
from keyconcept.output import SCRATCH_PREFIX, replaced_file
from keyconcept.progress import track
from keyconcept.readers.files import StrPath, stamp
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.records import Document

__all__ = ["Summary", "extract_partitions"]
# Readers of partitioned data pass over names that start with an underscore.
_WORK_FOLDER = "_keyconcept"
_MERGED_AT_ONCE = 8
_CONNECT_SECONDS = 10


@dataclass
class Summary:
    """`files` are the outputs in the order of the inputs. `skipped` of them were already finished."""

    files: list[Path] = field(default_factory=list)
    skipped: int = 0
    errors: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Partition:
    name: str  # as the user gave it, which is what ids are made of
    source: str
    target: Path
    stamp: str
    is_from_folder: bool


def extract_partitions(
    inputs: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    scheduler: Any,
    extractor: Extractor | None = None,
    format: Literal["jsonl", "parquet"] = "jsonl",
    with_text: bool = False,
    corpus_frequencies: bool = False,
    **reading: Any,
) -> Summary:
    """Write one file into the folder `output` for each input file. `scheduler` is an address or a `Client`.

    With `corpus_frequencies`, concepts are ranked by TF-IDF over all the inputs. `reading` takes the limits and
    columns of `keyconcept.read`.
    """
    if format not in ("jsonl", "parquet"):
        raise ValueError(f'format is {format!r}, but must be "jsonl" or "parquet"')
    extractor, options, folder = extractor or Extractor(), ReadOptions(**reading), Path(output).resolve()
    partitions = _partitions([inputs] if isinstance(inputs, str | os.PathLike) else inputs, folder, format, options)
    corpus = [partition.stamp for partition in partitions] if corpus_frequencies else []
    job = _digest(fingerprint(extractor), options, corpus, with_text)
    _prepare(folder, partitions)
    todo = [partition for partition in partitions if _receipt(partition, job) is None]
    with ExitStack() as stack:
        client = stack.enter_context(_connected(scheduler)) if isinstance(scheduler, str) else scheduler
        if corpus_frequencies and todo:
            counts = _frequencies(client, extractor, partitions, options, folder, job)
            extractor = with_options(extractor, frequencies=counts)
        shared = _shared(client, extractor)
        _wait([client.submit(_extract, shared, each, options, with_text, job, pure=False) for each in todo])
    for scratch in folder.rglob(f"{SCRATCH_PREFIX}*"):  # of workers that were killed
        scratch.unlink()
    summary = Summary([partition.target for partition in partitions], len(partitions) - len(todo))
    for partition in partitions:
        if (receipt := _receipt(partition, job)) is None:
            raise KeyconceptError(
                f"{partition.target}: a worker wrote it, but not here. All must share one file system"
            )
        summary.errors += receipt["errors"]
    return summary


def _partitions(inputs: Iterable[StrPath], folder: Path, format_name: str, options: ReadOptions) -> list[_Partition]:
    names: list[tuple[str, bool]] = []
    for given in (os.fspath(each) for each in inputs):
        if not Path(given).exists():
            raise InputError(f"{given}: no such file or folder")
        if Path(given).is_dir() and folder.is_relative_to(Path(given).resolve()):
            raise InputError(f"{folder}: would be read as an input. Write somewhere else")
        for file in readers.folder_files(given) if Path(given).is_dir() else [given]:
            if isinstance(file, InputError):
                raise file
            names += [(file, file != given)] if file == given or readers.holds_documents(file, options) else []
    if not names:
        raise InputError("the inputs hold no file of a known format")
    return [
        _Partition(
            name,
            str(Path(name).absolute()),
            folder / f"part-{number:06}.{format_name}",
            f"{name} {stamp(name)}",
            is_from_folder,
        )
        for number, (name, is_from_folder) in enumerate(names)
    ]


def _prepare(folder: Path, partitions: list[_Partition]) -> None:
    """Clears away what an earlier run wrote for more inputs or in another format, and nothing else."""
    if folder.exists() and not (folder / _WORK_FOLDER).exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder}: is not empty, and not the output of an earlier run. Choose a new folder")
    (folder / _WORK_FOLDER).mkdir(parents=True, exist_ok=True)
    wanted = {partition.target.name for partition in partitions}
    for receipt in (folder / _WORK_FOLDER).glob("part-*.json"):
        if receipt.stem not in wanted:
            (folder / receipt.stem).unlink(missing_ok=True)
            receipt.unlink()


def _connected(address: str) -> Any:
    try:
        return require("distributed", extra="dask").Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KeyconceptError(f"{address}: no Dask scheduler answers there ({error})") from error


def _shared(client: Any, extractor: Extractor) -> Any:
    """A task's result, not scattered data: a worker fetches it once, and the scheduler remakes it if it is lost."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(_unchanged, extractor, pure=False)


def _wait(futures: list[Any]) -> None:
    distributed = require("distributed", extra="dask")
    finishing = distributed.as_completed(futures, loop=futures[0].client.loop) if futures else ()
    for future in track(finishing, "Partitions", len(futures)):
        try:
            future.result()
        except (distributed.KilledWorker, distributed.CancelledError, ImportError) as error:
            raise KeyconceptError(f"the cluster failed ({error}). Run again to go on from here") from error


def _frequencies(
    client: Any, extractor: Extractor, partitions: list[_Partition], options: ReadOptions, folder: Path, job: str
) -> DocumentCounts:
    """Counted for each partition and added up in a tree, in order, as one machine would count them."""
    file = folder / _WORK_FOLDER / f"frequencies-{job}.jsonl"
    if not file.exists():
        shared = _shared(client, extractor)
        partial_counts = [client.submit(_count, shared, partition, options, pure=False) for partition in partitions]
        while len(partial_counts) > 1:
            groups = (
                partial_counts[first : first + _MERGED_AT_ONCE]
                for first in range(0, len(partial_counts), _MERGED_AT_ONCE)
            )
            partial_counts = [client.submit(_merged, *group, pure=False) for group in groups]
        _wait(partial_counts)
        for old in file.parent.glob("frequencies-*"):
            old.unlink()
        with replaced_file(file) as stream:
            partial_counts[0].result().write(stream)
    return read_counts(file)


def _digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def _receipt_file(partition: _Partition) -> Path:
    return partition.target.parent / _WORK_FOLDER / f"{partition.target.name}.json"


def _receipt(partition: _Partition, job: str) -> dict[str, Any] | None:
    """What a worker noted on finishing a partition, if that was with this input and these options."""
    with suppress(OSError, ValueError):
        receipt = json.loads(_receipt_file(partition).read_bytes())
        if receipt["job"] == _digest(job, partition.stamp, partition.target.stat().st_size):
            return receipt
    return None


# What the workers run.


def _unchanged(extractor: Extractor) -> Extractor:
    return extractor


def _documents(partition: _Partition, options: ReadOptions, errors: list[str]) -> Iterator[Document]:
    # A folder's included files are partitions of their own.
    read = readers.folder_file_entries if partition.is_from_folder else readers.entries
    for entry in readers.renamed(read(partition.source, options), partition.source, partition.name):
        if isinstance(entry, Parsed):
            yield entry.document
        else:
            errors.append(str(entry))


def _count(extractor: Extractor, partition: _Partition, options: ReadOptions) -> DocumentCounts:
    return count_phrases(extractor, _documents(partition, options, []))


def _merged(*partial_counts: DocumentCounts) -> DocumentCounts:
    total = DocumentCounts()
    for counts in partial_counts:
        total.absorb(counts)
    return total


def _extract(extractor: Extractor, partition: _Partition, options: ReadOptions, with_text: bool, job: str) -> None:
    errors: list[str] = []
    format_name = partition.target.suffix[1:]
    _receipt_file(partition).unlink(missing_ok=True)
    with replaced_file(partition.target, binary=writers.FORMATS[format_name].is_binary) as stream:
        results = extractor.extract_many(_documents(partition, options, errors))
        writers.write(format_name, results, stream, with_text=with_text)
    receipt = {"job": _digest(job, partition.stamp, partition.target.stat().st_size), "errors": errors}
    with replaced_file(_receipt_file(partition)) as stream:
        json.dump(receipt, stream)
