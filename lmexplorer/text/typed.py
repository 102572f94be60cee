"""Text as it is typed: where its tokens and sentences lie, and how to write tokens out again."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from lmexplorer.text import layout, rules
from lmexplorer.text.options import Reading
from lmexplorer.text.text import END, SPACE, START, SYMBOLS

_END = SYMBOLS[END]
_GAP = re.compile(r"([^\s\x00-\x1f]+)[\s\x00-\x1f]+(?=([^\s\x00-\x1f]*))|[^\s\x00-\x1f]+")
_NO_SPACE_BEFORE = frozenset(".,;:!?%)]}»।॥؟،۔-—/")
_NO_SPACE_AFTER = frozenset("([{«¿¡$£€₹#@-—/")
_PAIRED = ('"', "'", "_")
# An apostrophe after an s is a possessive, as in "the boys' toys", unless the word is one of these.
_BEFORE_QUOTATION = re.compile(r"(?i)\b(as|is|was|has|his|its|this|us|says|means|words|\w+'s)$")


class Span(NamedTuple):
    start: int
    """In characters of the string, as is `stop`."""
    stop: int
    token: str
    """As a corpus would hold it. A sentence end is "</s>", and has no width unless it was typed."""


def spans(string: str, reading: Reading) -> list[Span]:
    """The tokens of a string. A line break ends a sentence, and so does a full stop once a space follows."""
    stops = set()
    if reading.finds_sentences:
        # With nothing typed yet, suppose that a name comes next: "Mr. " goes on and "No! " does not.
        gaps = (gap for gap in _GAP.finditer(string) if gap[1])
        stops = {gap.end(1) for gap in gaps if rules.ends_sentence(gap[1], gap[2] or "Smith")}
    found: list[Span] = []

    def add(span: Span) -> None:
        if span.token == _END and found and found[-1].token == SPACE and reading.tokens == "characters":
            found.pop()
        separator = span.token == _END or (span.token == SPACE and reading.tokens == "characters")
        if not separator or (found and found[-1].token not in (_END, span.token)):
            found.append(span)

    for match in rules.pattern(reading.tokens, reading.sentences).finditer(string):
        start, stop = match.span()
        if match[0] == "\n":
            add(Span(start, start, _END))
            continue
        token = rules.normal(match[0], reading)
        token = _END if token == SYMBOLS[START] else rules.fold(token) if reading.folds else token
        add(Span(start, stop, token))
        if stop in stops:
            add(Span(stop, stop, _END))
    return found


def sentence_ends(string: str, reading: Reading) -> list[int]:
    """The offset just after each finished sentence."""
    return [span.stop for span in spans(string, reading) if span.token == _END]


def space_between(before: str, token: str, reading: Reading) -> str:
    """What to put between the text so far and the next token: a space or nothing."""
    if not before or not token or before[-1].isspace() or reading.tokens == "characters":
        return ""
    if reading.tokens == "spaces":
        return " "
    line, last = before.rpartition("\n")[2], before[-1]
    follows_opener = last in _NO_SPACE_AFTER or (last in _PAIRED and _opens(line, len(line) - 1))
    if token in _PAIRED:
        # A quotation may have opened in an earlier sentence, so a mark after a full stop closes one.
        marks = [mark.start() for mark in re.finditer(rf"(?<!\w){token}|{token}(?!\w)", line)]
        closes = last in ".!?।" or (bool(marks) and _opens(line, marks[-1]))
        possessive = token == "'" and last == "s" and not _BEFORE_QUOTATION.search(line)
        tight = closes or possessive or layout.unspaced(last)
    else:
        tight = token[0] in _NO_SPACE_BEFORE or (
            layout.unspaced(token[0]) and (layout.unspaced(last) or last == '"')
        )
    return "" if tight or follows_opener else " "


def _opens(line: str, mark: int) -> bool:
    """Whether the quotation mark at this place in the line is an opening one."""
    return line[:mark].rstrip("".join(_PAIRED))[-1:] in ("", " ", "(", "[")


def join(
    tokens: Iterable[str], reading: Reading, spellings: Mapping[str, str] | None = None, opening: bool = True
) -> str:
    """Tokens as running text, with a line for each sentence.

    With `spellings`, folded words get their usual capitals back, and each sentence starts with one.
    `opening` says whether the first token starts a sentence.
    """
    lines, line = [], ""
    capitals = spellings is not None and reading.folds
    first = opening
    for token in tokens:
        if token == _END:
            lines.append(line)
            line, first = "", True
        elif token != SYMBOLS[START]:
            if capitals and spellings and reading.tokens == "words":
                token = spellings.get(token, token)
            if capitals and first and token[0].isalnum():
                token = token[0].upper() + token[1:]
            first = first and not any(map(str.isalnum, token))
            token = " " if token == SPACE and reading.tokens == "characters" else token
            line += space_between(line, token, reading) + token
    return "\n".join([*lines, line] if line else lines)
