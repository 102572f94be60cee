"""What a typed search accepts: a star is any run of characters, and a bar stands between alternatives."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from lmexplorer.core.arrays import Bools
from lmexplorer.text.tokenizers.base import Tokenizer

_WILDCARD = re.compile(r"\*|.\|.")
_BAR = re.compile(r"(?<!\\)\|")
_STARS = re.compile(r"(?<!\\)\*+")


def escaped(word: str) -> str:
    """The search for a word that may itself hold a star or a bar."""
    return re.sub(r"[*|]", r"\\\g<0>", word) if _WILDCARD.search(word) else word


def search_terms(typed: str, tokenizer: Tokenizer) -> list[str]:
    """One for each token that a search spans."""
    if not tokenizer.whole_words:
        return ["*" if token == "*" else escaped(token) for token in tokenizer.split(typed)]
    terms = []
    for piece in typed.split():
        if not _WILDCARD.search(piece):
            terms += tokenizer.split(piece)
        elif "|" not in piece and all(map(tokenizer.runs_together, piece.replace("*", ""))):
            # Where each character is a token, as in Chinese, a star is one of them.
            terms += list(piece) if piece.strip("*") else ["*"]
        else:
            terms.append(tokenizer.normalise(piece))
    return terms


def accepted_by(term: str, words: Sequence[str]) -> Bools:
    """Which of some distinct words one of the `search_terms` stands for."""
    if not _WILDCARD.search(term):
        return only_word(term, words)
    matches = re.compile("|".join(map(_expression, _BAR.split(term)))).fullmatch
    return np.fromiter(map(bool, map(matches, words)), bool, len(words))


def only_word(word: str, words: Sequence[str]) -> Bools:
    accepted = np.zeros(len(words), bool)
    with suppress(ValueError):
        accepted[words.index(word)] = True
    return accepted


def _expression(alternative: str) -> str:
    first, *others = (re.escape(re.sub(r"\\([*|])", r"\1", each)) for each in _STARS.split(alternative))
    if not others:
        return first
    # Each inner piece takes its first place for good, or many stars could take for ever on a long word.
    return first + "".join(f"(?>.*?{piece})" for piece in others[:-1]) + f".*{others[-1]}"
