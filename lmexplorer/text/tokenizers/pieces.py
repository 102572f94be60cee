"""What subword tokenizers share. A piece is some bytes of UTF-8, and its token names them readably."""

import codecs
import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any

from lmexplorer.text.text import END, SPACE, START, SYMBOLS
from lmexplorer.text.tokenizers.base import Span, Tokenizer

LINE_BREAK = "↵"
BROKEN_CHARACTER = "\ufffd"
"""What bytes that make no whole character are decoded as."""
BLANKS = re.compile(r"[\s\x00-\x1f\u200b]+")
_MARKS = {" ": SPACE, "\n": LINE_BREAK}
_JOINERS = "\u200c\u200d"
_BYTE = re.compile(rb"<0x([0-9A-F]{2})>")
_WORD = re.compile(r"\w+(?:'\w+)*")


def piece_name(piece: bytes) -> str:
    """With ▁ for a space, ↵ for a line break, and <0xE7> for a byte that cannot be shown by itself."""
    text = piece.decode(errors="surrogateescape")
    if text.isascii() and text.isprintable() and "<" not in text:
        return text.replace(" ", SPACE)
    name = ""
    for place, character in enumerate(text):
        is_visible = character.isprintable() or (character in _JOINERS and len(text) > 1)
        is_reserved = character in _MARKS.values() or text.startswith(("<0x", *SYMBOLS), place)
        if character in _MARKS:
            name += _MARKS[character]
        elif is_visible and not is_reserved:
            name += character
        else:
            name += "".join(f"<0x{byte:02X}>" for byte in character.encode(errors="surrogateescape"))
    return name


def piece_bytes(name: str) -> bytes:
    """The inverse of `piece_name`."""
    piece = name.replace(SPACE, " ").replace(LINE_BREAK, "\n").encode()
    return _BYTE.sub(lambda match: bytes.fromhex(match[1].decode()), piece) if "<" in name else piece


def piece_text(names: Iterable[str]) -> str:
    """What some pieces spell. Bytes that make no whole character become U+FFFD."""
    return b"".join(map(piece_bytes, names)).decode(errors="replace")


def running_text(names: Iterable[str]) -> list[str]:
    """What each piece adds to a line of text. A character that is split comes with its last byte."""
    decode = codecs.getincrementaldecoder("utf-8")("replace").decode
    return [decode(piece_bytes(name)).replace("\n", LINE_BREAK) for name in names]


class PieceTokenizer(Tokenizer):
    """Its tokens can spell any text. A space belongs to the piece after it."""

    unit = "subword"
    whole_words = False
    in_pieces = True
    tokens_per_word = 2

    @abstractmethod
    def pieces(self, sentence: str) -> list[str]:
        """The tokens of a sentence."""

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset([*SYMBOLS, *self.all_tokens()])

    def spans(self, sentence: str, finished: bool = True) -> list[Span]:
        # A last space is left out even from an unfinished sentence: it is the start of the next piece.
        return list(_recent_spans(self, sentence))

    def locate(self, tokens: list[str], sentence: str) -> list[Span]:
        places = self._byte_places(sentence)
        spans, done, stop = [], 0, 0
        for token in tokens:
            size = len(b"".join(piece_bytes(token).split()))
            covered = places[done : done + size]
            start, stop = (covered[0][0], covered[-1][1]) if covered else (stop, stop)
            spans.append(Span(start, stop, token))
            done += size
        return spans

    def _byte_places(self, sentence: str) -> list[tuple[int, int]]:
        """Where each byte of the pieces stands in the sentence, but for those of white space."""
        if sentence.isascii():
            return [(place, place + 1) for place, character in enumerate(sentence) if character > " "]
        places = []
        for match in _characters().finditer(BLANKS.sub(lambda blank: " " * len(blank[0]), sentence)):
            places += [match.span()] * len(self.normalise(match[0]).encode(errors="replace"))
        return places

    def split(self, string: str) -> list[str]:
        """Words are cut as they would be after a space. Pieces can be named as they are shown: "▁un able"."""
        named = string.split()
        if self._known.issuperset(named) and any(piece_text([name]) != name for name in named):
            return named
        if len(named) == 1 and named[0] in SYMBOLS:
            return named
        return self.pieces(" " + string)

    def join(
        self, tokens: Iterable[str], spellings: Mapping[str, str] | None = None, opening: bool = True
    ) -> str:
        sentences: list[list[str]] = [[]]
        for token in tokens:
            if token == SYMBOLS[END]:
                sentences.append([])
            elif token != SYMBOLS[START]:
                sentences[-1].append(token)
        lines = []
        for sentence in sentences if sentences[-1] else sentences[:-1]:
            line = piece_text(sentence).lstrip(" ") if opening else piece_text(sentence)
            if spellings is not None and self.folds:
                line = self._with_capitals(line, spellings, opening)
            lines.append(line)
            opening = True
        return "\n".join(lines)

    def space_between(self, before: str, token: str) -> str:
        return ""

    def append(self, text: str, token: str) -> str:
        """Part of a character cannot be typed, and changes nothing."""
        piece = piece_text([token])
        return text if BROKEN_CHARACTER in piece else text.rstrip(" ") + piece

    def _with_capitals(self, line: str, spellings: Mapping[str, str], opening: bool) -> str:
        line = _WORD.sub(lambda word: spellings.get(word[0], word[0]), line)
        return (
            re.sub(r"[^\W_]", lambda letter: self.capitalise(letter[0]), line, count=1) if opening else line
        )


@lru_cache(maxsize=256)
def _recent_spans(tokenizer: PieceTokenizer, sentence: str) -> list[Span]:
    """Cached, because a long context is read again for each word that is typed after it."""
    return tokenizer.locate(tokenizer.pieces(sentence), sentence)


@cache
def _characters() -> Any:
    import regex

    return regex.compile(r"(?! )\X")
