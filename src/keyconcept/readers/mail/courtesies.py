"""Greetings, sign-offs and signatures. They are known by their place and shape, and a few by their words.

A greeting or sign-off stays in the text and yields no concept. A signature is left out.
"""

from dataclasses import replace

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.mail.headers import ADDRESS, Headers
from keyconcept.readers.mail.lines import Line


def _any_of(patterns: str) -> str:
    return regex.sub(r"\n *", "", patterns)


# Words are needed only where no comma or name shows what a line is.
_GREETING_WORDS = """hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening|day)|hallo|moin|servus|liebe[rs]?
    |sehr geehrter?|guten (?:morgen|tag|abend)|bonjour|bonsoir|salut|ch[eè]re?s?|hola|estimad[oa]s?|querid[oa]s?
    |buen[oa]s (?:días|tardes|noches)|ol[aá]|prezad[oa]s?|bom dia|boa tarde|ciao|salve|buongiorno|buonasera|gentile
    |egregio|hoi|beste|geachte|goede(?:morgen|middag)|hej|hei|kære|moi|cześć|witam|dzień dobry|szanown[ai]|ahoj
    |dobrý den|merhaba|sayın|привет|здравствуй(?:те)?|добр(?:ый|ое) (?:день|вечер|утро)|уважаем(?:ый|ая|ые)|вітаю"""
_CLOSING_WORDS = """regards|(?:best|warm|good) wishes|sincerely|faithfully|yours truly
    |gr(?:ü|ue|u)(?:ß|ss)(?:en?)?|mfg|[lv]g|cordialement|salutations|amicalement|bien à (?:vous|toi)|saludos?
    |atentamente|abra[zç]os?|atenciosamente|cumprimentos|saluti|groet(?:en|jes)?|hils(?:en|ner)|hälsningar|mvh
    |terveisin|pozdrawiam|poważaniem|pozdravem|üdvözlettel|saygılar(?:ımla)?|уважением|пожеланиями|повагою"""
_GREETING = lazy_regex(
    rf"(?i)(?:{_any_of(_GREETING_WORDS)})(?![\w-])(?P<names>(?: [^\s,!:?]++){{0,5}}+) ?(?P<end>[,!:]|$)"
)
_CLOSING = lazy_regex(
    rf"(?i:(?:\w++ ){{0,4}}(?:{_any_of(_CLOSING_WORDS)}))[,.!]?(?: \p{{Lu}}\w*+){{0,3}}+"
    r"|(?i:(?:many |all the )?(?:best|cheers|thanks|thank you)(?: again| a lot| in advance| very much)?)"
    r"(?:[,.!](?: \p{Lu}\w*+){0,3}+)?"
    r"|(?i:(?:je vous prie d|nous vous prions d|veuillez |recevez ).{10,120}(?:salutations|sentiments).{0,30})"
)
# Chinese, Japanese and Korean have no spaces by which to count the words of such a line.
_UNSPACED_FORMULA = lazy_regex(
    r".{0,12}(?:様|さん|各位|殿|님|[您你家]好)[，、：:！!。]?|(?:尊敬的|亲爱的).{1,12}|此致|敬礼[！!]?|祝好[！!]?|谢谢[！!。]?"
    r"|.{0,12}(?:お世話になって|お疲れ様|(?:よろしく|宜しく)お願い).{0,8}|안녕하세요.?|감사합니다.?"
)
_DEVICE = lazy_regex(r"iPhone|iPad|Android|iOS|Galaxy|BlackBerry|Outlook|Yahoo|Sent from my")
_SENT_FROM = lazy_regex(
    r"(?i)^(?:sent|get outlook|envoyé|enviado|inviato|verstuurd|verzonden|sendt|skickat|wysłane|отправлено|发自)"
    r"|(?:gesendet|から送信)\.?$"
)
_SENTENCE_END = lazy_regex(r"\p{Ll}[.?!](?:\s|$)|[。？！]")
_CONTACT = lazy_regex(rf"{ADDRESS.pattern}|https?://|www\.|\d[\d ()/-]{{7}}\d")
_RULE = lazy_regex(r"--|[-_]{10,}+")
_POSTSCRIPT = lazy_regex(r"(?i)P\.? ?S\b")
_LEGAL_NOTICE = lazy_regex(r"(?i)confidenti|confidenci|intended (?:only|solely|recipient)|vertraulich|vertrouwelijk")
_WORD = lazy_regex(r"\p{L}[\p{L}\p{M}]*+")
# In words.
_LONGEST_NAME, _LONGEST_FORMULA, _LONGEST_GREETING, _LONGEST_SIGNATURE_LINE = 4, 5, 12, 12
# In words that are not capitalised.
_SHORTEST_SENTENCE, _SHORTEST_PROSE = 3, 6
# In characters.
_SHORT_LINE = 40
_MOST_SIGNATURE_LINES = 15


