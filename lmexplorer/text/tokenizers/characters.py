"""Characters as tokens: a letter with its marks, a whole emoji, or a run of white space."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.text.chunks import Chunks
from lmexplorer.text.text import END, SPACE
from lmexplorer.text.tokenizers.base import Span, Tokenized
from lmexplorer.text.tokenizers.pattern import BLANK, CHARACTER, SYMBOL, PatternTokenizer
from lmexplorer.text.written import WrittenText


class CharacterTokenizer(PatternTokenizer):
    """There is no space at either end of a sentence, and never two in a row."""

    name = "characters"
    unit = "character"
    whole_words = False
    tokens_per_word = 5
    separator = ""
    space_token = SPACE

    def pattern(self) -> Any:
        return _pattern()

    def plain_form(self, word: str) -> str:
        if word[0].isspace() or word[0] == "\u200b" or word < " ":
            return SPACE
        return super().plain_form(word)

    def split(self, string: str) -> list[str]:
        # A search for " a" means a word that begins so.
        return [span.token for span in super().spans(string)]

    def spans(self, sentence: str, finished: bool = True) -> list[Span]:
        kept: list[Span] = []
        for span in super().spans(sentence):
            if span.token != SPACE or (kept and kept[-1].token != SPACE):
                kept.append(span)
        if finished and kept and kept[-1].token == SPACE:
            kept.pop()
        return kept

    def tokenize_all(self, written: WrittenText, chunks: Chunks | None, monitor: Monitor) -> Tokenized:
        types, tokens, _ = super().tokenize_all(written, chunks, monitor)
        space = types.index(SPACE)
        tokens = _drop(tokens, space, beside=(space, END), side=-1)
        return Tokenized(types, _drop(tokens, space, beside=(END,), side=1))


def _drop(tokens: Ints, token: int, beside: tuple[int, ...], side: int) -> Ints:
    """Without `token` where its neighbour is one of `beside`. The last `END` also stands before the text."""
    places = np.flatnonzero(tokens == token)
    unwanted = places[np.isin(tokens[places + side], beside)]
    # In place, because fresh memory costs more than the copying.
    for dropped, (place, following) in enumerate(pairwise([*unwanted.tolist(), len(tokens)])):
        tokens[place - dropped : following - dropped - 1] = tokens[place + 1 : following]
    return tokens[: len(tokens) - len(unwanted)]


@cache
def _pattern() -> Any:
    import regex

    return regex.compile(rf"\n|{SYMBOL}|[{BLANK}--\n]+|{CHARACTER}", regex.V1)
