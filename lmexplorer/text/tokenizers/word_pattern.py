"""The regular expression that finds words, addresses and marks."""

from functools import cache
from typing import Any

from lmexplorer.text import languages, layout
from lmexplorer.text.tokenizers.pattern import CHARACTER, SYMBOL

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_APOSTROPHE_ENTITY = "&(?:apos|#0?39|#x27);"
ENTITY = f"&(?:amp|lt|gt|quot|#34);|{_APOSTROPHE_ENTITY}"
"""How tweets and other exports write the marks that HTML reserves."""
_JOINER = "|".join(
    (
        "['’_]",
        r"(?<=\d)[.,:](?=\d)",
        "(?<=[lL])·(?=[lL])",  # Catalan
        "״",  # in a Hebrew acronym, where a quotation mark is often typed for it, before the last letter
        '(?<=[א-ת])["”](?=[א-ת](?:ים|ות|ית?)?(?![א-ת]))',
        _APOSTROPHE_ENTITY,
    )
)
_WITHIN_WORD = rf"\p{{M}}\u200c\u200d{layout.INVISIBLE}׳՛՜՞"
"""Beside letters and digits. The last are the Hebrew geresh, and Armenian stress and question marks."""

_PATH_CHARACTER = rf"[[\p{{L}}\p{{N}}\p{{M}}/=#%+~_]--[{_UNSPACED}\p{{Katakana}}]]"
# Punctuation at the end of an address belongs to the sentence.
_PATH = rf"(?:{_PATH_CHARACTER}|(?:&amp;|[.:?!&@\-]){{1,2}}(?={_PATH_CHARACTER})|,(?=\d))"
_HOST = r"(?:[A-Za-z0-9][A-Za-z0-9\-]{0,62}+\.){1,6}"
_ADDRESS = "|".join(
    (
        rf"(?i:(?:https?|ftp)://|www\.){_PATH}++",
        rf"[A-Za-z0-9][A-Za-z0-9._+\-]{{0,63}}+@{_HOST}[A-Za-z]{{2,}}+",
        rf"{_HOST}(?:com|org|net|edu|gov|io|ly|uk)(?![\w\-])(?:/{_PATH}*+)?",
    )
)
_EMOTICON = r"(?<![^\x00-\x20])(?:[:;]-?[()DP]|(?:<|&lt;)3)(?![^\x00-\x20])"


@cache
def word_pattern(language: str) -> Any:
    """It matches each token and each line break."""
    import regex

    first = r"[\p{L}\p{N}]"
    if not languages.is_segmented(language):
        first = rf"[{first}--[{_UNSPACED}]]"  # each of their characters is then a token
    letters = rf"{first}[a-z{first}{_WITHIN_WORD}]*+"
    word = rf"{letters}(?:(?:{_JOINER}){letters})*+"
    # This only says sooner, for the commonest cases, what the later choices would.
    quick = r"\n|[A-Za-z][a-z]*+(?=[\n,;!?\"]|--|[.:][\n\"])|[,;.!?\"](?=[\n\"])|\"(?=[A-Za-z])"
    elided = [rf"(?i:{languages.ELIDED[language]})['’]"] if language in languages.ELIDED else []
    address = rf"(?=[A-Za-z0-9_+\-]{{1,64}}+[.:@][/A-Za-z0-9])(?:{_ADDRESS})"
    initials = r"(?:[\p{Lu}\p{Ll}]\.){2,}"
    tag = rf"[#@](?<![\w&].)(?=\d*+[\p{{L}}_]){letters}(?:_++(?:{letters})?)*+"
    marks = rf"{_EMOTICON}|{ENTITY}|--+|\.\.+"
    return regex.compile(
        "|".join([quick, *elided, address, initials, word, SYMBOL, tag, marks, CHARACTER]), regex.V1
    )