def without_courtesies(lines: list[Line], headers: Headers) -> list[Line]:
    lines = _without_signature(lines)
    body_start = 0
    while body_start < min(len(lines), 2) and _is_greeting(lines, body_start, headers):
        body_start += 1
    sign_off = _sign_off(lines, body_start, headers)
    marked = [line.not_prose() if row < body_start or row in sign_off else line for row, line in enumerate(lines)]
    if not body_start and lines and (opening := _GREETING.match(lines[0].text)) and _names_only(opening["names"]):
        marked[0] = marked[0].not_prose(opening.end())  # "Hi Bo, the boiler leaks."
    for row in {body_start, sign_off.start, sign_off.stop} - {len(lines)}:
        marked[row] = replace(marked[row], opens_paragraph=True)
    return marked


def _without_signature(lines: list[Line]) -> list[Line]:
    """People also draw a line between the parts of their text, so what follows one must look like a signature."""
    end = next((row for row, line in enumerate(lines) if line.opens_signature), len(lines))
    for row in range(end - 1, max(end - _MOST_SIGNATURE_LINES, 0) - 1, -1):
        if _is_prose(lines[row]) and not _CONTACT.search(lines[row].text):
            break
        if _RULE.fullmatch(lines[row].text):
            below = lines[row + 1 : end]
            has_contact = any(_CONTACT.search(line.text) for line in below)
            is_signature = has_contact or (lines[row].text == "--" and not any(map(_is_prose, below)))
            end = row if is_signature or not below else end
    last = lines[end - 1].text if end else ""
    is_from_device = len(last) < _SHORT_LINE and _DEVICE.search(last) and _SENT_FROM.search(last)
    return lines[: end - bool(is_from_device)]


def _is_greeting(lines: list[Line], row: int, headers: Headers) -> bool:
    text = lines[row].text
    if len(text.split()) > _LONGEST_GREETING or lines[row].block.role:
        return False
    if _UNSPACED_FORMULA.fullmatch(text) or _is_name_of(text, headers.recipient_names):
        return True
    if greeting := _GREETING.match(text):
        rest = text[greeting.end() :].strip()
        is_all_greeting = _names_only(rest) or _GREETING.fullmatch(rest)
        return bool(is_all_greeting and (greeting["end"] or _names_only(greeting["names"])))
    is_addressed = (
        text[-1] in "!:：" and _mentions(text, headers.recipient_names) and len(text.split()) <= _LONGEST_NAME
    )
    stands_alone = row + 1 < len(lines) and lines[row + 1].opens_paragraph
    return not row and (is_addressed or (_is_formula(text) and (stands_alone or _names_only(text.partition(" ")[2]))))


