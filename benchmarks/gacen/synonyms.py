"""Does the soft matcher find a clue's synonyms, and pass over decoys? The pairs are model-written."""

from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

from benchmarks.common import markdown_table
from keyconcept import Document, read
from keyconcept.evaluation.metrics import stems
from keyconcept.models import embedding
from keyconcept.models.gacen.clue_finder import NONE, ClueFinder
from keyconcept.models.gacen.training.matching import train_matcher
from keyconcept.models.gacen.training.settings import Guidance
from keyconcept.text.batch import TokenBatch
from keyconcept.text.clues.paraphrases import Paraphrases, english_paraphrases
from keyconcept.text.sentences import sentences

_FOLDS = 5
_SMALL_WORDS = set(stems("a an the is are we of on to as at for by with when if that about through also just".split()))


@dataclass(frozen=True)
class Pair:
    kind: str
    clue: str
    sentence: str  # with the words in question between bars

    @property
    def new_stems(self) -> set[str]:
        """Of the words that set it apart from its clue."""
        return _stems(self.sentence.split("|")[1]) - _stems(self.clue) - _SMALL_WORDS

    def is_matched(self, finder: ClueFinder) -> bool:
        before, words, _ = self.sentence.split("|")
        batch = TokenBatch([Document(self.sentence.replace("|", ""))], finder.language)
        found = replace(finder, clues=[self.clue]).find(batch, sentences(batch, 0))
        inside = ((batch.start >= len(before)) & (batch.end <= len(before + words))).nonzero()[0]
        return any(found.clue[token] != NONE and found.start[token] <= token < found.stop[token] for token in inside)


def pairs(file: str = "clue-pairs.tsv") -> list[Pair]:
    lines = Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines()
    return [Pair(*line.split("\t")) for line in lines if not line.startswith("#")]


def _stems(phrase: str) -> set[str]:
    return set(" ".join(stems([phrase])).split())


def without(paraphrases: Paraphrases, held_out: set[str]) -> Paraphrases:
    def kept(phrases: list[str]) -> list[str]:
        return [phrase for phrase in phrases if held_out.isdisjoint(_stems(phrase))]

    return Paraphrases(list(map(kept, paraphrases.groups)), kept(paraphrases.decoys))


def hits(data: Path) -> dict[str, list[bool]]:
    """For each way to train the matcher, whether it matches each pair. The text and vectors are the bundled model's."""
    documents = [TokenBatch([document]) for document in read(data / "spans" / "scienceie" / "train.jsonl.gz")]
    vectors = embedding.bundled()

    def matched(some: list[Pair], paraphrases: Paraphrases | None) -> list[bool]:
        matcher = train_matcher(documents, vectors, Guidance.window, 0, paraphrases)
        return [pair.is_matched(ClueFinder([], documents[0].language, vectors, matcher)) for pair in some]

    listed, every = english_paraphrases(), pairs()
    kept_out = [False] * len(every)
    for fold in range(_FOLDS):
        some = every[fold::_FOLDS]
        kept_out[fold::_FOLDS] = matched(some, without(listed, {stem for pair in some for stem in pair.new_stems}))
    return {
        "Random spans alone, as in the paper": matched(every, None),
        "Paraphrases, without the pair's words": kept_out,
        "All the paraphrases, as shipped": matched(every, listed),
    }


def table(results: dict[str, list[bool]]) -> str:
    def share(matched: list[bool], kind: str) -> str:
        return f"{mean(hit for hit, pair in zip(matched, pairs(), strict=True) if pair.kind == kind):.0%}"

    rows = ([name, share(matched, "synonym"), share(matched, "decoy")] for name, matched in results.items())
    return markdown_table(["Trained on", "Synonyms matched", "Decoys matched"], rows)
