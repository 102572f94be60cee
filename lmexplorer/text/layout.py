"""Plain strings: line ends, blocks of a long text, shared beginnings, and scripts that have no spaces."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

INVISIBLE = "\ufeff\xad\u2060\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
"""The byte-order mark, the soft hyphen and the marks of writing direction."""
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_LINE_ENDS = "\r\v\f\x85\u2028\u2029"
_BLANK = re.compile(rf"[\s\x00-\x1f\u200b{INVISIBLE}]*")
_SPACES = re.compile(r"[\x00-\x20]+")
_BLOCK = 1 << 17
# From the best place to cut a text to the worst.
_CUTS = tuple(map(re.compile, (r"\n\n(?=\S)", r"[.!?।。][\"”]?\n", r"\n", r"\s")))


def is_blank(string: str) -> bool:
    """Whether there is nothing in it to see."""
    return _BLANK.fullmatch(string) is not None


def single_spaced(string: str) -> str:
    """The string with one space for each run of spaces and tabs, such as an indented line leaves."""
    return _SPACES.sub(" ", string)


def plain_line_ends(string: str, pretokenised: bool = False) -> str:
    """Every line end as a line feed. As in KenLM, a form feed or U+2028 ends no line of tokenised text."""
    for _ in range(2):  # a file that was converted twice has "\r\r\n"
        string = string.replace("\r\n", "\n") if "\r" in string else string
    for line_end in "\r" if pretokenised else _LINE_ENDS:
        if line_end in string:
            string = string.replace(line_end, "\n")
    return string


def blocks(string: str, lined: bool = False) -> Iterator[str]:
    """The string in pieces small enough for the processor's cache, cut between paragraphs if possible.

    If it is `lined`, with a sentence on each line, any line break will do.
    """
    start, cuts = 0, _CUTS[2:] if lined else _CUTS
    while len(string) - start > 1.5 * _BLOCK:
        aim = start + _BLOCK
        near = (cut.search(string, aim, aim + _BLOCK // 8) for cut in cuts)
        if not (found := next(filter(None, near), None) or _CUTS[-1].search(string, aim)):
            break
        yield string[start : found.end()]
        start = found.end()
    yield string[start:]


@cache
def unspaced(character: str) -> bool:
    """Whether a character belongs to a script that is written without spaces, or to its punctuation."""
    return re.match(_UNSPACED, character) is not None


# Thai and Lao, Myanmar, Khmer, Chinese and Japanese, and their full-width punctuation.
# It is slow to compile, so that waits until it is needed.
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\ufe30-\ufe6f"
    "\uff00-\uff9f\U00020000-\U000323af]"
)


def shared_ends(a: Sequence[str], b: Sequence[str]) -> tuple[int, int]:
    """How much two strings or lists of words share at the start, and how much more at the end."""
    start = shared_length(a, b)
    return start, shared_length(a[start:][::-1], b[start:][::-1])


def shared_length(a: Sequence[str], b: Sequence[str]) -> int:
    """How many characters or words they start with in common."""
    low, high = 0, min(len(a), len(b))
    if a[:high] == b[:high]:
        return high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if a[low:middle] == b[low:middle] else (low, middle)
    return low
