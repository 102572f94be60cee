"""Telling hard-wrapped prose from lines that mean something, and undoing the wrapping."""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.text.layout import unspaced

_CLOSING = frozenset(".!?…।॥。！？؟۔։:：\"'”’»«“」』)）")
_STOPS = ".!?।。！？؟۔։"
_INNER_STOP = re.compile(r"[.!?][\"'”’»«“)]* +\S|[।。！？؟۔։] *\S")
_TAG_OR_ADDRESS = re.compile(r"(?<!\S)[#@][^\W\d]|://|www\.")
_SAMPLE = 1 << 14
_WIDEST, _NARROWEST = 160, 16
_WIDEST_VERSE = 50
_FEW_LINES = 80
_FULL = 0.7
"""The share of the width at which a line may have been broken for lack of room."""

_SOFT_HYPHEN = "\xad"
_HYPHENS = "-‐" + _SOFT_HYPHEN
_BROKEN = [re.compile(rf"{hyphen}(?<=[^\W\d_]{{2}}.) *\n[ \t]*([^\W\d_]+)") for hyphen in _HYPHENS]
_LAST_LETTERS = re.compile(r"[^\W\d_]+\Z")
_LONGEST_WORD = 40
_NEAR = 1 << 13
_AFTER_OPEN_COMPOUND = frozenset(("and", "or", "und", "oder", "bzw", "sowie", "och", "og", "eller"))
"""As in "pre- and post-war"."""
_TYPESET = 0.02
"""If a larger share of the lines end in a hyphen, words were broken to fit, and not only at their hyphens."""


def wrap_width(block: str) -> int | None:
    """The width at which prose was hard-wrapped, or None if its line breaks mean something."""
    if block.find("\n", 0, -1) < 0:
        return None
    sample = unicodedata.normalize("NFC", _sample(block))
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
    return (
        width
        if wrapped and stops >= len(lines) / 10 and not _are_verses_or_posts(lines[:_FEW_LINES], width)
        else None
    )


def _sample(block: str) -> str:
    start = max(len(block) - _SAMPLE, 0) // 2
    return block[start : start + _SAMPLE]


def _are_verses_or_posts(lines: list[str], width: int) -> bool:
    """Whether lines of even length that begin in small letters are not wrapped after all."""
    sample = "\n".join(lines)
    has_tags = any(sign in sample for sign in ("#", "@", "://", "www."))
    if has_tags and sum(1 for line in lines if _TAG_OR_ADDRESS.search(line)) > len(lines) / 3:
        return True
    # In prose, far more sentences end within a line than at its end.
    if width < _WIDEST_VERSE and len(lines) > 3 and not _INNER_STOP.search(sample):
        return True
    closed = sum(line[-1] in _STOPS and following[0].islower() for line, following in pairwise(lines))
    return closed > len(lines) / 10 and closed > len(_INNER_STOP.findall(sample))


def unwrap(block: str, width: int) -> str:
    """The block with a space in the place of each line break that wrapping made."""
    if not unicodedata.is_normalized("NFC", _sample(block)):
        block = unicodedata.normalize("NFC", block)  # or accents would count towards the length of a line
    block = _mend_broken_words(block)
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


def _mend_broken_words(block: str) -> str:
    """A word that is broken across lines gets a soft hyphen, which no token keeps."""
    pieces, start = [], 0
    for match in broken_words(block):
        pieces.append(block[start : match.start()])
        start = match.start(1)
    return _SOFT_HYPHEN.join([*pieces, block[start:]])


def broken_words(block: str) -> list[re.Match[str]]:
    """Hyphens at the ends of lines that are not those of compounds. Group 1 is the rest of the word."""
    found = (match for pattern in _BROKEN for match in pattern.finditer(block))
    breaks = sorted(
        (match for match in found if match[1].islower() and match[1] not in _AFTER_OPEN_COMPOUND),
        key=re.Match.start,
    )
    verdicts = [_is_one_word(block, match) for match in breaks]
    typeset = len(breaks) > _TYPESET * block.count("\n") and verdicts.count(True) >= verdicts.count(False) - 1
    judged = zip(breaks, verdicts, strict=True)
    return [match for match, is_word in judged if is_word or (is_word is None and typeset)]


def _is_one_word(block: str, match: re.Match[str]) -> bool | None:
    """By how the text around it writes it. None if that does not tell."""
    if match[0][0] == _SOFT_HYPHEN:
        return True
    head, tail = (
        _LAST_LETTERS.findall(block[max(match.start() - _LONGEST_WORD, 0) : match.start()])[0],
        match[1],
    )
    near = block[max(match.start() - _NEAR, 0) : match.end() + _NEAR]
    # Without its first letter, which may be a capital.
    if f"{head[1:]}-{tail}" in near:
        return False
    if head + tail in near or (head + tail).lower() in near:
        return True
    return False if len(tail) > 2 and f" {head.lower()} " in near and f" {tail} " in near else None
