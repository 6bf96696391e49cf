"""Stand-ins, for results that must not depend on a model's taste."""

from pathlib import Path

import numpy as np

from keyconcept import Document
from keyconcept.arrays import locate
from keyconcept.extractor import selector_for
from keyconcept.stages.detect import Detection
from keyconcept.stages.pipeline import Pipeline
from keyconcept.text.batch import TokenBatch
from keyconcept.text.versions import ENGLISH

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "hashing.md"
FIXTURES = ROOT / "tests" / "fixtures"
DUMP = b"""<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en">
<page><title>Tide (sea)</title><ns>0</ns><id>1</id><revision><text>{{Infobox|a=b}}__NOTOC__
[[File:Bay.jpg|thumb|A [[bay]]]]
A '''tide''' is raised by the [[Moon]] &amp;amp; the [[Sol|Sun]].&lt;ref&gt;A book&lt;/ref&gt;
== Causes ==
{|
| a cell
|}
[[File:Broken.jpg|thumb
See -{zh-hans:gravity; zh-hant:weight}- and [[Tides: a history]].
[[Category:Seas]]</text></revision></page>
<page><title>Tidal flow</title><ns>0</ns><id>2</id><redirect title="Tide"/>
<revision><text>#REDIRECT [[Tide]]</text></revision></page>
<page><title>Talk:Tide</title><ns>1</ns><id>3</id><revision><text>A remark.</text></revision></page>
</mediawiki>"""


class StandIn:
    """Detects the given terms, or every eligible phrase. Ranks the frequent and then the long ones first."""

    threshold = 0.5

    def __init__(self, terms=None):
        self.wanted = None if terms is None else ENGLISH.term_hashes(terms)

    def detect(self, batch):
        start, stop, hashes = batch.phrases
        keep = np.ones(len(start), bool) if self.wanted is None else locate(self.wanted, hashes)[1]
        return Detection(start[keep], stop[keep], np.ones(keep.sum(), np.float32))

    def score(self, candidates, detection):
        start, stop = candidates.spelled_out
        return 1 - 1 / (1 + candidates.counts + (stop - start) / 10)


def find(document, terms=None, *, top_n=50, exclude=()):
    model = StandIn(terms)
    document = Document(document) if isinstance(document, str) else document
    return next(
        Pipeline(model, model, selector=selector_for(top_n), excluded=ENGLISH.term_hashes(exclude)).run([document])
    )


def eligible(document):
    """Every phrase that a detector could propose."""
    batch = TokenBatch([Document(document) if isinstance(document, str) else document])
    return {" ".join(batch.span_forms(start, stop)) for start, stop, _ in zip(*batch.phrases, strict=True)}


def labels(result):
    return [concept.text for concept in result]


def offsets(concept):
    return [(mention.start, mention.end) for mention in concept.mentions]
