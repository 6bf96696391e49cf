"""Particles that are written onto a word: after it in Korean and Turkish, and before it in Arabic and Hebrew."""

from collections.abc import Iterator

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text.word_lists import word_set

# Korean. Some particles have one form after a consonant and another after a vowel. The lists are model-written.
_AFTER_CONSONANT = word_set(
    "은 이 을 과 으로 으로는 으로서 으로써 으로부터 과는 과의 이다 이며 이고 이란 이라고 이라는 이나 이었다"
)
_AFTER_VOWEL = word_set("는 가 를 와 와는 와의 란 라고 라는 였다")
_AFTER_EITHER = word_set(
    """
    의 에 에는 에도 에서 에서는 에서도 에서의 에게 에게는 부터 까지 보다 처럼 마다 도 만 로 로는 로서
    로써 로부터 입니다 들 들은 들이 들을 들의 들과
    """
)
KOREAN_PARTICLES = _AFTER_CONSONANT | _AFTER_VOWEL | _AFTER_EITHER
# Many nouns end in these, so they are only cut from two syllables or more, and not from the nouns below.
_DOUBTFUL = word_set("이 가 과 와 의 도 만 로 들 란")
_NOUN_ENDINGS = tuple(
    """
    주의 회의 정의 강의 논의 합의 속도 온도 밀도 농도 제도 지도 습도 강도 각도 빈도 정도 반도 궤도 확도 잡도
    족도 뢰도 상도 도로 회로 경로 통로 항로 원자로 효과 결과 학과 성과 평가 국가 물가 주가 고양이 어린이
    원숭이 호랑이 놀이 길이 높이 깊이 넓이 차이 레이 비만 미만
    """.split()
)
_FIRST_SYLLABLE, _LAST_SYLLABLE, _FINAL_CONSONANTS = 0xAC00, 0xD7A3, 28

# Arabic: "and", "so", "with" and "like" are cut off before the article, where they can hardly be part of the word.
ARABIC_PARTICLES = word_set("و ف ب ك وب فب وك")
_ARABIC_PARTICLE = lazy_regex(r"(?!كالسيوم|كالوري|بالون|والدي|بالغ|فالنت)(?:[وف]?[بك](?=ال...)|[وف](?=[ال]ل...))")
_HEBREW_PREFIXES = "ה ו ב ל מ כ ש וה וב ול ומ שה שב מה כש".split()
_ARABIC_WORD, _HEBREW_WORD = lazy_regex(r"(?!ال)\p{Arabic}{3}"), lazy_regex(r"\p{Hebrew}{3}")

# Turkish sets a name's ending off with an apostrophe, and Finnish and Swedish an acronym's with a colon.
CASE_ENDINGS = {
    "tr": r"(?<=[\w+\#])['’]<LOWER>{1,12}(?!<ALNUM>)",
    "az": r"(?<=[\w+\#])['’]<LOWER>{1,12}(?!<ALNUM>)",
    "fi": r"(?<=<UPPER>|\d):<LOWER>{1,6}(?!<ALNUM>)",
    "sv": r"(?<=<UPPER>):<LOWER>{1,3}(?!<ALNUM>)",
}


def is_case_ending(form: str, code: str) -> bool:
    return code in CASE_ENDINGS and form[:1] in "'’:" and form[1:].isalpha()


def is_particle(form: str, code: str) -> bool:
    return form in (KOREAN_PARTICLES if code == "ko" else ARABIC_PARTICLES if code == "ar" else ())


def with_prefixes(term: str, code: str) -> list[str]:
    """How a text may write a term. A lone letter cannot be cut from the text's words, as many just begin with it."""
    if code == "he" and _HEBREW_WORD.match(term):
        first, _, rest = term.partition(" ")
        # The article stands before each word of a phrase, or before the last alone.
        tails = [f" {rest}", " ה" + rest.replace(" ", " ה")] if rest else [""]
        return [prefix + first + tail for prefix in ["", *_HEBREW_PREFIXES] for tail in tails][1:]
    if code == "ar" and _ARABIC_WORD.match(term):
        # With another letter, a single word is too often a different one: طاقة is energy, and بطاقة a card.
        return [prefix + term for prefix in ("وبلكف" if " " in term else "و")]
    return []


def cut_off(pieces: list[str], code: str) -> list[str]:
    """Gaps and tokens in turn, with each particle as a token of its own."""
    if code not in ("ko", "ar"):
        return pieces
    words = set(pieces[1::2])
    if code == "ar":
        cuts = {word: (found[0], word[found.end() :]) for word in words if (found := _ARABIC_PARTICLE.match(word))}
    else:
        cuts = {word: cut for word in words if (cut := next(_korean_cuts(word), None))}
        # A word that takes particles itself is whole, whatever it ends in.
        stems = {stem for stem, _ in cuts.values()}
        cuts = {word: cut for word, cut in cuts.items() if word not in stems}
    result = pieces[:1]
    for word, gap in zip(pieces[1::2], pieces[2::2], strict=True):
        result += [cuts[word][0], "", cuts[word][1], gap] if word in cuts else [word, gap]
    return result


def _korean_cuts(word: str) -> Iterator[tuple[str, str]]:
    """A stem and a particle, the longest particle first."""
    if word in KOREAN_PARTICLES or word.endswith(_NOUN_ENDINGS):
        return
    for length in range(min(len(word) - 1, max(map(len, KOREAN_PARTICLES))), 0, -1):
        stem, particle = word[:-length], word[-length:]
        if particle not in KOREAN_PARTICLES:
            continue
        if not _FIRST_SYLLABLE <= ord(stem[-1]) <= _LAST_SYLLABLE:  # Docker는
            yield stem, particle
        elif len(stem) > 1 or particle not in _DOUBTFUL:
            ends_in_vowel = (ord(stem[-1]) - _FIRST_SYLLABLE) % _FINAL_CONSONANTS == 0
            if particle not in (_AFTER_CONSONANT if ends_in_vowel else _AFTER_VOWEL) or particle.startswith("이다"):
                yield stem, particle
