"""SubRip, WebVTT and YouTube's SBV captions, as running text with the time of each cue."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.blocks import Assembler, Block, Run, restyled, tidy
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.plain import source_text
from keyconcept.text.tokens import UNSPACED

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,3}))?"
_TIMING = lazy_regex(rf"\s*+{_TIME}\s*+(?:(?:-++|[–—])>|(?<=\.\d{{2,3}}),)\s*+{_TIME}")
_HEADER = lazy_regex(r"\s*+WEBVTT[ \t]++(?:- )?([^\r\n]*+)")
_OTHER_BLOCK = lazy_regex(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = lazy_regex(r"<v[ .]([^<>]*+)>")
# Only the formats' own tags: a lecturer may say x<y and y>z.
_TAG = lazy_regex(
    r"(?i)<rt>[^<>]*+|</?(?:[bciu]|ruby|rt|br|em|strong)(?:\.[^<>\s]*+| ?/)?>|</?(?:v|lang|font|span)\b[^<>]*+>"
    r"|<\d[\d:.]*+>|\{\\[^{}]*+\}"
)
_STYLE_TAG = lazy_regex(r"(?i)<(/?)(i|em|b|strong)\b")
# [Music], (door slams), and musical notes.
_SOUND = lazy_regex(r"\[[^\[\]]*+\]|^\([^()]*+\)$|[♪♫]")
_NEW_SPEAKER = lazy_regex(r"(?:-(?!\d)|>>)\s*+")
# What meeting programs show: `Ada Example`, `Example, Ada (she/her)`, `Speaker 2`, `ada.example`.
_NAME = lazy_regex(r"(\p{L}[\w.'’@-]{0,30}+(?:,? [\w.'’|-]{1,30}+){0,4}+(?: ?\([^()]{1,40}+\))?)(?::(?:\s++|$)|：)")
_PARTICLES = frozenset("al bin da de del der di du el la le van von y".split())
_UNSPACED = lazy_regex(f"[{UNSPACED}]")
_LONG_PAUSE = 3.0
_PARAGRAPH_CHARS = 500
_ROLLING_LINES = 4


@dataclass(slots=True)
class _Cue:
    start: float
    end: float
    lines: list[str]


def parse(data: bytes, name: str, options: ReadOptions) -> Parsed:
    text = source_text(data, name, options)
    cues = list(_cues(text.replace("[br]", "\n").splitlines()))
    if not cues and text.strip() and not text.lstrip().upper().startswith("WEBVTT"):
        raise InputError(f"{name}: holds no caption. Each begins with a line such as 00:00:01,000 --> 00:00:04,000")
    header = _HEADER.match(text)
    return Assembler(name, options).extend(_paragraphs(cues)).entry(header[1] if header else "")


def _cues(lines: list[str]) -> Iterator[_Cue]:
    """Caption libraries either refuse real files or leave comments and cue names in the text."""
    cue = None
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if timing := _TIMING.match(line):
            yield from [cue] if cue else []
            cue = _Cue(_seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:]), [])
        elif not before.strip() and _OTHER_BLOCK.match(line):
            yield from [cue] if cue else []
            cue = None
        elif cue and line.strip():
            names_next_cue = _TIMING.match(after) and (not before.strip() or line.strip().isdigit())
            is_lone_number = line.strip().isdigit() and not before.strip()
            cue.lines += [] if names_next_cue or is_lone_number else [line]
    yield from [cue] if cue else []


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return round(int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}"), 3)


def _paragraphs(cues: list[_Cue]) -> Iterator[Block]:
    """A paragraph ends at a pause, at a change of speaker, or with a sentence once it is long."""
    speakers = _speakers(cues)
    block, size, speaker, end = Block(), 0, "", 0.0
    shown: list[str] = []
    for cue in cues:
        lines = _styled_lines(cue)
        texts = ["".join(run.text for run in runs) for runs in lines]
        voice = _VOICE.search(" ".join(cue.lines))
        is_new = cue.start - end > _LONG_PAUSE
        for runs, text, seen in zip(lines, texts, _seen_lengths(texts, shown), strict=True):
            if seen == len(text):
                continue
            name, words_start = _turn(text, speakers) if not seen else (None, seen)
            now_speaking = voice[1] if voice else speaker if name is None else name
            is_turn = now_speaking != speaker or name == ""
            is_full = size > _PARAGRAPH_CHARS and block.runs[-1].text.endswith((". ", "? ", "! ", "。"))
            if is_new or is_turn or is_full:
                yield block
                block, size, is_new, speaker = Block(), 0, False, now_speaking
            said = _said(runs, text, words_start)
            block.runs += said
            size += sum(len(run.text) for run in said)
        shown, end = texts or shown, cue.end
    yield block


def _styled_lines(cue: _Cue) -> list[list[Run]]:
    """Without tags, and with single spaces between the words. A style may go on in the next line."""
    style, lines = Run("", time=cue.start), []
    for line in cue.lines:
        runs: list[Run] = []
        done = 0
        for tag in [*_TAG.finditer(line), None]:
            words = tidy(unescape(line[done : tag.start() if tag else None]))
            if words := words.lstrip() if not runs or runs[-1].text.endswith(" ") else words:
                runs.append(style._replace(text=words))
            done = tag.end() if tag else done
            if tag and (switch := _STYLE_TAG.match(tag[0])):
                is_italic, is_on = switch[2].lower() in ("i", "em"), not switch[1]
                style = style._replace(italic=is_on) if is_italic else style._replace(bold=is_on)
        if runs:
            lines.append([*runs[:-1], runs[-1]._replace(text=runs[-1].text.rstrip())])
    return lines


def _said(runs: list[Run], text: str, words_start: int) -> list[Run]:
    """Without the speaker's name and the sounds, and with a space to part it from the next line."""
    sounds = [(words_start + sound.start(), words_start + sound.end()) for sound in _SOUND.finditer(text[words_start:])]
    marked = restyled(runs, [(0, words_start), *sounds] if words_start else sounds, code=True)
    said = [run._replace(text=" ", code=False) if run.code else run for run in marked if run.text]
    while said and said[-1].text.isspace():
        said.pop()
    if said and not _UNSPACED.match(last := said[-1].text.rstrip(), len(last) - 1):
        said[-1] = said[-1]._replace(text=f"{last} ")
    return said


