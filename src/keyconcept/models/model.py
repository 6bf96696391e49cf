"""What every model provides: a language, and its stages."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from keyconcept.models import folder
from keyconcept.models.definers import definer_contents
from keyconcept.models.folder import Contents
from keyconcept.stages.define import Definer, PatternDefiner
from keyconcept.stages.detect import Detector
from keyconcept.stages.rank import Ranker
from keyconcept.stages.select import TagOrder, without_overlaps
from keyconcept.text.language import Language


@dataclass(frozen=True)
class Model(ABC):
    detector: Detector
    ranker: Ranker
    language: Language
    definer: Definer = field(default_factory=PatternDefiner, kw_only=True)
    tag_order: TagOrder = field(default=without_overlaps, kw_only=True)
    # The settings of the folder that it came from, which hold the checksums of its weights.
    source: Mapping[str, Any] = field(default_factory=dict, kw_only=True)

    # Whether text in another language goes to the default model for that. If not, it is read with a warning.
    hands_on_other_languages: ClassVar[bool] = False
    can_explain: ClassVar[bool] = False

    @abstractmethod
    def contents(self) -> Contents:
        """What its folder holds for this kind of model. Each package's `load` reads that back."""

    def save(self, path: Path, card: str) -> None:
        (config, files), (definer_config, definer_files) = self.contents(), definer_contents(self.definer)
        folder.save(path, self.language, Contents(config | definer_config, files | definer_files), card)
