"""Lines: their ends, cutting a long text into blocks, and undoing hard wrapping."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from lmexplorer.core.arrays import Bools, Ints

INVISIBLE = "\ufeff\xad\u2060\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
"""The byte-order mark, the soft hyphen and the marks of writing direction."""
_LINE_ENDS = "\r\v\f\x85\u2028\u2029"
_CLOSING = frozenset(".!?…।॥。！？؟۔:：\"'”’»」』)）")
_STOPS = ".!?।。！？؟۔"
_BLANK = re.compile(rf"[\s\x00-\x1f\u200b{INVISIBLE}]*")
_SPACES = re.compile(r"[\x00-\x20]+")
_BLOCK = 1 << 17
# From the best place to cut a text to the worst.
_CUTS = tuple(map(re.compile, (r"\n\n(?=\S)", r"[.!?।。][\"”]?\n", r"\n", r"\s")))
_SAMPLE = 1 << 14
_WIDEST, _NARROWEST = 160, 16
_FULL = 0.7
"""The share of the width at which a line may have been broken for lack of room."""


def is_blank(string: str) -> bool:
    """Whether there is nothing in it to see."""
    return _BLANK.fullmatch(string) is not None


def single_spaced(string: str) -> str:
    """The string with one space for each run of spaces and tabs, such as an indented line leaves."""
    return _SPACES.sub(" ", string)


def plain_line_ends(string: str, pretokenised: bool = False) -> str:
    """Every line end as a line feed. As in KenLM, a form feed or U+2028 ends no line of tokenised text."""
    """The string with a line feed for every kind of line end."""
    for _ in range(2):  # a file that was converted twice has "\r\r\n"
        string = string.replace("\r\n", "\n") if "\r" in string else string
    for line_end in "\r" if pretokenised else _LINE_ENDS:
        if line_end in string:
            string = string.replace(line_end, "\n")
    return string


def blocks(string: str) -> Iterator[str]:
    """The string in pieces small enough for the processor's cache, cut between paragraphs if possible."""
    start = 0
    while len(string) - start > 1.5 * _BLOCK:
        aim = start + _BLOCK
        near = (cut.search(string, aim, aim + _BLOCK // 8) for cut in _CUTS)
        if not (found := next(filter(None, near), None) or _CUTS[-1].search(string, aim)):
            break
        yield string[start : found.end()]
        start = found.end()
    yield string[start:]


def wrap_width(block: str) -> int | None:
    """The width at which prose was hard-wrapped, or None if its line breaks mean something."""
    if block.find("\n", 0, -1) < 0:
        return None
    sample = block[max(len(block) - _SAMPLE, 0) // 2 :][:_SAMPLE]
    lines = [line for line in map(str.rstrip, sample.split("\n")) if line]
    if len(lines) < 2:
        return None
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    if not _NARROWEST <= width <= _WIDEST:
        return None
    # Wrapping leaves many lines that stop in mid-sentence. They are full, and unlike verse or a list, the
    # next line has no capital. Sentences typed one to a line without their full stops are of any length.
    unclosed = [i for i, line in enumerate(lines[:-1]) if line[-1] not in _CLOSING]
    full = [i for i in unclosed if len(lines[i]) >= _FULL * width]
    run_on = sum(not lines[i + 1].lstrip()[0].isupper() for i in full)
    stops = sum(map(sample.count, _STOPS))
    wrapped = len(full) > max(0.6 * len(unclosed), len(lines) / 6) and run_on >= len(full) / 2
    return width if wrapped and stops >= len(lines) / 10 else None


def unwrap(block: str, width: int) -> str:
    """The block with a space in the place of each line break that wrapping made."""
    codes = np.frombuffer(block.encode("utf-32-le", "replace"), np.uint32).copy()
    solid = (codes > ord(" ")) & (codes != ord("\u3000"))
    edges = np.flatnonzero(solid[1:] != solid[:-1])[int(not solid[0]) :]
    # The characters on each side of every gap between words, and then of the gaps that hold line breaks.
    lasts, firsts = edges[:-1:2], edges[1::2] + 1
    breaks = np.flatnonzero(codes == ord("\n"))
    breaks = breaks[(breaks > lasts[0]) & (breaks < firsts[-1])] if len(firsts) else breaks[:0]
    gaps, gap_of, counts = np.unique(
        np.searchsorted(lasts, breaks) - 1, return_inverse=True, return_counts=True
    )
    lasts, firsts = lasts[gaps], firsts[gaps]
    full = lasts + 1 - np.r_[0, firsts][:-1] >= _FULL * width
    before, after = codes[lasts], codes[firsts]
    unclosed = ~_where(before, _CLOSING.__contains__)
    runs_on = _where(after, str.islower) | (unclosed & _where(after, _caseless))
    # A blank line ends a paragraph, unless it has strayed into the middle of a sentence.
    soft = np.where(counts == 1, full | runs_on, full & unclosed)
    codes[breaks[soft[gap_of]]] = ord(" ")
    if (tight := soft & _where(before, unspaced) & _where(after, unspaced)).any():
        codes = np.delete(codes, np.concatenate(list(map(np.arange, lasts[tight] + 1, firsts[tight]))))
    return str(codes.data, "utf-32-le")


def _where(codes: Ints, test: Callable[[str], bool]) -> Bools:
    present = np.flatnonzero(np.bincount(codes))
    passed = np.zeros(codes.max(initial=0) + 1, bool)
    passed[present] = [test(chr(code)) for code in present.tolist()]
    return passed[codes]


def _caseless(character: str) -> bool:
    return character.isalpha() and not character.isupper()


def unspaced(character: str) -> bool:
    """Whether a character belongs to a script that is written without spaces, or to its punctuation."""
    return _UNSPACED.match(character) is not None


# Thai and Lao, Myanmar, Khmer, Chinese and Japanese, and their full-width punctuation.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\ufe30-\ufe6f"
    "\uff00-\uff9f\U00020000-\U000323af]"
)
