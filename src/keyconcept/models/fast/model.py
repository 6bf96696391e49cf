"""A `fast` model, to and from its folder."""

from dataclasses import asdict, dataclass

from keyconcept.errors import ModelError
from keyconcept.models.fast.detector import CandidateRules, FastDetector
from keyconcept.models.fast.features import FEATURES, VERSION_1_FEATURES
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.ranker import LearnedRanker
from keyconcept.models.fast.tagger import Tagger, TaggerShape
from keyconcept.models.folder import Contents, ModelFolder
from keyconcept.models.model import Model
from keyconcept.models.unigram_table import BUNDLED_FOLDER, UnigramTable, bundled_table
from keyconcept.models.word_table import WordTable
from keyconcept.stages.select import TAG_ORDERS


@dataclass(frozen=True)
class FastModel(Model):
    detector: FastDetector
    ranker: LearnedRanker

    hands_on_other_languages = True

    def contents(self) -> Contents:
        detector, ranker, tagger = self.detector, self.ranker, self.detector.tagger
        config = {
            "kind": "fast",
            "tagger": asdict(tagger.shape),
            "head_weights": detector.head_weights,
            "threshold": detector.threshold,
            "candidates": asdict(detector.rules),
            "features": ranker.features,
            "stock_headings": ranker.stock_headings,
            "tag_order": next(name for name, order in TAG_ORDERS.items() if order is self.tag_order),
        }
        files = {
            "words": tagger.table.arrays,
            "tagger": tagger.arrays,
            "lexicon": ranker.lexicon.arrays,
            "ranker": ranker.arrays,
        }
        return Contents(config, files)


def load(folder: ModelFolder) -> FastModel:
    """A version 1 folder names no shape, rules, features or order: they are the defaults."""
    table, named_shape = _table_of(folder), folder.setting("tagger", dict, default={})
    try:
        tagger = Tagger(table, folder.arrays("tagger"), TaggerShape(**{k: tuple(v) for k, v in named_shape.items()}))
    except (TypeError, ValueError) as error:
        raise ModelError(f'{folder.path}: "tagger" does not fit the weights. Copy or train it again') from error
    heads, weights = tagger.shape.heads, folder.setting("head_weights", dict)
    if not weights or not all(head in heads and isinstance(weight, float | int) for head, weight in weights.items()):
        raise ModelError(f'{folder.path}: "head_weights" must give numbers to some of {", ".join(heads)}')
    features = folder.setting("features", list, default=list(VERSION_1_FEATURES))
    folder.check_known("features", features, FEATURES)
    rules = folder.setting("candidates", dict, default={})
    folder.check_known("candidates", rules, asdict(CandidateRules()))
    if not all(isinstance(value, float | int) for value in rules.values()):
        raise ModelError(f'{folder.path}: "candidates" must hold only numbers, true and false')
    tag_order = folder.setting("tag_order", str, default="without_overlaps")
    folder.check_known("tag_order", [tag_order], TAG_ORDERS)
    stock_headings = tuple(map(str, folder.setting("stock_headings", list, default=[])))
    lexicon = Lexicon.from_arrays(folder.arrays("lexicon"))
    return FastModel(
        FastDetector(tagger, weights, folder.setting("threshold", (float, int)), CandidateRules(**rules)),
        LearnedRanker(tagger, lexicon, folder.arrays("ranker"), tuple(features), stock_headings),
        folder.language(is_multilingual=isinstance(table, UnigramTable)),
        tag_order=TAG_ORDERS[tag_order],
    )


def _table_of(folder: ModelFolder) -> WordTable:
    if folder.path == BUNDLED_FOLDER:
        return bundled_table()
    words = folder.arrays("words")
    return UnigramTable(words) if "costs" in words else WordTable(words)
