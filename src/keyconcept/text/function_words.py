"""A language's commonest words. The English list is model-written, and the others are those of stopwords-iso.

Those hold some nouns too, so they never decide what is a concept.
"""

from functools import lru_cache

from keyconcept.text.word_lists import word_set

_ENGLISH = word_set(
    """
    the a an this these those its their his her our your my each every some any several many no another of about
    above across after again against along already also although always am among and anyone anything are around as
    at be became because become becomes been before behind being below beside besides between beyond both but by
    cannot could did do does doing done during e.g. either else enough especially et etc ever everyone everything
    except few for from further furthermore had has have having he hence here hers herself him himself how however i
    i.e. if in indeed instead into is it itself just me merely might moreover much must myself namely neither never
    nevertheless nobody none nor not nothing now off often on once only onto or other others otherwise ours
    ourselves out over per perhaps quite rather really respectively same shall she should since so someone something
    sometimes such than that theirs them themselves then there thereby therefore they though through throughout thus
    to too toward towards under unless until up upon us usually various versus very via vs was we were what whatever
    when whenever where whereas whether which while who whom whose why with within without would yes yet you yours
    yourself can may will more most less one two three used using based make made said says new use well still even
    like given shown show shows
    """
)


@lru_cache(maxsize=200)
def function_words(language: str) -> frozenset[str]:
    if language == "en":
        return _ENGLISH
    from stopwordsiso import stopwords

    return frozenset(stopwords(language))
