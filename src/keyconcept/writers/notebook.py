"""How a `Result` shows itself in Jupyter. Styles are inline, since notebooks strip style sheets."""

from html import escape

from keyconcept.records import Result
from keyconcept.text.excerpts import wording
from keyconcept.writers.hidden import shown, without_hidden
from keyconcept.writers.marking import stretches

_SHOWN_CHARS = 20_000
_MARK = '<mark style="background:#fbbf2455;color:inherit;border-radius:3px" title="{score:.2f}">{text}</mark>'
_CELL = '<td style="text-align:left">{}</td>'


def render(result: Result) -> str:
    result, rows = without_hidden(result), []
    for concept in result:
        definition = wording(result, concept.definition) if concept.definition else ""
        cells = (f"{concept.score:.2f}", concept.text, str(len(concept.mentions)), definition)
        rows.append("<tr>" + "".join(_CELL.format(escape(cell)) for cell in cells) + "</tr>")
    text = "".join(
        _MARK.format(score=concept.score, text=escape(result.text[start:end]))
        if concept
        else escape(result.text[start : min(end, _SHOWN_CHARS)])
        for start, end, concept in stretches(result)
        if start < _SHOWN_CHARS
    )
    rest = f"<p>… and {len(result.text) - _SHOWN_CHARS:,} more characters</p>" * (len(result.text) > _SHOWN_CHARS)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><strong>{escape(result.title)}</strong>'
        f"<table><tr><th>score<th>concept<th>mentions<th>definition</tr>{''.join(rows)}</table>"
        f'<div style="white-space:pre-wrap;max-height:24em;overflow:auto;line-height:1.6">{shown(text)}</div>'
        f"{rest}</div>"
    )
