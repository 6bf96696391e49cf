"""From labelled corpora to a model. The guide and each epoch are kept, so that a run can resume."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from random import Random

import numpy as np

from keyconcept.errors import InputError, KeyconceptError
from keyconcept.models import catalog, embedding, folder
from keyconcept.models.gacen.guide import Guide
from keyconcept.models.gacen.model import GacenModel, guide_contents, load_guide
from keyconcept.models.gacen.pretrained import PretrainedWords
from keyconcept.models.gacen.training import clues, fit
from keyconcept.models.gacen.training.dev import DevSet
from keyconcept.models.gacen.training.guidance import fit_guide
from keyconcept.models.gacen.training.marks import MarkedDocument, check_overlaps, check_reach
from keyconcept.models.gacen.training.settings import Guidance, Settings
from keyconcept.readers.examples import Example, read_examples
from keyconcept.readers.terms import read_terms
from keyconcept.text.versions import language_for
from keyconcept.training import vectors
from keyconcept.training.checks import check_labels, main_language
from keyconcept.training.workspace import Workspace, file_stamps

_FEWEST_FOR_DEV, _DEV_SHARE = 10, 0.1


@dataclass(frozen=True)
class Job:
    corpora: tuple[Path, ...]
    dev: Path | None = None
    terms: Path | None = None
    keep_longest: bool = False
    # None leaves the choice to the corpus: its declared language, and the vectors and clues that suit that.
    language: str | None = None
    vectors: str | None = None
    clues: tuple[str, ...] | None = None
    guidance: Guidance = field(default_factory=Guidance)
    settings: Settings = field(default_factory=Settings)


def _content(example: Example) -> object:
    return example.document.title, example.document.text, example.spans


class Run:
    def __init__(self, job: Job, output: Path, say: Callable[[str], None]) -> None:
        """Reads and checks every input."""
        folder.check_writable(output)
        self.job, self._say = job, say
        self.findings: list[str] = []
        examples = [example for corpus in job.corpora for example in read_examples(corpus)]
        self.language = language_for(job.language or main_language(example.document for example in examples))
        if job.guidance.hints and self.language.is_english:
            self.language = catalog.load("fast").language  # its hints are for its own tokens
        matches_softly = job.guidance.soft_matching and job.clues != ()
        usual_vectors = vectors.usual_source(self.language)
        self.vector_source = job.vectors or usual_vectors if matches_softly or not job.settings.encoder else None
        usual_clues = (clues.MINED, "textbooks") if self.language.is_english else (clues.MINED,)
        self.clue_sources = usual_clues if job.clues is None else job.clues
        self._listed = [clue for name in self.clue_sources if name != clues.MINED for clue in clues.read_clues(name)]
        self._terms = read_terms(job.terms) if job.terms else None
        self.training = self._marked(examples, "Training")
        self.dev = self._marked(list(read_examples(job.dev)), "Dev") if job.dev else self._hold_out()
        # Loaded now, so that a wrong name does not wait for the guide.
        self._encoder = PretrainedWords.download(job.settings.encoder) if job.settings.encoder else None
        # By content, since a corpus may come from a pipe, and a brat file's text lies beside it.
        files = [Path(self.vector_source)] if self.vector_source else []
        content = sha256(ascii([self._listed, *(_content(each.example) for each in self.training + self.dev)]).encode())
        self.workspace = Workspace(
            output, [asdict(job), self.language.version, file_stamps(files), content.hexdigest()]
        )
        if self.workspace.resumed:
            say("Resuming an interrupted run.")

    def train(self, adjust: Callable[[Guide], Guide] = lambda guide: guide) -> GacenModel:
        """`adjust` lets a recipe change the fitted guide."""
        try:
            guide, settings = self._guide(adjust), self.job.settings
        except KeyconceptError:
            self.workspace.remove()  # the same input would fail again
            raise
        if guide.finder.clues:
            self._say(f"{len(guide.finder.clues)} clues, such as: {'; '.join(guide.finder.clues[:8])}")
        training_set = fit.training_examples(guide, self.training)
        if not any(item.has_concept for item in training_set):
            self.workspace.remove()
            raise InputError("every label runs over the end of a sentence, so none can be learned")
        dev_set = DevSet([marked.example for marked in self.dev], self.training) if self.dev else None
        network, checkpoint = (
            fit.new_network(settings, guide, training_set, self._encoder),
            self.workspace.path / "network.pt",
        )
        detector, dev_score = fit.fit(
            network, guide, training_set, settings, dev_set, checkpoint=checkpoint, say=self._say
        )
        if dev_score:
            self._report(f"The best epoch. {dev_score}.")
            if not dev_score.score:
                self._say("warning: the model finds none of the dev concepts. Give more labels, or more --epochs")
        return GacenModel.of(detector)

    def _marked(self, examples: Sequence[Example], part: str) -> list[MarkedDocument]:
        if self._terms and (marked := next((example for example in examples if example.spans), None)):
            self._say(f"{marked.where}: with --terms, its spans only add their words to the terms.")
        try:
            checked = check_labels(examples, self._terms, self.language)
        except InputError as error:
            raise InputError(f"{self.job.dev}: {error}") if part == "Dev" else error from None
        overlaps = check_overlaps(checked.examples, keep_longest=self.job.keep_longest)
        self._report(f"{part}: {checked.findings[0]}")
        for finding in (*checked.findings[1:], *overlaps):
            self._say(finding)
        documents = [MarkedDocument.of(example, self.language) for example in checked.examples]
        for finding in check_reach(documents):
            self._say(finding)
        return documents

    def _hold_out(self) -> list[MarkedDocument]:
        labelled = [row for row, marked in enumerate(self.training) if len(marked.start)]
        if len(labelled) < _FEWEST_FOR_DEV:
            self._report("Too few documents to hold any out, and no --dev: nothing measures this model.")
            return []
        rows = set(Random(0).sample(labelled, round(len(labelled) * _DEV_SHARE)))
        dev = [self.training[row] for row in sorted(rows)]
        self.training = [marked for row, marked in enumerate(self.training) if row not in rows]
        self._report(f"{len(dev):,} of the documents are held out as dev.")
        return dev

    def _guide(self, adjust: Callable[[Guide], Guide]) -> Guide:
        path = self.workspace.path / "guide"
        if not path.exists():
            mined = clues.mine_clues(self.training) if clues.MINED in self.clue_sources else []
            chosen = list(dict.fromkeys([*mined, *self._listed]))
            guide = fit_guide(self.training, chosen, self._vectors(), self.job.guidance, self.job.settings.seed)
            folder.save(path, self.language, guide_contents(adjust(guide)), card="")
        return load_guide(folder.ModelFolder.open(path))

    def _vectors(self) -> embedding.Embedding:
        if not self.vector_source:  # only the encoder reads words
            return embedding.ListEmbedding.of([""], np.zeros((1, 1)))
        documents, seed = [marked.example.document for marked in self.training], self.job.settings.seed
        forms = {form: 1 for marked in (*self.training, *self.dev) for form in marked.batch.forms}
        return vectors.vectors_from(self.vector_source, lambda: documents, forms, language=self.language, seed=seed)

    def _report(self, finding: str) -> None:
        self.findings.append(finding)
        self._say(finding)
