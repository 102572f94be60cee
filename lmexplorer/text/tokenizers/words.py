"""Words and punctuation marks as tokens."""

import re
from functools import cache
from typing import Any

from lmexplorer.text import layout
from lmexplorer.text.tokenizers.pattern import CHARACTER, SYMBOL, PatternTokenizer

_NO_SPACE_BEFORE = frozenset(".,;:!?%)]}»।॥؟،۔-—/")
_NO_SPACE_AFTER = frozenset("([{«¿¡$£€₹#@-—/")
_PAIRED = ('"', "'", "_")
# An apostrophe after an s is a possessive, as in "the boys' toys", unless the word is one of these.
_BEFORE_QUOTATION = re.compile(r"(?i)\b(as|is|was|has|his|its|this|us|says|means|words|\w+'s)$")


class WordTokenizer(PatternTokenizer):
    name = "words"

    def pattern(self) -> Any:
        return _pattern()

    def plain_form(self, word: str) -> str:
        return "..." if word == "…" else super().plain_form(word)

    def space_between(self, before: str, token: str) -> str:
        if not before or not token or before[-1].isspace():
            return ""
        if "a" <= before[-1] <= "z" and "a" <= token[0] <= "z":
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


@cache
def _pattern() -> Any:
    import regex

    # Each character of a script that is written without spaces is a token.
    unspaced = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
    first = rf"[[\p{{L}}\p{{N}}]--[{unspaced}]]"
    letters = rf"{first}[a-z{first}\p{{M}}\u200c\u200d{layout.INVISIBLE}]*+"
    word = rf"{letters}(?:(?:['’_]|(?<=\d)[.,:](?=\d)){letters})*+"
    # This only says sooner, for the commonest case, what the later choices would.
    quick = r"\n|[A-Za-z][a-z]*+(?=[\n,;!?\"-])"
    initials = r"(?:[\p{Lu}\p{Ll}]\.){2,}"
    return regex.compile(rf"{quick}|{initials}|{word}|{SYMBOL}|--+|\.\.+|{CHARACTER}", regex.V1)
