"""Every system under comparison, as a function from documents to their ranked phrases."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import keyconcept
from keyconcept import Document
from keyconcept.text import roles
from keyconcept.text.versions import ENGLISH

System = Callable[[Sequence[Document]], list[list[str]]]
TOP = 10
PEERS = ("first-phrases", "tfidf", "yake", "yake-rust", "keybert")


def full_text(document: Document) -> str:
    return f"{document.title}. {document.text}" if document.title else document.text


def ours(model: str = "fast", **options: object) -> System:
    extractor = keyconcept.Extractor(model, **options)
    return lambda documents: [[concept.text for concept in result] for result in extractor.extract_many(documents)]


def yake(language: str = "en") -> System:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan=language, n=3, top=TOP)
    return lambda documents: [[phrase for phrase, _ in extractor.extract_keywords(full_text(d))] for d in documents]


def jieba() -> System:
    from jieba.analyse import extract_tags

    return lambda documents: [extract_tags(full_text(document), topK=TOP) for document in documents]


def yake_rust() -> System:
    from yake_rust import Yake

    extractor = Yake(language="en", ngrams=3)
    return lambda documents: [[hit[0] for hit in extractor.get_n_best(full_text(d), n=TOP)] for d in documents]


def tagger(spacy_model: str) -> Callable:
    """spaCy's part-of-speech tagger, with hyphenated words kept whole."""
    import spacy

    nlp = spacy.load(spacy_model, enable=["tok2vec", "tagger"])
    infixes = [pattern for pattern in nlp.Defaults.infixes if "-|–|—" not in pattern]
    nlp.tokenizer.infix_finditer = spacy.util.compile_infix_regex(infixes).finditer
    return nlp


def keybert(spacy_model: str) -> System:
    """KeyBERT at its best: MiniLM ranks the adjective-noun phrases that spaCy's tagger finds."""
    from keybert import KeyBERT
    from sklearn.feature_extraction.text import CountVectorizer

    nlp = tagger(spacy_model)
    model = KeyBERT("sentence-transformers/all-MiniLM-L6-v2")

    def run(documents: Sequence[Document]) -> list[list[str]]:
        texts = list(map(full_text, documents))
        phrases = {
            text: list(noun_phrases(doc)) for text, doc in zip(texts, nlp.pipe(texts, batch_size=4), strict=True)
        }
        found = model.extract_keywords(texts, vectorizer=CountVectorizer(analyzer=phrases.__getitem__), top_n=TOP)
        return [[phrase for phrase, _ in hits] for hits in (found if len(texts) > 1 else [found])]

    return run


def noun_phrases(doc: Sequence) -> Iterator[str]:
    """Adjectives, then nouns."""
    classes = "".join(token.tag_[:1] if token.tag_[:2] in ("JJ", "NN") else "." for token in doc)
    return (doc[match.start() : match.end()].text.lower() for match in re.finditer("J*N+", classes))


def _content_runs(document: Document) -> Iterator[list[str]]:
    runs = groupby(
        ENGLISH.phrase_forms(full_text(document)), lambda form: bool(ENGLISH.word(form).role & roles.STANDS_ALONE)
    )
    return (list(run) for is_content, run in runs if is_content)


def first_phrases() -> System:
    """The first runs of one to four words between stop words."""

    def first(document: Document) -> list[str]:
        runs = (" ".join(run) for run in _content_runs(document) if len(run) <= 4)
        return list({ENGLISH.phrase_key(run): run for run in runs}.values())[:TOP]

    return lambda documents: list(map(first, documents))


def tfidf() -> System:
    """N-grams of one to three words without stop words, with document frequencies from the documents given."""

    def ngrams(document: Document) -> Counter[str]:
        runs = _content_runs(document)
        return Counter(" ".join(r[i : i + n]).lower() for r in runs for n in (3, 2, 1) for i in range(len(r) - n + 1))

    def run(documents: Sequence[Document]) -> list[list[str]]:
        counts = list(map(ngrams, documents))
        document_frequency = Counter(ngram for count in counts for ngram in count)
        idf = {ngram: math.log((len(counts) + 1) / number) for ngram, number in document_frequency.items()}
        return [sorted(count, key=lambda ngram: -count[ngram] * idf[ngram])[:TOP] for count in counts]

    return run


def choose(names: Sequence[str], spacy_model: str) -> dict[str, System]:
    """A name that is no peer's is one of our models, bundled or a folder."""
    peers = {"first-phrases": first_phrases, "tfidf": tfidf, "yake": yake, "yake-rust": yake_rust}
    peers["keybert"] = lambda: keybert(spacy_model)
    return {name: peers[name]() if name in PEERS else ours(name) for name in names}
