"""From corpora and titles to a saved model (Figure 5). Each stage keeps its result, so that a run can resume."""

import gzip
import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import mean

import numpy as np
import safetensors.numpy
from torch import Tensor

from keyconcept.arrays import locate
from keyconcept.errors import InputError
from keyconcept.frequencies import count_frequencies
from keyconcept.models import embedding
from keyconcept.models.cnn.classifier import NgramClassifier
from keyconcept.models.cnn.detector import CnnDetector
from keyconcept.models.cnn.model import CnnModel
from keyconcept.models.cnn.training import fit, samples
from keyconcept.models.cnn.training.settings import Settings
from keyconcept.models.cnn.training.shards import Shards, open_shards, write_shards
from keyconcept.models.folder import check_writable
from keyconcept.progress import track
from keyconcept.readers import read
from keyconcept.readers.titles import read_titles
from keyconcept.records import Document, Layout
from keyconcept.stages.tfidf import TfidfRanker
from keyconcept.text.phrase_tables import PhraseCounts, PhraseSet
from keyconcept.text.versions import language_for
from keyconcept.training import vectors
from keyconcept.training.checks import main_language
from keyconcept.training.workspace import Workspace, file_stamps, replacing

_FEWEST_SAMPLES = 10
_SPELLINGS = "spellings.npy"
# In a corpus this large, phrases found in one document are left out of the frequencies: they are most of them.
_LARGE_CORPUS = 1000
_USUAL_EPOCHS, _MOST_EPOCHS, _FEWEST_STEPS = 4, 400, 400


@dataclass(frozen=True)
class Job:
    corpora: tuple[Path, ...]
    titles: Path
    settings: Settings
    # None leaves the choice to the corpus: its declared language, vectors that suit that, epochs that suit its size.
    language: str | None = None
    vectors: str | None = None
    epochs: int | None = None
    vector_width: int | None = None
    plus: bool = False
    sampling: samples.Sampling = "matched"
    samples: int = 2_000_000
    folds: int = 0
    search: int = 0
    threshold: float = 0.5