def _sign_off(lines: list[Line], body_start: int, headers: Headers) -> range:
    """The rows of a closing formula, and of the name, address and notice below it. A postscript may follow."""
    for row in range(body_start + 1, len(lines)):
        if not _opens_sign_off(lines, row, headers):
            continue
        below = lines[row + 1 : row + _MOST_SIGNATURE_LINES]
        length = next((count for count, line in enumerate(below) if _ends_sign_off(line)), len(below))
        if not below or _POSTSCRIPT.match(below[0].text):
            return range(row, row + 1)
        if length and _is_signed(lines[row], below[0], headers, is_last=row + 1 + length == len(lines)):
            rest = lines[row + 1 + length :]
            return range(row, len(lines) if _is_legal_notice(rest) else row + 1 + length)
    return range(len(lines), len(lines))


def _opens_sign_off(lines: list[Line], row: int, headers: Headers) -> bool:
    line, above = lines[row], lines[row - 1].text
    is_known = _CLOSING.fullmatch(line.text) or _UNSPACED_FORMULA.fullmatch(line.text)
    is_apart = line.opens_paragraph or _SENTENCE_END.search(above[-2:]) or (is_known and line.text[0].isupper())
    if line.block.role or not is_apart:
        return False
    if is_known or _is_name_of(line.text, headers.sender_names):
        return True
    below = lines[row + 1].text if row + 1 < len(lines) else ""
    if _is_formula(line.text):
        is_name = below and _names_only(below) and not (below.endswith(",") or below.islower())
        return bool(is_name or _CLOSING.fullmatch(below))
    is_short = len(line.text.split()) <= _LONGEST_NAME and line.text[-1].isalpha() and len(line.text) < _SHORT_LINE
    return is_short and _is_name_of(below, headers.sender_names) and not lines[row + 1].opens_paragraph


def _is_signed(formula: Line, below: Line, headers: Headers, *, is_last: bool) -> bool:
    """Whether a name follows. "Thanks!" may also stand in the middle of a message, above a heading."""
    if _is_name_of(below.text, headers.sender_names):
        return True
    if _is_name_of(formula.text, headers.sender_names):
        return is_last
    is_name = _names_only(below.text) or _CLOSING.fullmatch(below.text)
    is_exclamation = formula.text[-1] in ".!" and len(formula.text) < _SHORT_LINE
    return bool(is_name) and (not below.opens_paragraph or (is_last and not is_exclamation))


def _is_legal_notice(lines: list[Line]) -> bool:
    has_postscript = any(_POSTSCRIPT.match(line.text) for line in lines)
    return not has_postscript and any(_LEGAL_NOTICE.search(line.text) for line in lines[:2])


def _ends_sign_off(line: Line) -> bool:
    return bool(line.block.role or _POSTSCRIPT.match(line.text)) or _is_prose(line)


def _is_prose(line: Line) -> bool:
    """A sentence, or a line too long for a name, a title or an address."""
    words = _WORD.findall(_CONTACT.sub("", line.text))
    lower_case = sum(not word[0].isupper() for word in words)
    is_sentence = _SENTENCE_END.search(line.text) and (lower_case >= _SHORTEST_SENTENCE or line.text[-1] in "。？！")
    return bool(is_sentence) or lower_case >= _SHORTEST_PROSE or len(words) > _LONGEST_SIGNATURE_LINE


def _is_formula(text: str) -> bool:
    """A few words and a comma, in any language."""
    return text[-1] in ",，،" and len(text.split()) <= _LONGEST_FORMULA and len(text) < _SHORT_LINE


def _names_only(text: str) -> bool:
    """Capitalised words, perhaps with an "and" or "all" among them."""
    words = _WORD.findall(text)
    return len(words) <= _LONGEST_FORMULA and sum(word.islower() for word in words) <= 1 and len(text) < _SHORT_LINE


def _is_name_of(text: str, names: frozenset[str]) -> bool:
    words = _WORD.findall(text.lower()) if len(text) < _SHORT_LINE else []
    return bool(words) and not names.isdisjoint(words) and all(word in names or len(word) == 1 for word in words)


def _mentions(text: str, names: frozenset[str]) -> bool:
    return not names.isdisjoint(_WORD.findall(text.lower()))
