"""Find a vocabulary's terms with the newest tokenizer version, and with no model."""

from keyconcept import Document
from keyconcept.stages.pipeline import Pipeline
from keyconcept.text.versions import default_language
from keyconcept.text.vocabulary import Term, TermIndex
from tests.support import StandIn


def terms_in(text, terms, code="en"):
    language, model = default_language(code), StandIn([])
    vocabulary = TermIndex([Term(term, term) for term in terms], language)
    return next(Pipeline(model, model, language, vocabulary=vocabulary, vocabulary_only=True).run([Document(text)]))
