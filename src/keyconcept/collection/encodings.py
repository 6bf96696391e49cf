"""With an `accurate` model, texts and queries also get vectors from its encoder."""

import json

from keyconcept.arrays import Floats
from keyconcept.collection.database import Store, save_setting, setting
from keyconcept.collection.query import Query
from keyconcept.collection.statistics import Statistics
from keyconcept.errors import require
from keyconcept.models.model import Model
from keyconcept.records import Document


def note_encoder(store: Store, model: Model) -> None:
    if (named := json.dumps(model.source.get("encoder"))) != setting(store, "encoder"):
        save_setting(store, "encoder", named)


def of_query(store: Store, query: Query, statistics: Statistics) -> Floats | None:
    encoder = json.loads(setting(store, "encoder") or "null")
    if not (encoder and len(statistics.encodings.contents) and query.is_english):
        return None
    require("tokenizers", extra="accurate")
    from keyconcept.models.accurate.encoder import load_encoder
    from keyconcept.models.accurate.vectors import document_vector

    return document_vector(load_encoder(**encoder), Document(query.text))
