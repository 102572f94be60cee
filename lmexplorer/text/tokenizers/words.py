"""Words and punctuation marks as tokens."""

import html
import re
from typing import Any

from lmexplorer.text import languages, layout
from lmexplorer.text.tokenizers.pattern import PatternTokenizer
from lmexplorer.text.tokenizers.word_pattern import ENTITY, word_pattern

_NO_SPACE_BEFORE = frozenset(".,;:!?%)]}»।॥։؟،۔-—/")
_NO_SPACE_AFTER = frozenset("([{«¿¡$£€₹#@-—/")
_GUILLEMETS_POINT_INWARDS = ("de", "da", "cs", "sk", "sl", "hr", "hu")
_TURNED = {"«": "»", "»": "«"}
_ENTITY = re.compile(ENTITY)
PAIRED_MARKS = ('"', "'", "_")
OPENING_BRACKETS = ("(", "[")
# An apostrophe after an s is a possessive, as in "the boys' toys", unless the word is one of these.
_BEFORE_QUOTATION = re.compile(r"(?i)\b(as|is|was|has|his|its|this|us|says|means|words|\w+'s)$")


class WordTokenizer(PatternTokenizer):
    name = "words"

    def pattern(self) -> Any:
        return word_pattern(self.language)

    def safe_cut(self) -> str:
        return "\n" if languages.is_segmented(self.language) else super().safe_cut()

    def plain_form(self, word: str) -> str:
        if "&" in word:
            word = _ENTITY.sub(lambda entity: html.unescape(entity[0]), word)
        if word.isascii():
            return word
        return "..." if word == "…" else super().plain_form(word.translate(layout.LIGATURES))

    def space_between(self, before: str, token: str) -> str:
        if not before or not token or before[-1].isspace():
            return ""
        if "a" <= before[-1] <= "z" and "a" <= token[0] <= "z":
            return " "
        line, last = before.rpartition("\n")[2], before[-1]
        if self._ends_in_elision(line):
            return ""
        if self.language in _GUILLEMETS_POINT_INWARDS:
            last, token = _TURNED.get(last, last), _TURNED.get(token, token)
        follows_opener = last in _NO_SPACE_AFTER or (last in PAIRED_MARKS and _opens(line, len(line) - 1))
        if token in PAIRED_MARKS:
            # A quotation may have opened in an earlier sentence, so a mark after a full stop closes one.
            marks = [mark.start() for mark in re.finditer(rf"(?<!\w){token}|{token}(?!\w)", line)]
            closes = last in ".!?।" or (bool(marks) and _opens(line, marks[-1]))
            possessive = token == "'" and last == "s" and not _BEFORE_QUOTATION.search(line)
            tight = closes or possessive or layout.unspaced(last)
        else:
            is_emoticon = token[0] in ":;" and len(token) > 1
            tight = (token[0] in _NO_SPACE_BEFORE and not is_emoticon) or (
                self.runs_together(token[0]) and (layout.unspaced(last) or last == '"')
            )
        return "" if tight or follows_opener else " "

    def _ends_in_elision(self, line: str) -> bool:
        elided = languages.ELIDED.get(self.language)
        return bool(elided and re.search(rf"(?i)\b(?:{elided})['’]$", line[-20:]))


def _opens(line: str, mark: int) -> bool:
    """Whether the quotation mark at this place in the line is an opening one."""
    return line[:mark].rstrip("".join(PAIRED_MARKS))[-1:] in ("", " ", *OPENING_BRACKETS)
