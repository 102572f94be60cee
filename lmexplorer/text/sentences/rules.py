"""Where a sentence ends. Whole corpora and typed text follow these same rules."""

import re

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

_INNER_END = re.compile(
    rf"[{_FULL_STOPS}][{re.escape(_CLOSERS)}]{{0,3}}(?=[^\x00-\x20{_FULL_STOPS}{re.escape(_CLOSERS)}])"
)
_SYMBOL = re.compile("</?s>")
_SYMBOL_ALONE = re.compile(r"(?<![^\s\x00-\x1f\ufeff])</?s>(?![^\s\x00-\x1f\ufeff])")


def without_symbols(string: str, pretokenised: bool) -> str:
    """The string with a line break for each literal <s> and </s>, padded so that nothing else moves."""
    if "s>" not in string:
        return string
    symbol = _SYMBOL_ALONE if pretokenised else _SYMBOL
    return symbol.sub(lambda match: "\n".ljust(len(match[0])), string)


def inner_ends(string: str) -> list[int]:
    """Where sentences end with no space after them, as in Chinese."""
    if not any(stop in string for stop in _FULL_STOPS):
        return []
    return [match.end() for match in _INNER_END.finditer(string)]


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
