"""One self-contained page that shades each concept's sentence by attention, like Figure 5 of Fang et al."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import TextIO

from keyconcept.records import AttendedWord, Concept, Explanation, Mention, Result
from keyconcept.writers.hidden import shown

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Why these concepts</title>
<style>
:root { color-scheme: light dark }
body { font: 16px/1.7 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h3 { margin: 1.6rem 0 .3rem }
small, dt { font-size: .85rem; font-weight: normal; opacity: .75 }
dl { display: grid; grid-template-columns: 4rem 1fr; gap: .4rem 1rem; margin: 0; align-items: baseline }
dd { margin: 0; overflow-wrap: anywhere }
dd span { padding: .15em 0; border-radius: 3px; background: rgb(var(--ink) / var(--share)) }
.topic { --ink: 40 130 240 } .position { --ink: 240 110 20 }
.mention { font-weight: 700 } .clue { text-decoration: underline 2px; text-underline-offset: .25em }
</style>
<h1>Why these concepts</h1>
<p>Each concept's surest mention is <span class="mention">bold</span>, and its clue is
<span class="clue">underlined</span>. A stronger shade is a larger share of the sentence's attention.</p>
"""
_STRONGEST_SHADE = 0.7


def write(results: Iterable[Result], stream: TextIO) -> None:
    stream.write(_HEAD)
    for result in results:
        stream.write(f"<h2>{escape(result.title or result.id)}</h2>\n")
        stream.writelines(line + "\n" for concept in result for line in _concept(result.text, concept))
        stream.write("" if len(result) else "<p>No concepts.</p>\n")
    stream.write("</html>\n")


def _concept(text: str, concept: Concept) -> Iterator[str]:
    explained = [(mention, mention.explanation) for mention in concept.mentions if mention.explanation]
    if not explained:
        yield f"<h3>{escape(concept.text)} <small>only in the title</small></h3>"
        return
    mention, why = max(explained, key=lambda pair: pair[1].probability)
    clue = "no clue"
    if why.clue:
        clue = f"clue “{why.clue.listed}”" + (f", similarity {why.clue.similarity}" if why.clue.similarity < 1 else "")
    yield f"<h3>{escape(concept.text)} <small>probability {why.probability:.2f}, {escape(clue)}</small></h3><dl>"
    rows = {
        "topic": [word.topic_attention for word in why.sentence],
        "position": [word.position_attention for word in why.sentence],
    }
    shaded = {name: shares for name, weights in rows.items() if (shares := [w for w in weights if w is not None])}
    for name, shares in (shaded or {"sentence": [0.0] * len(why.sentence)}).items():
        yield f'<dt>{name}</dt><dd class="{name}">{"".join(_shaded(text, mention, why, shares))}</dd>'
    yield "</dl>"


def _shaded(text: str, mention: Mention, why: Explanation, shares: list[float]) -> Iterator[str]:
    done = why.sentence[0].start
    for word, share in zip(why.sentence, shares, strict=True):
        shade = f"--share:{_STRONGEST_SHADE * share / (max(shares) or 1):.2f}"
        space = " " * any(map(str.isspace, text[done : word.start]))
        written = escape(shown(text[word.start : word.end]))
        yield f'{space}<span class="{_roles(word, mention, why)}" style="{shade}" title="{share:.1%}">{written}</span>'
        done = word.end


def _roles(word: AttendedWord, mention: Mention, why: Explanation) -> str:
    spans = {"mention": mention, "clue": why.clue}
    return " ".join(role for role, span in spans.items() if span and span.start <= word.start < span.end)