class Run:
    def __init__(self, job: Job, output: Path, say: Callable[[str], None]) -> None:
        check_writable(output)
        for path in (*job.corpora, job.titles):
            if str(path) == "-" or (path.exists() and not path.is_file() and not path.is_dir()):
                raise InputError(f"{path}: is read more than once, so it cannot be a pipe. Save it to a file")
        self.job, self._say = job, say
        self.findings: list[str] = []
        self.language = language_for(job.language or self._main_language())
        self.source = job.vectors or vectors.usual_source(self.language)
        self._check_vectors()
        files = [*job.corpora, job.titles, Path(self.source)]
        self.workspace = Workspace(output, [asdict(job), self.language.version, file_stamps(files)])
        if self.workspace.resumed:
            say("Resuming an interrupted run.")

    def train(self) -> CnnModel:
        try:
            return self._train()
        except InputError:
            self.workspace.remove()  # the same input would fail again
            raise

    def _train(self) -> CnnModel:
        vocabulary, training, test = self._prepare_samples()
        words = self._prepare_vectors(vocabulary)
        architecture = self.job.settings.architecture
        table = fit.word_table(embedding.input_rows(words, list(vocabulary), spelling=architecture.spelling))
        settings = self._choose_settings(table, training)
        network = fit.fit(settings, table, training, checkpoint=self.workspace.path / "network.pt")
        counts = fit.measure(network, table, test)
        figures = f"precision {counts.precision:.3f}, recall {counts.recall:.3f}, F1 {counts.f1:.3f}"
        on_test = f"On the test samples: {figures}." if counts.gold else "No title fell among the test samples."
        self._report(f"{architecture.name} with {settings}, {settings.epochs} epochs. {on_test}")
        titles = PhraseCounts.of_set(np.concatenate([part["key"][part["is_title"]] for part in chain(training, test)]))
        detector = CnnDetector(NgramClassifier(architecture, words, network.arrays()), self.job.threshold, titles)
        counted = count_frequencies(self._documents("Counting frequencies"), detector, self.language)
        frequencies = counted.frequencies(fewest=2 if counted.documents >= _LARGE_CORPUS else 1)
        spellings = PhraseSet.of(np.load(self.workspace.path / "samples" / _SPELLINGS))
        return CnnModel(detector, TfidfRanker(frequencies, detector.threshold, spellings=spellings), self.language)

    def _prepare_samples(self) -> tuple[dict[str, int], Shards, Shards]:
        job, folder = self.job, self.workspace.path / "samples"
        if not folder.exists():
            listed = track(read_titles(job.titles), "Reading titles")
            keys, spellings = samples.keys_and_spellings(listed, self.language)
            titles = np.unique(keys)
            if not len(titles):
                raise InputError(f"{job.titles}: holds no titles")
            drawn = samples.draw(
                self._documents("Drawing n-grams"),
                titles,
                language=self.language,
                size=job.samples,
                sampling=job.sampling,
                seed=job.settings.seed,
            )
            concepts = np.unique(drawn.samples["key"][drawn.samples["is_title"]])
            found = f"{len(drawn.samples):,} {job.sampling} samples hold {len(concepts):,} of {len(titles):,} titles"
            if len(drawn.samples) < _FEWEST_SAMPLES or samples.is_test(drawn.samples).all():
                raise InputError(f"{found}: too few to learn from. Give more text or more titles")
            with replacing(folder) as scratch:
                write_shards(drawn.samples, scratch)
                np.save(scratch / _SPELLINGS, spellings[locate(concepts, keys)[1]])
                (scratch / "corpus.json").write_text(json.dumps([found, drawn.vocabulary]))
        found, vocabulary = json.loads((folder / "corpus.json").read_text())
        self._report(f"{found}. The language is {self.language.code}.")
        return vocabulary, *open_shards(folder)

    def _prepare_vectors(self, vocabulary: dict[str, int]) -> embedding.Embedding:
        if self.source == vectors.BUNDLED:
            return embedding.bundled()
        job, file = self.job, self.workspace.path / "vectors.safetensors"
        if not file.exists():
            corpus, seed = partial(self._documents, "Learning word vectors"), job.settings.seed
            words = vectors.vectors_from(
                self.source, corpus, vocabulary, language=self.language, seed=seed, width=job.vector_width
            )
            if job.plus:
                assert isinstance(words, embedding.ListEmbedding)
                known = len(words.words)
                words = vectors.word2vec_plus(words, self._documents("Word2Vec-plus"), vocabulary, self.language)
                self._say(f"Word2Vec-plus added {len(words.words) - known:,} words.")
            with replacing(file) as scratch:
                scratch.write_bytes(safetensors.numpy.save(words.arrays))
        return embedding.from_arrays(safetensors.numpy.load(file.read_bytes()))

    def _choose_settings(self, table: Tensor, training: Shards) -> Settings:
        """By mean F1 over the folds of the training samples."""
        job, size = self.job, sum(map(len, training))
        enough = min(max(_USUAL_EPOCHS, _FEWEST_STEPS * job.settings.batch_size // size), _MOST_EPOCHS)
        settings = replace(job.settings, epochs=job.epochs or enough)
        folds = job.folds or (4 if job.search else 0)
        if not folds:
            return settings
        if size < folds * _FEWEST_SAMPLES:
            raise InputError(f"{size} training samples are too few for {folds} folds")
        scores = {}
        for trial, candidate in enumerate(settings.alternatives(job.search)):
            checkpoints = (self.workspace.path / f"trial-{trial}-{fold}.pt" for fold in range(folds))
            each = [
                fit.validate(candidate, table, training, fold, folds, file).f1 for fold, file in enumerate(checkpoints)
            ]
            scores[candidate] = mean(each)
            self._report(f"{folds}-fold F1 with {candidate}: {mean(each):.3f} ({min(each):.3f} to {max(each):.3f}).")
        return max(scores, key=scores.__getitem__)

    def _check_vectors(self) -> None:
        job = self.job
        if self.source == vectors.BUNDLED:
            if job.plus:
                raise InputError("--plus fills in unknown words, and the bundled table has none. Give --vectors too")
            width = embedding.bundled().embed(["a"]).shape[1]
        elif self.source == vectors.TRAINED:
            width = job.vector_width or vectors.TRAINED_WIDTH
        else:
            width = vectors.vector_width(Path(self.source))
        architecture = job.settings.architecture
        if job.vector_width not in (None, width):
            raise InputError(f"{self.source}: its vectors are {width} wide, but --vector-width is {job.vector_width}")
        if width < architecture.narrowest_vectors:
            raise InputError(
                f"{self.source}: its vectors are {width} wide, but {architecture.name} needs at least "
                f"{architecture.narrowest_vectors}. Choose other vectors or another architecture"
            )

    def _main_language(self) -> str:
        return main_language(chain.from_iterable(map(read, self.job.corpora)))

    def _documents(self, label: str) -> Iterator[Document]:
        """The corpora are read once and kept as plain text, since a dump is slow to parse and is gone over often."""
        file = self.workspace.path / "corpus.jsonl.gz"
        if not file.exists():
            with replacing(file) as scratch, gzip.open(scratch, "wt", compresslevel=1) as lines:
                for each in track(chain.from_iterable(map(read, self.job.corpora)), "Reading the corpus"):
                    lines.write(json.dumps([each.title, each.text, each.layout.skipped, each.layout.markup]) + "\n")
        with gzip.open(file, "rt") as lines:
            for title, text, skipped, markup in map(json.loads, track(lines, label)):
                yield Document(text, title=title, layout=Layout(skipped, markup))

    def _report(self, finding: str) -> None:
        self.findings.append(finding)
        self._say(finding)