def _speakers(cues: list[_Cue]) -> set[str]:
    """A speaker speaks again, unlike the subject of `DNA: the code of life`. In a meeting, most cues name one."""
    lines = {tidy(_TAG.sub("", line)).strip(): not row for cue in cues for row, line in enumerate(cue.lines)}
    names = Counter(name[1] for line in lines if (name := _NAME.match(line, _after_dash(line))))
    repeated = {name for name, count in names.items() if count > 1}
    if 2 * sum(names[name] for name in repeated) > sum(lines.values()):
        return set(names)
    is_meeting = 3 * names.total() > 2 * sum(lines.values())
    return {name for name in names if _is_capitalised(name) and (name in repeated or (is_meeting and " " in name))}


def _turn(line: str, speakers: set[str]) -> tuple[str | None, int]:
    """Who begins to speak (empty if it is just someone else, None if nobody does), and where their words begin."""
    start = _after_dash(line)
    name = _NAME.match(line, start)
    if name and (name[1] in speakers or (start and _is_capitalised(name[1]))):
        return name[1], name.end()
    # What may be the name of someone who speaks only once stays, but does not join the sentence before it.
    return "" if start or (name and _is_capitalised(name[1])) else None, start


def _after_dash(line: str) -> int:
    return mark.end() if (mark := _NEW_SPEAKER.match(line)) else 0


def _is_capitalised(name: str) -> bool:
    return all(not word[0].islower() or word in _PARTICLES for word in name.split())


def _seen_lengths(lines: list[str], shown: list[str]) -> list[int]:
    """How much of each line was shown before. Rolling captions repeat the last lines, and may add to the very last."""
    for kept in range(min(len(lines), len(shown), _ROLLING_LINES), 0, -1):
        if lines[: kept - 1] == shown[-kept:-1] and f"{lines[kept - 1]} ".startswith(f"{shown[-1]} "):
            return [*map(len, shown[-kept:]), *[0] * (len(lines) - kept)]
    return [0] * len(lines)
