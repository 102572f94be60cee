"""What a token is and where a sentence ends. Whole corpora and typed text follow these same rules."""

import re
import unicodedata
from functools import cache
from typing import Any

from lmexplorer.text.options import Reading
from lmexplorer.text.text import SPACE, SYMBOLS

# The byte-order mark, the soft hyphen and the marks of writing direction.
_INVISIBLE = "\ufeff\xad\u2060\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
_TYPOGRAPHY = str.maketrans("‘’ʼ“”„‐‑", "'''\"\"\"--", _INVISIBLE)
_BLANK = r"\s\x00-\x1f\u200b"
_CLOSERS = "\"'”’»)]_*」』）】》"
_FULL_STOPS = "।॥。！？؟۔።｡"
_ENDINGS = frozenset(".!?…" + _FULL_STOPS + _CLOSERS)
_NEVER_FIRST = frozenset(".,;:!?)]»”」』）" + _FULL_STOPS)
_LAST_WORD = re.compile(r"[\w.]+")
_VOWEL = re.compile("[aeiouy]")
_LONGEST_ABBREVIATION = len("Messrs")
_SHORTENED = frozenset(("etc", "viz", "prof", "vol", "fig", "approx", "al"))

# How surely a chunk ends a sentence, and how well the next one begins one. See `ends_sentence`.
NO, WEAK, STRONG, ABBREVIATION = 0, 1, 2, -1
ENOUGH = 3


@cache
def pattern(tokens: str, sentences: str) -> Any:
    """Matches each token, each line break, and the empty string where a sentence ends with no space after."""
    if tokens == "spaces":
        return re.compile(r"\n|[^\s\x00-\x1f\ufeff]+")
    import regex

    closers, stops = regex.escape(_CLOSERS), _FULL_STOPS
    inner_end = rf"(?<=[{stops}][{closers}]{{0,3}})(?=[^\s{stops}{closers}])|" if sentences == "auto" else ""
    character = rf"(?![{_BLANK}{_INVISIBLE}])\X"
    if tokens == "characters":
        return regex.compile(rf"{inner_end}\n|</?s>|<unk>|[{_BLANK}--\n]+|{character}", regex.V1)
    # Each character of a script that is written without spaces is a token.
    unspaced = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
    first = rf"[[\p{{L}}\p{{N}}]--[{unspaced}]]"
    letters = rf"{first}[a-z{first}\p{{M}}\u200c\u200d{_INVISIBLE}]*+"
    word = rf"{letters}(?:(?:['’_]|(?<=\d)[.,:](?=\d)){letters})*+"
    # This only says sooner, for the commonest case, what the later choices would.
    quick = r"\n|[A-Za-z][a-z]*+(?=[\n,;!?\"-])"
    initials = r"(?:[\p{Lu}\p{Ll}]\.){2,}"
    return regex.compile(rf"{inner_end}{quick}|{initials}|{word}|</?s>|<unk>|--+|\.\.+|{character}", regex.V1)


def normal(matched: str, reading: Reading) -> str:
    """The one form of a token that can be typed in many ways, with its capitals kept."""
    if not matched:
        return SYMBOLS[1]
    if reading.tokens == "characters" and (matched[0].isspace() or matched[0] == "\u200b" or matched < " "):
        return SPACE
    if matched.isascii():
        return matched
    if reading.tokens != "spaces":
        matched = "..." if (matched, reading.tokens) == ("…", "words") else matched.translate(_TYPOGRAPHY)
    return unicodedata.normalize("NFC", matched)


def fold(token: str) -> str:
    # Python would leave a second dot over the i of "İstanbul".
    return token.replace("İ", "i").lower()


def ending(chunk: str) -> int:
    """How surely a run of characters between spaces ends a sentence."""
    if chunk[-1] not in _ENDINGS or not (bare := chunk.rstrip(_CLOSERS)):
        return NO
    stop, closed = bare[-1], len(bare) < len(chunk)
    if stop in _FULL_STOPS or (stop == "?" and not closed):
        return STRONG
    if stop != ".":
        return WEAK if stop in "!?…" else NO
    if closed or bare.endswith(".."):
        return WEAK
    # sentencex knows "me." for Maine and "ill." for Illinois, which in small letters they are not.
    word = bare[:-1]
    if (
        word.isalpha()
        and (len(word) > _LONGEST_ABBREVIATION or word.islower())
        and _VOWEL.search(word)
        and word not in _SHORTENED
    ):
        return STRONG
    return STRONG if _splits(chunk, "Smith") and _splits(chunk, "smith") else ABBREVIATION


def beginning(character: str) -> int:
    """How well a sentence could begin with this character."""
    return NO if character in _NEVER_FIRST else WEAK if character.islower() else STRONG


def ends_sentence(chunk: str, following: str) -> bool:
    """Whether a sentence ends in the space between two chunks: not in "Mr. Smith" or '"Oh!" said she'."""
    strength = ending(chunk)
    return (
        _splits(chunk, following)
        if strength == ABBREVIATION
        else strength + beginning(following[0]) >= ENOUGH
    )


def _splits(chunk: str, following: str) -> bool:
    import sentencex

    # Only the last word matters. A quotation mark before it would make sentencex wait for its partner.
    before = "so " + _LAST_WORD.findall(chunk[-30:])[-1] + " "
    after = following[:30].encode(errors="replace").decode()  # half an emoji can be typed or pasted
    return before in sentencex.segment("en", f"{before}{after} so")[:1]
